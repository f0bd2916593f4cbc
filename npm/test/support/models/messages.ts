import { checkToolResults, type Message, type MessagesRequest, parseRequest } from "./messages-request.ts";
import { type Part, partsOf } from "./prompt.ts";
import { readWithThinking, signedThinking } from "./thinking.ts";
import { type Answer, Refusal, refuseUnless, type ServerEvent, type Vendor } from "./vendor.ts";

type Block = Extract<Message, { role: "assistant" }>["content"][number];

/** What the server holds under a reply's id: the tools and system prompt, then the messages. */
interface Thread {
  head: Part[];
  messages: Message[];
  continued?: boolean;
}

const errorTypes: Record<number, string> = {
  400: "invalid_request_error",
  401: "authentication_error",
  404: "not_found_error",
  429: "rate_limit_error",
  529: "overloaded_error",
};

function errorBody({ message, status, code }: Refusal) {
  const details = code && { error_code: code };
  return { type: "error", error: { type: errorTypes[status] ?? "api_error", message, details } };
}

function contentOf({ chunks, toolCalls, thinking }: Answer, prompt: Part[], thinks: boolean): Block[] {
  return [
    ...(thinks && thinking ? [signedThinking(thinking, prompt)] : []),
    ...(chunks.length > 0 ? [{ type: "text" as const, text: chunks.join("") }] : []),
    ...toolCalls.map(({ id, name, input }) => ({
      type: "tool_use" as const,
      id: `toolu_${id}`,
      name,
      input: input as Record<string, unknown>,
    })),
  ];
}

/** A block as it opens, and the deltas that complete it. */
function unfold(block: Block, chunks: string[]): [object, object[]] {
  switch (block.type) {
    case "thinking":
      return [
        { ...block, thinking: "", signature: "" },
        [
          { type: "thinking_delta", thinking: block.thinking },
          { type: "signature_delta", signature: block.signature },
        ],
      ];
    case "text":
      return [{ ...block, text: "" }, chunks.map((text) => ({ type: "text_delta", text }))];
    case "tool_use":
      return [
        { ...block, input: {} },
        [{ type: "input_json_delta", partial_json: JSON.stringify(block.input) }],
      ];
  }
}

function eventsOf(message: { content: Block[]; stop_reason: string }, chunks: string[]): ServerEvent[] {
  const event = (type: string, fields = {}, spoken = false) => ({
    name: type,
    data: { type, ...fields },
    spoken,
  });
  return [
    event("message_start", { message: { ...message, content: [], stop_reason: null } }),
    event("ping"),
    ...message.content.flatMap((block, index) => {
      const [content_block, deltas] = unfold(block, chunks);
      return [
        event("content_block_start", { index, content_block }),
        ...deltas.map((delta) => event("content_block_delta", { index, delta }, block.type !== "thinking")),
        event("content_block_stop", { index }),
      ];
    }),
    event("message_delta", {
      delta: { stop_reason: message.stop_reason, stop_sequence: null },
      usage: { output_tokens: 5 },
    }),
    event("message_stop"),
  ];
}

/** Anthropic messages, beta included, with server-held threads and the check on signed thinking. */
export function messages(): Vendor {
  const threads = new Map<string, Thread>();

  function heldFor({ thread, tools, system }: MessagesRequest): Thread {
    if (thread?.type !== "continue") {
      return { head: [...partsOf("tools", tools), ...partsOf("system", system || null)], messages: [] };
    }
    const held = threads.get(thread.previous_message_id);
    refuseUnless(held, "No thread was found for previous_message_id.", 404, "thread_not_found");
    refuseUnless(
      !held.continued,
      "That response has already been continued.",
      400,
      "thread_already_continued",
    );
    return held;
  }

  return {
    api: "messages",
    path: "/messages",
    errorBody,
    errorEvent: { name: "error", data: errorBody(new Refusal("The stream failed.", 500)) },
    accept(body, headers) {
      refuseUnless(headers["x-api-key"] ?? headers.authorization, "x-api-key header is required", 401);
      refuseUnless(headers["anthropic-version"], "anthropic-version: header is required");
      const request = parseRequest(body, headers["anthropic-beta"]?.toString());
      const held = heldFor(request);
      const history = [...held.messages, ...request.messages];
      checkToolResults(history);
      const { thinking } = request;
      const thinks = thinking !== undefined && thinking.type !== "disabled";
      const prompt = thinks
        ? readWithThinking(
            held.head,
            history,
            thinking.block_binding?.prefix_mismatch_behavior === "drop_block",
          )
        : [...held.head, ...history.flatMap(({ role, content }) => partsOf(role, content))];
      return {
        prompt,
        render(answer) {
          const content = contentOf(answer, prompt, thinks);
          const json = {
            id: `msg_${answer.serial}`,
            type: "message",
            role: "assistant",
            model: request.model,
            content,
            stop_reason: answer.toolCalls.length > 0 ? "tool_use" : "end_turn",
            stop_sequence: null,
            usage: { input_tokens: 10, output_tokens: 5 },
          };
          const keep = () => {
            if (!request.thread) return;
            held.continued = true;
            threads.set(json.id, { head: held.head, messages: [...history, { role: "assistant", content }] });
          };
          return { json, events: eventsOf(json, answer.chunks), keep };
        },
      };
    },
  };
}
