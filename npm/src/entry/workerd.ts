import "./workerd-platform.ts";
import { warmUp } from "../driver/warm-up.ts";
import table from "../generated/table.wasm";
import { setTableReader } from "../platform.ts";
import { tableIn } from "./bytes.ts";

setTableReader(() => tableIn(table));
warmUp("full");

export * from "../index.ts";
