import { z } from "zod";
import { authenticate, commonFields, errorBody } from "./openai.ts";
import { type Part, partsOf } from "./prompt.ts";
import { type Answer, parse, refuseUnless, type ServerEvent, unchecked, type Vendor } from "./vendor.ts";

const inputPart = z.discriminatedUnion("type", [
  z.strictObject({
    type: z.literal("input_text"),
    text: z.string(),
    ...unchecked("prompt_cache_breakpoint"),
  }),
  z.looseObject({ type: z.enum(["input_image", "input_file"]) }),
]);
const outputPart = z.looseObject({ type: z.enum(["output_text", "refusal"]) });
const message = (role: z.ZodType<string>, part: z.ZodType<object>) =>
  z.strictObject({
    ...unchecked("id status phase"),
    type: z.literal("message").default("message"),
    role,
    content: z.union([z.string(), z.array(part).min(1)]),
  });
const item = z.union([
  message(z.enum(["system", "developer", "user"]), inputPart),
  message(z.literal("assistant"), outputPart),
  z.looseObject({
    type: z.literal("function_call"),
    call_id: z.string(),
    name: z.string(),
    arguments: z.string(),
  }),
  z.looseObject({ type: z.literal("function_call_output"), call_id: z.string(), output: z.unknown() }),
  z.looseObject({ type: z.literal("reasoning") }),
  z.strictObject({ type: z.literal("item_reference"), id: z.string() }),
]);
const request = z.strictObject({
  ...unchecked(`${commonFields} background context_management include max_output_tokens max_tool_calls prompt
    reasoning text truncation`),
  model: z.string(),
  input: z.union([z.string(), z.array(item).min(1)]),
  instructions: z.string().nullish(),
  tools: z.array(z.looseObject({ type: z.string() })).optional(),
  previous_response_id: z.string().nullish(),
  conversation: z.union([z.string(), z.object({ id: z.string() }).transform(({ id }) => id)]).nullish(),
  store: z.boolean().nullish(),
  stream: z.boolean().nullish(),
});

type Item = z.infer<typeof item>;

function checkToolResults(history: Part[]): void {
  const open = new Set();
  for (const { type, id } of history) {
    if (type === "tool_call") open.add(id);
    if (type === "tool_result")
      refuseUnless(open.delete(id), `No tool call found for output with call_id ${id}.`);
  }
  refuseUnless(open.size === 0, `No tool output found for function call ${[...open]}.`);
}

function outputOf({ chunks, toolCalls, serial }: Answer) {
  const content = [{ type: "output_text", text: chunks.join(""), annotations: [] }];
  const said = {
    type: "message" as const,
    id: `msg_${serial}`,
    status: "completed",
    role: "assistant",
    content,
  };
  const calls = toolCalls.map(({ id, name, input }) => ({
    type: "function_call" as const,
    id: `fc_${id}`,
    status: "completed",
    call_id: `call_${id}`,
    name,
    arguments: JSON.stringify(input),
  }));
  return chunks.length > 0 ? [said, ...calls] : calls;
}

function eventsOf(response: { output: ReturnType<typeof outputOf> }, chunks: string[]): ServerEvent[] {
  const events: ServerEvent[] = [];
  const emit = (name: string, fields: object) => {
    const type = `response.${name}`;
    events.push({
      name: type,
      data: { type, sequence_number: events.length, ...fields },
      spoken: "delta" in fields,
    });
  };
  emit("created", { response: { ...response, status: "in_progress", output: [], usage: null } });
  for (const [output_index, item] of response.output.entries()) {
    const at = { item_id: item.id, output_index };
    const empty = item.type === "message" ? { content: [] } : { arguments: "" };
    emit("output_item.added", { output_index, item: { ...item, ...empty, status: "in_progress" } });
    if (item.type === "message") {
      const [part] = item.content;
      const inPart = { ...at, content_index: 0 };
      emit("content_part.added", { ...inPart, part: { ...part, text: "" } });
      for (const delta of chunks) emit("output_text.delta", { ...inPart, delta, logprobs: [] });
      emit("output_text.done", { ...inPart, text: chunks.join(""), logprobs: [] });
      emit("content_part.done", { ...inPart, part });
    } else {
      emit("function_call_arguments.delta", { ...at, delta: item.arguments });
      emit("function_call_arguments.done", { ...at, name: item.name, arguments: item.arguments });
    }
    emit("output_item.done", { output_index, item });
  }
  emit("completed", { response });
  return events;
}

/** OpenAI Responses, which stores items, responses and conversations for later requests to name. */
export function responses(): Vendor {
  const items = new Map<string, Item>();
  const histories = new Map<string, Part[]>();

  function read(item: Item): Part[] {
    switch (item.type) {
      case "message":
        return partsOf(item.role, item.content);
      case "function_call":
        return [
          { role: "assistant", type: "tool_call", id: item.call_id, name: item.name, input: item.arguments },
        ];
      case "function_call_output":
        return [{ role: "tool", type: "tool_result", id: item.call_id, output: item.output }];
      case "reasoning":
        return partsOf("assistant", [item]);
      case "item_reference": {
        const stored = items.get(item.id);
        refuseUnless(stored, `Item with id '${item.id}' not found.`, 404);
        return read(stored);
      }
    }
  }

  return {
    api: "responses",
    path: "/responses",
    errorBody,
    errorEvent: {
      name: "error",
      data: {
        type: "error",
        sequence_number: 99,
        error: { type: "server_error", code: "server_error", message: "The stream failed.", param: null },
      },
    },
    accept(body, headers) {
      authenticate(headers);
      const {
        model,
        input,
        instructions,
        tools,
        previous_response_id: previous,
        conversation,
        store,
      } = parse(request, body);
      refuseUnless(
        !(previous && conversation),
        "'previous_response_id' and 'conversation' exclude each other.",
      );
      refuseUnless(
        !previous || histories.has(previous),
        `Previous response with id '${previous}' not found.`,
      );
      const history = [
        ...(histories.get(previous ?? conversation ?? "") ?? []),
        ...(typeof input === "string" ? partsOf("user", input) : input.flatMap(read)),
      ];
      checkToolResults(history);
      return {
        // Instructions and tools are not part of the history, so they do not carry over.
        prompt: [...partsOf("tools", tools), ...partsOf("system", instructions), ...history],
        render(answer) {
          const json = {
            id: `resp_${answer.serial}`,
            object: "response",
            created_at: 1,
            status: "completed",
            model,
            error: null,
            incomplete_details: null,
            output: outputOf(answer),
            usage: { input_tokens: 10, output_tokens: 5, total_tokens: 15 },
          };
          const keep = () => {
            if (store === false) return;
            for (const item of json.output) items.set(item.id, item);
            histories.set(conversation ?? json.id, [...history, ...json.output.flatMap(read)]);
          };
          return { json, events: eventsOf(json, answer.chunks), keep };
        },
      };
    },
  };
}
