/** Passes a stream on unchanged and at the reader's own pace, showing each chunk to `see` first. */
export function tap<Chunk>(
  source: ReadableStream<Chunk>,
  see: (chunk: Chunk) => void,
  ended: () => void,
): ReadableStream<Chunk> {
  const reader = source.getReader();
  return new ReadableStream<Chunk>(
    {
      async pull(controller) {
        const next = await reader.read().catch((error: unknown) => {
          ended();
          throw error;
        });
        if (next.done) {
          ended();
          return controller.close();
        }
        see(next.value);
        controller.enqueue(next.value);
      },
      cancel(reason) {
        ended();
        return reader.cancel(reason);
      },
    },
    { highWaterMark: 0 },
  );
}
