import { invalidInput } from "./error.ts";

/** A file's content, whole or as it is read. */
export type Content =
  | string
  | ArrayBuffer
  | ArrayBufferView
  | Blob
  | ReadableStream<string | Uint8Array>
  | AsyncIterable<string | Uint8Array>;

/** The most that is decoded at once, in bytes or characters. */
const SLICE = 1 << 20;

export function isContent(value: unknown): value is Content {
  if (typeof value !== "object" || value === null) return typeof value === "string";
  const isBytes = ArrayBuffer.isView(value) || value instanceof ArrayBuffer || value instanceof Blob;
  return isBytes || Symbol.asyncIterator in value || value instanceof ReadableStream;
}

/** Its size in bytes, or a string's in characters. A stream's is unknown. */
export function sizeOf(content: Content): number | undefined {
  if (typeof content === "string") return content.length;
  return content instanceof Blob ? content.size : (content as ArrayBuffer).byteLength;
}

/** The text slice by slice, each with the size that it had. Bytes are UTF-8 or UTF-16, with or without a BOM. */
export async function* textOf(content: Content, name: string): AsyncGenerator<[string, number]> {
  let decoder: TextDecoder | undefined;
  let opening: number[] = [];
  function decode(bytes?: Uint8Array): string {
    // The encoding shows in the first two bytes, which may come one at a time.
    if (!decoder) {
      opening = [...opening, ...(bytes?.subarray(0, 2) ?? [])];
      if (bytes && opening.length < 2) return "";
      decoder = new TextDecoder(encodingOf(opening), { fatal: true });
      const held = opening.length - Math.min(bytes?.length ?? 0, 2);
      return decode(Uint8Array.from(opening.slice(0, held))) + decode(bytes);
    }
    try {
      return decoder.decode(bytes, { stream: bytes !== undefined });
    } catch {
      const hint = "Unpack it if it is an archive, or save it as UTF-8.";
      throw invalidInput(`${name} is neither UTF-8 nor UTF-16.`, hint);
    }
  }
  for await (const chunk of chunksOf(content)) {
    for (let start = 0; start < chunk.length; start += SLICE) {
      const size = Math.min(SLICE, chunk.length - start);
      const end = start + size;
      yield [typeof chunk === "string" ? chunk.slice(start, end) : decode(chunk.subarray(start, end)), size];
    }
  }
  yield [decode(), 0];
}

async function* chunksOf(content: Content): AsyncGenerator<string | Uint8Array> {
  if (typeof content === "string") yield content;
  else if (content instanceof ArrayBuffer) yield new Uint8Array(content);
  else if (ArrayBuffer.isView(content))
    yield new Uint8Array(content.buffer, content.byteOffset, content.byteLength);
  else if (content instanceof Blob) yield* chunksOf(content.stream());
  else if (Symbol.asyncIterator in content) yield* content as AsyncIterable<string | Uint8Array>;
  else {
    // Safari's streams cannot be iterated.
    const reader = (content as ReadableStream<Uint8Array>).getReader();
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
  }
}

/** These files start with an ASCII character, so without a BOM its zero byte tells the order. */
function encodingOf([first, second]: number[]): string {
  if ((first === 0xff && second === 0xfe) || second === 0) return "utf-16le";
  if ((first === 0xfe && second === 0xff) || first === 0) return "utf-16be";
  return "utf-8";
}
