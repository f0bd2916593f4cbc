import { simulateReadableStream, type wrapLanguageModel } from "ai";

type Model = ReturnType<typeof wrapLanguageModel>;
export type Prompt = Parameters<Model["doStream"]>[0]["prompt"];
type Streamed = Awaited<ReturnType<Model["doStream"]>>["stream"];
type StreamPart = Streamed extends ReadableStream<infer Part> ? Part : never;

const NO_USAGE = {
  inputTokens: { total: 0, noCache: 0, cacheRead: 0, cacheWrite: 0 },
  outputTokens: { total: 0, text: 0, reasoning: 0 },
};

/** Stands in for an LLM, so that the demo needs no key. Like one, it knows only what its prompt tells it. */
export function scriptedModel(onPrompt: (prompt: Prompt) => void, msPerWord: number | null): Model {
  return {
    specificationVersion: "v4",
    provider: "demo",
    modelId: "scripted",
    supportedUrls: {},
    doGenerate: () => Promise.reject(new Error("The scripted model only streams.")),
    async doStream({ prompt }) {
      onPrompt(prompt);
      return { stream: simulateReadableStream({ chunks: replyTo(prompt), chunkDelayInMs: msPerWord }) };
    },
  };
}

function replyTo(prompt: Prompt): StreamPart[] {
  const last = prompt.at(-1);
  if (last?.role === "tool") {
    const wasHeld = JSON.stringify(last.content).includes("<directives>");
    return wasHeld ? run("git push --force-with-lease") : say("Pushed. (The shell is pretend, too.)");
  }

  const turns = prompt.flatMap(({ role, content }) =>
    role === "user" ? [content.flatMap((part) => (part.type === "text" ? [part.text] : []))] : [],
  );
  const [said = "", block] = turns.at(-1) ?? [];
  if (/\bpush\b/i.test(said)) return run("git push --force");

  const notes = block?.match(/(?<=^- ).+/gm)?.map((note) => `• ${note.replaceAll("&lt;", "<")}`);
  if (notes) return say(`In earlier chats, you told me:\n${notes.join("\n")}`);
  if (!said.includes("?")) return say("Got it.");
  const hasEarlierNotes = turns.some((parts) => parts.length > 1);
  return say(
    hasEarlierNotes
      ? "I have no new notes for that, so I would go by the ones above."
      : "I got no notes with that, so I would give you a general answer.",
  );
}

function say(text: string): StreamPart[] {
  const id = "text";
  return [
    { type: "text-start", id },
    ...text.split(/(?= )/).map((delta): StreamPart => ({ type: "text-delta", id, delta })),
    { type: "text-end", id },
    finish("stop"),
  ];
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
