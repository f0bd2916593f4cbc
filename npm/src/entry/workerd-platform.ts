import { waitUntil } from "cloudflare:workers";
import { initSync } from "../generated/core.js";
import wasm from "../generated/core.wasm";
import { setPlatform } from "../platform.ts";
import { noDefaultStore } from "./edge.ts";

setPlatform({ start: () => initSync({ module: wasm }), defaultStore: noDefaultStore, waitUntil });
