import { openai } from "@ai-sdk/openai";
import { createTextStreamResponse, streamText, wrapLanguageModel } from "ai";
import { memoryMiddleware } from "carryover";
import { z } from "zod";
import { getMemory } from "../../../lib/memory";
import { currentUserId } from "../../../lib/user";

const Message = z.object({ role: z.enum(["user", "assistant"]), content: z.string() });
export type Message = z.infer<typeof Message>;

export async function POST(request: Request): Promise<Response> {
  const body = await request.json().catch(() => undefined);
  const { data: messages, error } = z.array(Message).min(1).safeParse(body?.messages);
  if (error) return new Response(z.prettifyError(error), { status: 400 });

  const model = wrapLanguageModel({
    model: openai("gpt-5-mini"),
    middleware: memoryMiddleware(getMemory(), { scope: { userId: await currentUserId() } }),
  });
  const { textStream } = streamText({ model, messages, abortSignal: request.signal });
  return createTextStreamResponse({ stream: textStream });
}
