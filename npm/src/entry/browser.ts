import "./browser-lite.ts";
import { setTableReader } from "../platform.ts";
import { tableIn } from "./bytes.ts";

setTableReader(async () => {
  const response = await fetch(new URL("../generated/table.wasm", import.meta.url));
  if (!response.ok) throw new Error(`${response.url} gave status ${response.status}`);
  return tableIn(await WebAssembly.compile(await response.arrayBuffer()));
});

export * from "../index.ts";
