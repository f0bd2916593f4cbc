import type { ModelMessage } from "ai";
import type { Context, MemoryError } from "carryover";
import { forgettingIn, read } from "./blocks.ts";
import { turns } from "./memory.ts";
import { type Prompt, scriptedModel } from "./model.ts";
import { type Placed, place, verdictsOn } from "./reasons.ts";
import type { Receipt } from "./receipts.ts";
import { type Command, runTurn } from "./turn.ts";

/** A user's message, and all that came of it. */
export interface Exchange {
  said: string;
  /** Absent until its turn has come. */
  receipt?: Receipt;
  reply?: Reply;
}

export interface Reply {
  parts: (string | Command)[];
  /** These three are known once the model has been called. */
  prompt?: Prompt;
  placed?: Placed[];
  waitedMs?: number;
  context?: Context;
  failure?: MemoryError;
  /** What the reply adds to the history, once it is over. */
  messages?: ModelMessage[];
}

/** One chat of one user. It draws nothing, so it can finish its turns after the page has moved on. */
export class Conversation {
  readonly userId: string;
  readonly exchanges: Exchange[] = [];
  readonly #sessionId = crypto.randomUUID();
  readonly #onChange: (command?: Command) => void;

  constructor(userId: string, onChange: (command?: Command) => void) {
    this.userId = userId;
    this.#onChange = onChange;
  }

  /** The latest reply whose prompt is known. */
  get latest(): Reply | undefined {
    return this.exchanges.findLast(({ reply }) => reply?.prompt)?.reply;
  }

  /** The last exchange, if it can be answered again without running a command or forgetting twice. */
  get repeatable(): Exchange | undefined {
    const last = this.exchanges.at(-1);
    const ranCommand = last?.reply?.parts.some((part) => typeof part !== "string");
    return last?.reply && !ranCommand && !last.receipt?.forgetting ? last : undefined;
  }

  /** Answers a message. A second answer to it comes at once, and captures nothing. */
  async answer(exchange: Exchange, tokenBudget: number): Promise<void> {
    const earlier = this.exchanges.slice(0, this.exchanges.indexOf(exchange));
    const messages = [...earlier, { said: exchange.said }].flatMap(toMessages);
    const scope = { userId: this.userId, sessionId: this.#sessionId };
    const isFirst = !exchange.reply;
    const reply: Reply = { parts: [] };
    exchange.reply = reply;
    this.#onChange();

    const verdicts = await verdictsOn(scope, messages);
    const startedAt = performance.now();
    const stopListening = turns.onError((error) => {
      reply.failure ??= error;
    });
    const model = scriptedModel({
      msPerWord: isFirst ? 14 : null,
      skipped: () => exchange.receipt?.skipped,
      onPrompt: (prompt) => {
        stopListening();
        reply.prompt = prompt;
        reply.waitedMs ??= Math.round(performance.now() - startedAt);
        reply.placed ??= place(verdicts, reply, read(prompt).earlierNotes);
        this.#onChange();
      },
    });

    reply.messages = await runTurn({
      model,
      scope,
      messages,
      tokenBudget,
      capture: isFirst,
      onContext: (context) => {
        reply.context ??= context;
      },
      onText: (text) => {
        reply.parts.push(typeof reply.parts.at(-1) === "string" ? reply.parts.pop() + text : text);
        this.#onChange();
      },
      onCommand: (command) => {
        reply.parts.push(command);
        this.#onChange(command);
      },
    });
    if (isFirst && exchange.receipt) {
      exchange.receipt.forgetting = forgettingIn(reply.context?.content ?? "");
      exchange.receipt.isUnheard = !reply.context;
      exchange.receipt.isAnswered = true;
    }
    this.#onChange();
  }
}

function toMessages({ said, reply }: Exchange): ModelMessage[] {
  return [{ role: "user", content: said }, ...(reply?.messages ?? [])];
}
