import { notFound } from "next/navigation";
import { z } from "zod";
import { Button } from "../../../components/button";
import { Chat } from "../../../components/chat";
import { chatsOf } from "../../../lib/chats";
import { currentUserId } from "../../../lib/user";
import { deleteChat } from "../../actions";

export default async function SavedChat({ params }: { params: Promise<{ id: string }> }) {
  const { id } = await params;
  if (!z.uuid().safeParse(id).success) notFound();
  const chat = chatsOf(await currentUserId()).get(id);
  return (
    <>
      <header>
        <h1>{chat?.title || "New chat"}</h1>
        {chat && (
          <form action={deleteChat.bind(null, id)}>
            <Button ask="Delete this chat, and erase the memories that only it taught?">Delete chat</Button>
          </form>
        )}
      </header>
      <Chat key={id} chatId={id} saved={chat?.messages}>
        Tell me about yourself, and I will know it in your next chat. Or ask about lentils, risotto or
        pancakes.
      </Chat>
    </>
  );
}
