/** `Uint8Array.fromBase64` is not in Node 24, and `Uint8Array.from` takes many times as long as this loop. */
export function fromBase64(base64: string): Uint8Array<ArrayBuffer> {
  if (typeof Buffer === "function") return Buffer.from(base64, "base64");
  const binary = atob(base64);
  const decoded = new Uint8Array(binary.length);
  for (let at = 0; at < binary.length; at++) decoded[at] = binary.charCodeAt(at);
  return decoded;
}

/** Takes the word table out of `table.wasm`, which `npm/scripts/table-wasm.ts` makes. */
export function tableIn(module: WebAssembly.Module): Uint8Array {
  return new Uint8Array(WebAssembly.Module.customSections(module, "table")[0] ?? []);
}
