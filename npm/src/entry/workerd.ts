import { waitUntil } from "cloudflare:workers";
import wasm from "../generated/core.wasm";
import { setPlatform } from "../platform.ts";
import { noDefaultStore } from "./edge.ts";

setPlatform({ wasm: () => wasm, defaultStore: noDefaultStore, waitUntil });

export * from "../index.ts";
