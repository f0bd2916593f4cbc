import wasm from "../generated/core.wasm?module";
import { setPlatform } from "../platform.ts";
import { noDefaultStore } from "./edge.ts";

setPlatform({ wasm: () => wasm, defaultStore: noDefaultStore });

export * from "../index.ts";
