import init from "../generated/core.js";
import wasm from "../generated/core.wasm?module";
import { setPlatform } from "../platform.ts";
import { noDefaultStore } from "./edge.ts";

setPlatform({ start: () => init({ module_or_path: wasm }), defaultStore: noDefaultStore });

export * from "../lite.ts";
