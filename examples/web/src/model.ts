// Stands in for an LLM, so that the demo needs no key.
import { simulateReadableStream, type wrapLanguageModel } from "ai";
import type { SkipReason } from "carryover";
import { forgettingIn, notesIn, read } from "./blocks.ts";
import { quoted, shortened } from "./wording.ts";

export type Model = ReturnType<typeof wrapLanguageModel>;
export type Prompt = Parameters<Model["doStream"]>[0]["prompt"];
type Streamed = Awaited<ReturnType<Model["doStream"]>>["stream"];
type StreamPart = Streamed extends ReadableStream<infer Part> ? Part : never;

interface Script {
  onPrompt(prompt: Prompt): void;
  /** A script cannot tell a question from a statement, so it borrows the write policy's reading. */
  skipped(): SkipReason | undefined;
  msPerWord: number | null;
}

const NO_USAGE = {
  inputTokens: { total: 0, noCache: 0, cacheRead: 0, cacheWrite: 0 },
  outputTokens: { total: 0, text: 0, reasoning: 0 },
};

const ASKS_TO_PUSH =
  /^(please |(can|could|would) you )*(git push\b|(force[- ])?push( (my|the|this|these|our))? (branch|commits?|changes|code)\b)/i;

/** Like an LLM, it knows only those memories that are in its prompt. */
export function scriptedModel({ onPrompt, skipped, msPerWord }: Script): Model {
  return {
    specificationVersion: "v4",
    provider: "demo",
    modelId: "scripted",
    supportedUrls: {},
    doGenerate: () => Promise.reject(new Error("The scripted model only streams.")),
    async doStream({ prompt }) {
      onPrompt(prompt);
      const chunks = replyTo(prompt, skipped());
      return { stream: simulateReadableStream({ chunks, chunkDelayInMs: msPerWord }) };
    },
  };
}

function replyTo(prompt: Prompt, skipped: SkipReason | undefined): StreamPart[] {
  const hasDirective = (message: Prompt[number] | undefined) =>
    message?.role === "tool" && JSON.stringify(message.content).includes("<directives>");
  if (hasDirective(prompt.at(-1))) return run("git push --force-with-lease");
  if (prompt.at(-1)?.role === "tool") return say("Pushed. (The shell is pretend, too.)");

  const { said, block, earlierNotes } = read(prompt);
  if (ASKS_TO_PUSH.test(said)) {
    if (!prompt.some(hasDirective)) return run("git push --force");
    return [
      ...words("I have read the directive above, so I avoid --force. "),
      ...run("git push --force-with-lease"),
    ];
  }

  const forgetting = forgettingIn(block);
  if (forgetting) return say(`You asked me to forget something: ${forgetting}`);
  if (skipped === "small_talk") return say("Tell me something about yourself, or ask me for advice.");
  if (skipped === "question" || skipped === "command" || said.includes("?")) {
    return say(answerFrom(notesIn(block), earlierNotes.length > 0));
  }
  return say(skipped ? "I have read that." : `Thanks for telling me: ${quoted(said)}`);
}

function answerFrom(notes: string[], hasEarlierNotes: boolean): string {
  if (notes.length > 0) {
    const list = notes.map((note) => `\n• ${shortened(note)}`).join("");
    return `A real model would answer with ${hasEarlierNotes ? "the notes above and " : ""}these in mind:${list}`;
  }
  return hasEarlierNotes
    ? "I got no new notes with that, so a real model would go by the ones above."
    : "I got no notes with that, so a real model would give a general answer.";
}

function words(text: string): StreamPart[] {
  const id = "text";
  return [
    { type: "text-start", id },
    ...text.split(/(?= )/).map((delta): StreamPart => ({ type: "text-delta", id, delta })),
    { type: "text-end", id },
  ];
}

function say(text: string): StreamPart[] {
  return [...words(text), finish("stop")];
}

function run(command: string): StreamPart[] {
  const input = JSON.stringify({ command });
  return [
    { type: "tool-call", toolCallId: crypto.randomUUID(), toolName: "shell", input },
    finish("tool-calls"),
  ];
}

function finish(unified: "stop" | "tool-calls"): StreamPart {
  return { type: "finish", finishReason: { unified, raw: undefined }, usage: NO_USAGE };
}
