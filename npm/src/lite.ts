// `carryover/lite`: the same API, with no word table.
export * from "./index.ts";
