import { createTextStreamResponse, streamText } from "ai";
import { z } from "zod";
import { chatsOf } from "../../../lib/chats";
import { getModel, WITHOUT_MEMORY } from "../../../lib/model";
import { withRecipes } from "../../../lib/recipes";
import { signIn } from "../../../lib/user";

const Body = z.object({
  /** Absent for a temporary chat. */
  chatId: z.uuid().optional(),
  timeZone: z.string().optional(),
  messages: z.array(z.object({ role: z.enum(["user", "assistant"]), content: z.string() })).min(1),
});

export async function POST(request: Request): Promise<Response> {
  const { data, error } = Body.safeParse(await request.json().catch(() => undefined));
  if (error) return new Response(z.prettifyError(error), { status: 400 });
  const { chatId, timeZone, messages } = data;
  const userId = await signIn();
  const chats = chatsOf(userId);
  if (chatId) {
    // Memory hears the message even if the model fails, so there must be a chat to delete.
    chats.create(chatId);
    chats.setMessages(chatId, messages);
  }

  const userText = messages.at(-1)?.content;
  const { textStream } = streamText({
    model: getModel(),
    instructions: "You are a kitchen assistant. A message may start with recipes from our readers.",
    // Earlier messages get the same recipes again, so the prompt grows only at its end.
    messages: messages.map(withRecipes),
    providerOptions: {
      carryover: chatId ? { scope: { userId, sessionId: chatId }, userText, timeZone } : WITHOUT_MEMORY,
    },
    abortSignal: request.signal,
    onEnd({ text }) {
      if (chatId && text) chats.setMessages(chatId, [...messages, { role: "assistant", content: text }]);
    },
  });
  return createTextStreamResponse({ stream: textStream });
}
