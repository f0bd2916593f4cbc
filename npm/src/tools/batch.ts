import type { AdviceRequest } from "../generated/types.ts";

/** The calls that are running side by side, none of which is in `messages` yet. */
type Batch = { id: string; joined: number; running: number };

/** The SDK gives the parallel calls of one step the same `messages` array. */
const batches = new WeakMap<object, Batch>();

/** Names a call among those that the model made at once. A batch ends when the last of them leaves. */
export function joinBatch(messages: object = []): {
  seat: Pick<AdviceRequest, "batch" | "place">;
  leave(): void;
} {
  // Random, since two copies of the package may share one memory.
  const batch = batches.get(messages) ?? { id: Math.random().toString(36), joined: 0, running: 0 };
  batches.set(messages, batch);
  batch.running++;
  return {
    seat: { batch: batch.id, place: batch.joined++ },
    leave() {
      if (--batch.running === 0) batches.delete(messages);
    },
  };
}
