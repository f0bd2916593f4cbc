import "./edge-light-lite.ts";
import table from "../generated/table.wasm?module";
import { setTableReader } from "../platform.ts";
import { tableIn } from "./bytes.ts";

setTableReader(() => tableIn(table));

export * from "../index.ts";
