import { Room } from "./room.ts";

/** A body up to this size costs no more than its socket does, so it never waits. */
const SMALL_BYTES = 65_536;

/** One for the process, whose memory it guards. */
const room = new Room();

export interface Reading {
  /** The most bytes to read. */
  limit: number;
  /** Whose share of the room the body takes. */
  caller: string;
  /** How long it may wait for room. */
  patienceMs: number;
}

export interface Body {
  /** How many bytes were read or announced. */
  received: number;
  /** Absent if the body is past the limit, crowded out, broken off or not UTF-8. */
  text?: string;
  /** In place of `text`: the whole body as it came, with the part that was not read. */
  bytes?: ReadableStream<Uint8Array>;
  /** Whether other bodies left no room for it. */
  isCrowdedOut?: boolean;
}

/** Reads a body once there is room for it, and keeps that room until `use` is done. */
export async function withBody<T>(
  request: Request,
  { limit, caller, patienceMs }: Reading,
  use: (body: Body) => Promise<T>,
): Promise<T> {
  const announced = Number(request.headers.get("content-length"));
  const reader = request.body?.getReader();
  const chunks: Uint8Array[] = [];
  let received = 0;
  let free: (() => void) | undefined;

  async function read(): Promise<Body> {
    if (announced > limit) return { received: limit + 1 };
    for (let chunk = await reader?.read(); chunk?.value; chunk = await reader?.read()) {
      chunks.push(chunk.value);
      received += chunk.value.length;
      if (received > limit) return { received };
      if (received <= SMALL_BYTES) continue;
      free ??= await room.take(caller, announced >= received ? announced : limit, patienceMs);
      if (!free) return { received, isCrowdedOut: true };
    }
    const text = decode(chunks);
    chunks.length = 0;
    return { received, text };
  }

  try {
    const body = await read().catch((): Body => ({ received }));
    return await use(body.text === undefined && reader ? { ...body, bytes: rejoined(chunks, reader) } : body);
  } finally {
    free?.();
  }
}

function decode(chunks: Uint8Array[]): string {
  const decoder = new TextDecoder("utf-8", { fatal: true });
  return chunks.map((chunk) => decoder.decode(chunk, { stream: true })).join("") + decoder.decode();
}

function rejoined(
  read: Uint8Array[],
  rest: ReadableStreamDefaultReader<Uint8Array>,
): ReadableStream<Uint8Array> {
  async function pull(stream: ReadableStreamDefaultController<Uint8Array>): Promise<void> {
    const chunk = read.shift() ?? (await rest.read()).value;
    if (chunk) stream.enqueue(chunk);
    else stream.close();
  }
  return new ReadableStream({ pull, cancel: (reason) => rest.cancel(reason) }, { highWaterMark: 0 });
}
