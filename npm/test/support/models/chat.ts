import { z } from "zod";
import { authenticate, commonFields, errorBody } from "./openai.ts";
import { partsOf } from "./prompt.ts";
import { type Answer, parse, Refusal, refuseUnless, unchecked, type Vendor } from "./vendor.ts";

const text = z.strictObject({
  type: z.literal("text"),
  text: z.string(),
  ...unchecked("prompt_cache_breakpoint"),
});
const userPart = z.discriminatedUnion("type", [
  text,
  z.looseObject({ type: z.literal("image_url"), image_url: z.looseObject({ url: z.string() }) }),
  z.looseObject({ type: z.enum(["input_audio", "file"]) }),
]);
const content = (part: z.ZodType<object>) => z.union([z.string(), z.array(part).min(1)]);
const toolCall = z.looseObject({
  id: z.string(),
  type: z.literal("function"),
  function: z.looseObject({ name: z.string(), arguments: z.string() }),
});
const message = z.discriminatedUnion("role", [
  z.strictObject({ role: z.enum(["system", "developer"]), content: content(text), ...unchecked("name") }),
  z.strictObject({ role: z.literal("user"), content: content(userPart), ...unchecked("name") }),
  z.strictObject({
    role: z.literal("tool"),
    content: content(text),
    tool_call_id: z.string(),
    ...unchecked("name"),
  }),
  z
    .looseObject({
      role: z.literal("assistant"),
      // Clients send a reply back with the fields that it came with.
      content: content(text.loose()).nullish(),
      tool_calls: z.array(toolCall).min(1).optional(),
    })
    .refine((said) => said.content != null || said.tool_calls, "content is required without tool_calls"),
]);
const request = z.strictObject({
  ...unchecked(`${commonFields} audio frequency_penalty logit_bias logprobs max_completion_tokens max_tokens
    modalities n prediction presence_penalty reasoning_effort response_format seed stop store verbosity
    web_search_options`),
  model: z.string(),
  messages: z.array(message).min(1),
  tools: z
    .array(z.looseObject({ type: z.string() }))
    .min(1)
    .optional(),
  stream: z.boolean().nullish(),
});

type Message = z.infer<typeof message>;

function checkToolResults(messages: Message[]): void {
  let open = new Set<string>();
  const assertAnswered = () =>
    refuseUnless(open.size === 0, `'tool_calls' must be followed by tool messages; missing: ${[...open]}`);
  for (const [index, said] of messages.entries()) {
    if (said.role === "tool") {
      refuseUnless(
        open.delete(said.tool_call_id),
        `messages.${index}: a tool message must follow its 'tool_calls'.`,
      );
    } else {
      assertAnswered();
      open = new Set(said.role === "assistant" ? said.tool_calls?.map((call) => call.id) : []);
    }
  }
  assertAnswered();
}

function checkPlain(messages: Message[]): void {
  for (const [index, { role, content }] of messages.entries()) {
    refuseUnless(!Array.isArray(content), `messages.${index}.content: Input should be a valid string`);
    refuseUnless(role !== "system" || index === 0, "System message must be at the beginning.");
  }
}

function read(said: Message) {
  if (said.role !== "assistant") return partsOf(said.role, said.content);
  const calls = (said.tool_calls ?? []).map(({ id, function: { name, arguments: input } }) => ({
    type: "tool_call",
    id,
    name,
    input,
  }));
  return [...partsOf(said.role, said.content || null), ...partsOf(said.role, calls)];
}

function render(model: string, { chunks, toolCalls, serial }: Answer) {
  const head = { id: `chatcmpl-${serial}`, created: 1, model };
  const usage = { prompt_tokens: 10, completion_tokens: 5, total_tokens: 15 };
  const calls = toolCalls.map(({ id, name, input }) => ({
    id: `call_${id}`,
    type: "function",
    function: { name, arguments: JSON.stringify(input) },
  }));
  const finish = calls.length > 0 ? "tool_calls" : "stop";
  const said = {
    role: "assistant",
    content: chunks.length > 0 ? chunks.join("") : null,
    refusal: null,
    ...(calls.length > 0 && { tool_calls: calls }),
  };
  const chunk = (delta: object, finish_reason: string | null = null) => ({
    ...head,
    object: "chat.completion.chunk",
    choices: [{ index: 0, delta, finish_reason }],
    ...(finish_reason && { usage }),
  });
  return {
    json: {
      ...head,
      object: "chat.completion",
      choices: [{ index: 0, message: said, finish_reason: finish }],
      usage,
    },
    events: [
      { data: chunk({ role: "assistant", content: said.content && "" }) },
      ...chunks.map((content) => ({ data: chunk({ content }), spoken: true })),
      ...calls.flatMap((call, index) => [
        { data: chunk({ tool_calls: [{ ...call, index, function: { ...call.function, arguments: "" } }] }) },
        {
          data: chunk({ tool_calls: [{ index, function: { arguments: call.function.arguments } }] }),
          spoken: true,
        },
      ]),
      { data: chunk({}, finish) },
      { data: "[DONE]" },
    ],
  };
}

/** OpenAI chat completions. */
export const chat = (isPlain: boolean): Vendor => ({
  api: "chat",
  path: "/chat/completions",
  errorBody,
  errorEvent: { data: errorBody(new Refusal("The stream failed.", 500)) },
  accept(body, headers) {
    authenticate(headers);
    const { model, messages, tools } = parse(request, body);
    checkToolResults(messages);
    if (isPlain) checkPlain(messages);
    return {
      prompt: [...partsOf("tools", tools), ...messages.flatMap(read)],
      render: (answer) => render(model, answer),
    };
  },
});
