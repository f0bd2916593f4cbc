import { invalidInput } from "./error.ts";
import type { MemoryOptions } from "./options.ts";

/** JSON drops functions and turns NaN into null, so the core cannot see these mistakes. It checks the rest. */
const KINDS: Record<Exclude<keyof MemoryOptions, "llm">, "number" | "string" | "function" | "object"> = {
  store: "object",
  backend: "object",
  policy: "object",
  tokenBudget: "number",
  replayBudget: "number",
  timeoutMs: "number",
  cacheBytes: "number",
  recall: "string",
  fetch: "function",
  countTokens: "function",
  embed: "function",
  extract: "function",
  judge: "function",
  onError: "function",
  traceSink: "function",
  waitUntil: "function",
};

const POLICY_OPTIONS = ["mask", "veto", "assistantText", "expireAfterDays"] satisfies (keyof NonNullable<
  MemoryOptions["policy"]
>)[];

/** A misspelt `store` or `policy` would otherwise put data where the app did not mean it to go. */
export function checkOptions(options: MemoryOptions): void {
  if (typeof options !== "object" || !options) throw invalidInput("`createMemory` takes an object.");
  const { llm, ...others } = options;
  if (llm != null && typeof llm !== "function" && typeof llm.doGenerate !== "function") {
    const hint = 'Pass a provider\'s model, such as `openai("gpt-5-mini")`, and not its name.';
    throw invalidInput("Bad `llm`: expected a language model or a function.", hint);
  }
  refuseUnknown("createMemory", others, Object.keys(KINDS));
  for (const [name, value] of Object.entries(others)) {
    expect(name, value, KINDS[name as keyof typeof KINDS]);
  }
  const { store, policy } = options;
  refuseUnknown("policy", policy, POLICY_OPTIONS);
  expect("policy.mask", policy?.mask, "function");
  expect("policy.veto", policy?.veto, "function");
  expect("policy.expireAfterDays", policy?.expireAfterDays, "number");
  if (store && typeof store.read !== "function")
    throw invalidInput("`store` has no `read`, so it is no store.");
}

export function refuseUnknown(owner: string, options: object | undefined, known: string[]): void {
  const unknown = Object.keys(options ?? {}).find((name) => !known.includes(name));
  if (unknown) throw invalidInput(`\`${unknown}\` is not an option of \`${owner}\`.`);
}

function expect(name: string, value: unknown, kind: string): void {
  if (value == null || (kind === "number" ? Number.isFinite(value) : typeof value === kind)) return;
  const wanted =
    { number: "a finite number", function: "a function", object: "an object" }[kind] ?? "a string";
  throw invalidInput(`Bad \`${name}\`: expected ${wanted}.`);
}
