"use server";

import { generateText } from "ai";
import { revalidatePath } from "next/cache";
import { redirect } from "next/navigation";
import { chatsOf } from "../lib/chats";
import { getMemory } from "../lib/memory";
import { getModel, WITHOUT_MEMORY } from "../lib/model";
import { currentUserId } from "../lib/user";

/** Gives a chat a title, unless it has one. If the model fails, the next message tries again. */
export async function nameChat(chatId: string): Promise<void> {
  const chats = chatsOf(await currentUserId());
  const chat = chats.get(chatId);
  if (chat && !chat.title) {
    const title = await generateText({
      model: getModel(),
      prompt: `Give a title of at most four words to a chat that starts: ${chat.messages[0]?.content}`,
      providerOptions: { carryover: WITHOUT_MEMORY },
    }).catch(console.error);
    if (title) chats.setTitle(chatId, title.text.trim().slice(0, 60));
  }
  revalidatePath("/", "layout");
}

/** Memory goes first: if that fails, the chat is still there to be deleted again. */
export async function deleteChat(chatId: string): Promise<void> {
  const userId = await currentUserId();
  await getMemory().forgetSession({ scope: { userId, sessionId: chatId } });
  chatsOf(userId).delete(chatId);
  revalidatePath("/", "layout");
  redirect("/");
}
