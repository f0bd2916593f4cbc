// `carryover/lite`: the same API, with no word table.
export * from "./index.ts";
export { createLiteMemory as createMemory } from "./memory.ts";
