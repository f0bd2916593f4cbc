import { z } from "zod";
import { parse, refuseUnless, unchecked } from "./vendor.ts";

const visible = z.string().regex(/\S/, "text content blocks must contain non-whitespace text");
const text = z.strictObject({
  type: z.literal("text"),
  text: visible,
  ...unchecked("cache_control citations"),
});
const userBlock = z.discriminatedUnion("type", [
  text,
  z.looseObject({ type: z.enum(["image", "document"]), source: z.looseObject({ type: z.string() }) }),
  z.strictObject({
    type: z.literal("tool_result"),
    tool_use_id: z.string(),
    content: z
      .union([z.string(), z.array(z.union([text, z.looseObject({ source: z.object({}).loose() })]))])
      .optional(),
    ...unchecked("is_error cache_control"),
  }),
]);
const assistantBlock = z.discriminatedUnion("type", [
  text,
  z.looseObject({ type: z.literal("tool_use"), id: z.string(), name: z.string(), input: z.looseObject({}) }),
  z.strictObject({ type: z.literal("thinking"), thinking: z.string(), signature: z.string() }),
]);

/** A string stands for one text block. */
const blocks = <T>(block: z.ZodType<T>) =>
  z.preprocess(
    (content) => (typeof content === "string" ? [{ type: "text", text: content }] : content),
    z.array(block).min(1, "content must not be empty"),
  );

const message = z.discriminatedUnion("role", [
  z.strictObject({ role: z.literal("user"), content: blocks(userBlock) }),
  z.strictObject({ role: z.literal("assistant"), content: blocks(assistantBlock) }),
]);
const request = z.strictObject({
  ...unchecked(`cache_control container context_management inference_geo mcp_servers metadata output_config
    output_format resumption service_tier speed stop_sequences temperature tool_choice top_k top_p`),
  model: z.string(),
  max_tokens: z.int().positive(),
  messages: z.array(message).min(1),
  system: z.union([z.string(), z.array(text)]).optional(),
  tools: z.array(z.looseObject({ name: z.string() })).optional(),
  stream: z.boolean().optional(),
  thinking: z
    .looseObject({
      type: z.enum(["enabled", "adaptive", "disabled"]),
      block_binding: z.strictObject({ prefix_mismatch_behavior: z.enum(["error", "drop_block"]) }).nullish(),
    })
    .optional(),
  thread: z
    .discriminatedUnion("type", [
      z.strictObject({ type: z.literal("create") }),
      z.strictObject({ type: z.literal("continue"), previous_message_id: z.string() }),
    ])
    .nullish(),
});

export type Message = z.infer<typeof message>;
export type MessagesRequest = z.infer<typeof request>;

/** The body of a messages request, if it is well formed and its beta features were asked for. */
export function parseRequest(body: unknown, betas = ""): MessagesRequest {
  const parsed = parse(request, body);
  const { thread, thinking, system, tools, messages } = parsed;
  refuseUnless(
    !thread || betas.includes("message-threads-2026-08-12"),
    "thread: Extra inputs are not permitted",
  );
  refuseUnless(
    !thinking?.block_binding || betas.includes("thinking-binding-controls-2026-08-01"),
    "thinking.block_binding: Extra inputs are not permitted",
  );
  refuseUnless(
    thread?.type !== "continue" || (system === undefined && tools === undefined),
    "system and tools cannot be sent when continuing a thread",
  );
  const marked = [parsed, system, tools, ...messages.map(({ content }) => content)]
    .flat()
    .filter((block) => typeof block === "object" && "cache_control" in block && block.cache_control);
  refuseUnless(marked.length <= 4, "A maximum of 4 blocks with cache_control may be provided.");
  return parsed;
}

/** Each tool call must be answered at the very start of the user turn that follows it. */
export function checkToolResults(messages: Message[]): void {
  const open = new Set<string>();
  let answering = false;
  const assertAnswered = (path: string) =>
    refuseUnless(
      open.size === 0,
      `${path}: \`tool_use\` ids were found without \`tool_result\` blocks immediately after: ${[...open]}`,
    );
  for (const [index, { role, content }] of messages.entries()) {
    const path = `messages.${index}`;
    if (role === "assistant" && answering) assertAnswered(path);
    answering = role === "user";
    for (const block of content) {
      if (block.type === "tool_use") open.add(block.id);
      else if (block.type === "tool_result") {
        refuseUnless(
          open.delete(block.tool_use_id),
          `${path}: unexpected \`tool_use_id\`: ${block.tool_use_id}`,
        );
      } else if (answering) assertAnswered(path);
    }
  }
  assertAnswered(`messages.${messages.length - 1}`);
}
