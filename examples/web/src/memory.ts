// Instances may share a store, as an app's servers and tabs do. Each of these hears only of its own work.
import { createMemory, type MemoryError, type Span } from "carryover";
import { indexedDbStore } from "carryover/indexeddb";
import { Faults, TIMEOUT_MS } from "./faults.ts";

export const faults = new Faults();

/** For the model's turns. */
export const turns = throughFaults();

/** For the checks before a command, and for the buttons in the list of memories. */
export const actions = throughFaults();

/** Goes past the faults, so that the page can show what is stored even in an outage. */
export const inspector = createMemory();

function throughFaults() {
  const [spans, errors] = [signal<Span>(), signal<MemoryError>()];
  const memory = createMemory({
    store: faults.around(indexedDbStore()),
    timeoutMs: TIMEOUT_MS,
    // By default this follows the token budget, and the slider would push earlier blocks out of the prompt.
    replayBudget: 20_000,
    traceSink: spans.send,
    onError: errors.send,
  });
  return { memory, onSpan: spans.listen, onError: errors.listen };
}

function signal<Event>() {
  const listeners = new Set<(event: Event) => void>();
  return {
    send(event: Event): void {
      for (const listener of listeners) listener(event);
    },
    /** Gives the function that stops listening. */
    listen(listener: (event: Event) => void): () => void {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
  };
}
