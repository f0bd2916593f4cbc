/** Passes a stream on unchanged and at the reader's own pace, showing each chunk to `see` first. */
export function tap<Chunk>(
  source: ReadableStream<Chunk>,
  see: (chunk: Chunk) => void,
  ended: (complete: boolean) => void,
): ReadableStream<Chunk> {
  const reader = source.getReader();
  return new ReadableStream<Chunk>(
    {
      async pull(controller) {
        const next = await reader.read().catch((error: unknown) => {
          ended(false);
          throw error;
        });
        if (next.done) {
          ended(true);
          return controller.close();
        }
        see(next.value);
        controller.enqueue(next.value);
      },
      cancel(reason) {
        ended(false);
        return reader.cancel(reason);
      },
    },
    { highWaterMark: 0 },
  );
}
