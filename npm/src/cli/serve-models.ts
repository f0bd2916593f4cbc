import type { MemoryOptions } from "../options.ts";
import { type Arguments, Misuse, type Option, required } from "./command.ts";

/** `embed` is given no signal, and a request that nobody waits for must still end. */
const EMBED_MS = 60_000;

export const MODEL_OPTIONS: Record<string, Option> = {
  "llm-url": {
    value: "URL",
    help: "An OpenAI-compatible API that decides what is kept. Key: CARRYOVER_LLM_KEY",
  },
  "llm-model": { value: "NAME", help: "Its model" },
  "embed-url": { value: "URL", help: "An OpenAI-compatible API for embeddings. Key: CARRYOVER_EMBED_KEY" },
  "embed-model": { value: "NAME", help: "Its model" },
};

type Completion = { choices?: { message?: { content?: unknown } }[] };
type Embeddings = { data?: { index: number; embedding: number[] }[] };
type Post = <Reply>(path: string, body: object, signal: AbortSignal) => Promise<Reply | null>;

/** The hooks that the command line asks for. */
export function modelsOf(args: Arguments): Pick<MemoryOptions, "llm" | "embed"> {
  const [chat, embeddings] = [apiOf(args, "llm"), apiOf(args, "embed")];
  return { llm: chat && llmOf(chat), embed: embeddings && embedOf(embeddings) };
}

/** An option's URL, to which a path can be added. */
export function baseUrlOf(args: Arguments, option: string): string {
  const text = required(args, option);
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.href !== url.origin + url.pathname) {
    throw new Misuse(`--${option} takes an http:// or https:// URL with no password, query or fragment.`);
  }
  return url.href.replace(/\/+$/, "");
}

function llmOf(post: Post): MemoryOptions["llm"] {
  return async ({ system, prompt }, { signal }) => {
    const messages = [
      { role: "system", content: system },
      { role: "user", content: prompt },
    ];
    const text = (await post<Completion>("/chat/completions", { messages }, signal))?.choices?.[0]?.message
      ?.content;
    if (typeof text !== "string") throw new Error("the reply from --llm-url has no text");
    return text;
  };
}

function embedOf(post: Post): MemoryOptions["embed"] {
  return async (input) => {
    const data = (await post<Embeddings>("/embeddings", { input }, AbortSignal.timeout(EMBED_MS)))?.data;
    if (!Array.isArray(data)) throw new Error("the reply from --embed-url has no `data`");
    return data.sort((a, b) => a.index - b.index).map(({ embedding }) => embedding);
  };
}

/** No error quotes a reply, since vendors repeat a wrong key in theirs. */
function apiOf(args: Arguments, hook: "llm" | "embed"): Post | undefined {
  if (!args.has(`${hook}-url`) && !args.has(`${hook}-model`)) return undefined;
  const [url, model] = [baseUrlOf(args, `${hook}-url`), required(args, `${hook}-model`)];
  const variable = `CARRYOVER_${hook.toUpperCase()}_KEY`;
  const key = process.env[variable]?.trim();
  // `fetch` would quote it in its complaint.
  if (key && !/^[!-~]+$/.test(key)) throw new Misuse(`${variable} must be ASCII, with no space.`);
  const headers = { "content-type": "application/json", ...(key && { authorization: `Bearer ${key}` }) };

  const fail = (fault: string): never => {
    throw new Error(`--${hook}-url ${fault}`);
  };
  return async (path, fields, signal) => {
    const body = JSON.stringify({ model, ...fields });
    const response = await fetch(url + path, {
      method: "POST",
      headers,
      body,
      signal,
      redirect: "manual",
    }).catch((error) => fail(`gave no answer (${error.cause?.code ?? error.name})`));
    if (response.ok) return response.json().catch(() => fail("did not answer with JSON"));
    await response.body?.cancel();
    return fail(`answered ${response.status}${response.status === 401 ? `, so check ${variable}` : ""}`);
  };
}
