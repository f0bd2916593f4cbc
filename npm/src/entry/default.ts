import "./default-lite.ts";
import { base64 } from "../generated/table-inline.ts";
import { setTableReader } from "../platform.ts";
import { fromBase64 } from "./bytes.ts";

setTableReader(() => fromBase64(base64));

export * from "../index.ts";
