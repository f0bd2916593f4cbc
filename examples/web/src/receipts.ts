// What became of each message, told from the trace.
import type { MemoryRecord, SkipReason, Span } from "carryover";
import { inspector } from "./memory.ts";

export interface Receipt {
  userId: string;
  startedAt: number;
  /** Whether the model has answered. A write that is not in by then is held up. */
  isAnswered?: boolean;
  /** Memory never saw the message, since its wasm did not load. */
  isUnheard?: boolean;
  skipped?: SkipReason;
  /** The texts that the store has taken. Empty if a later message said the same. */
  saved?: string[];
  withdrawn?: string[];
  /** What the block says of a request to forget. */
  forgetting?: string;
}

export function isOpen({ isUnheard, skipped, saved, forgetting }: Receipt): boolean {
  return !isUnheard && !skipped && !saved && !forgetting;
}

/** A span names no message. Turns run one at a time, so the time of an event tells which one it is about. */
export class Receipts {
  #all: Receipt[] = [];
  readonly #onChange: () => void;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  open(userId: string): Receipt {
    const receipt = { userId, startedAt: Date.now() };
    this.#all.push(receipt);
    return receipt;
  }

  discard(userId: string): void {
    this.#all = this.#all.filter((receipt) => receipt.userId !== userId);
  }

  get waiting(): Receipt[] {
    return this.#all.filter((receipt) => receipt.isAnswered && isOpen(receipt));
  }

  async hear({ name, scope, startedAt, reason, memoryIds }: Span): Promise<void> {
    if (!scope || !["skip", "write", "withdrawal"].includes(name)) return;
    const upTo = (time: string) =>
      this.#all.filter((receipt) => receipt.userId === scope.user && receipt.startedAt <= Date.parse(time));

    const skipped = name === "skip" && upTo(startedAt).at(-1);
    if (skipped) skipped.skipped = reason;

    for (const { text, at, withdrawnAt } of await recordsOf(scope.user, memoryIds)) {
      if (name === "write") {
        // Writes that were held up are saved together, so every earlier one is in too.
        for (const earlier of upTo(at).filter(isOpen)) earlier.saved = [];
        const receipt = upTo(at).at(-1);
        if (receipt) receipt.saved = withText(receipt.saved, text);
      } else if (withdrawnAt) {
        const receipt = upTo(withdrawnAt).findLast((it) => it.forgetting || !it.isAnswered);
        if (receipt) receipt.withdrawn = withText(receipt.withdrawn, text);
      }
    }
    this.#onChange();
  }
}

function withText(texts: string[] = [], text: string): string[] {
  return texts.includes(text) ? texts : [...texts, text];
}

/** Leaves out any that has been erased meanwhile. */
async function recordsOf(userId: string, ids: string[]): Promise<MemoryRecord[]> {
  const found = await Promise.allSettled(
    ids.map((memoryId) => inspector.get({ scope: { userId }, memoryId })),
  );
  return found.flatMap((result) => (result.status === "fulfilled" ? [result.value.memory] : []));
}
