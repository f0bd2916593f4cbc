import { MemoryError } from "../error.ts";
import type { Scope } from "../generated/types.ts";
import { fetchWith } from "./fetch.ts";
import { checkWrapperOptions, type WrapperOptions } from "./options.ts";
import type { Fetch } from "./request.ts";
import type { MemorySource } from "./source.ts";
import { Turns } from "./turns.ts";

type OpenAIClient = { chat: { completions: object }; withOptions(options: never): unknown };
type AnthropicClient = { messages: object; withOptions(options: never): unknown };
type Outgoing = RequestInit & { url: string };

/** The parts of either client that a wrapper uses, some of which their types keep private. */
interface Internals {
  chat?: { completions?: object };
  messages?: object;
  fetch: Fetch;
  apiVersion?: string;
  deploymentName?: string;
  middleware?: unknown[];
  withOptions(options: object): Internals;
}

/** The client behind each wrapped one. Wrapping again starts from there, so one call never has two scopes. */
const originals = new WeakMap<object, Internals>();

/** An OpenAI client like this one, with memory in its chat completions and Responses. */
export function withOpenAI<Client extends OpenAIClient, Access = Scope>(
  client: Client,
  source: MemorySource<Access> | null | undefined,
  options: WrapperOptions<Access> = {},
): Client {
  checkWrapperOptions("withOpenAI", options);
  return wrap(client, "an OpenAI", isOpenAI, new Turns(source, options));
}

/** An Anthropic client like this one, with memory in its messages, beta ones included. */
export function withAnthropic<Client extends AnthropicClient, Access = Scope>(
  client: Client,
  source: MemorySource<Access> | null | undefined,
  options: WrapperOptions<Access> = {},
): Client {
  checkWrapperOptions("withAnthropic", options);
  return wrap(client, "an Anthropic", isAnthropic, new Turns(source, options));
}

/** `withOpenAI` or `withAnthropic`, whichever fits the client. */
export function withMemory<Client extends OpenAIClient | AnthropicClient, Access = Scope>(
  client: Client,
  source: MemorySource<Access> | null | undefined,
  options: WrapperOptions<Access> = {},
): Client {
  checkWrapperOptions("withMemory", options);
  const isEither = (it: Internals): boolean => isOpenAI(it) || isAnthropic(it);
  return wrap(client, "an OpenAI or Anthropic", isEither, new Turns(source, options));
}

const isOpenAI = (client: Internals): boolean => Boolean(client.chat?.completions);
const isAnthropic = (client: Internals): boolean => Boolean(client.messages);

function wrap<Client extends object, Access>(
  client: Client,
  expected: string,
  fits: (client: Internals) => boolean,
  turns: Turns<Access>,
): Client {
  const original = originals.get(client) ?? (client as unknown as Internals);
  if (typeof original?.withOptions !== "function" || !fits(original)) {
    const hint =
      "For an AI SDK model use `memoryMiddleware`, and for any other client `beginTurn` and `finishTurn`.";
    throw new MemoryError({ code: "unsupported", message: `This is not ${expected} client.`, hint });
  }
  const wrapped = copyOf(original, hooksFor(original, turns));
  // Otherwise a later `withOptions({ fetch })` would remove memory without a word.
  wrapped.withOptions = (options) => wrap(copyOf(original, options), expected, fits, turns);
  originals.set(wrapped, original);
  return wrapped as unknown as Client;
}

/** Both sit below every helper. Anthropic's middleware also runs before Bedrock signs, and outside the timeout. */
function hooksFor<Access>({ middleware, fetch }: Internals, turns: Turns<Access>): object {
  if (!Array.isArray(middleware)) return { fetch: fetchWith(turns, fetch) };
  const ours = ({ url, ...init }: Outgoing, next: (request: Outgoing) => Promise<Response>) =>
    fetchWith(turns, (_, edited) => next({ ...edited, url }))(url, init);
  return { middleware: [...middleware, ours] };
}

/** Before `openai` 7.11, `AzureOpenAI` leaves its own options out of a copy. */
function copyOf(client: Internals, options: object): Internals {
  const { apiVersion, deploymentName: deployment } = client;
  return client.withOptions(apiVersion ? { apiVersion, deployment, ...options } : options);
}
