"use client";

import { type ReactNode, type SubmitEvent, useEffect, useRef, useState } from "react";
import { nameChat } from "../app/actions";
import type { Message } from "../lib/chats";

interface Props {
  /** Absent for a temporary chat. */
  chatId?: string;
  saved?: Message[];
  /** What an empty chat says. */
  children: ReactNode;
}

export function Chat({ chatId, saved = [], children }: Props) {
  const [messages, setMessages] = useState(saved);
  const [draft, setDraft] = useState("");
  const [status, setStatus] = useState<"ready" | "answering" | "failed">("ready");
  const end = useRef<HTMLFormElement>(null);
  useEffect(() => {
    if (messages.length > 0) end.current?.scrollIntoView();
  }, [messages]);

  async function send(event: SubmitEvent) {
    event.preventDefault();
    const sent: Message[] = [...messages, { role: "user", content: draft }];
    setMessages(sent);
    setDraft("");
    setStatus("answering");
    try {
      await ask(chatId, sent, (content) => setMessages([...sent, { role: "assistant", content }]));
      setStatus("ready");
    } catch {
      setMessages(messages);
      setDraft((typedSince) => typedSince || draft);
      setStatus("failed");
    }
    // A chat with no title is still usable.
    if (chatId) await nameChat(chatId).catch(console.error);
  }

  return (
    <>
      <div role="log" aria-busy={status === "answering"}>
        {messages.length === 0 && <p className="hint">{children}</p>}
        {messages.map(({ role, content }, index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: messages are only ever added at the end.
          <p key={index} className={role}>
            {content}
          </p>
        ))}
      </div>
      {status === "failed" && <p role="alert">The model did not answer. Try again.</p>}
      <form ref={end} onSubmit={send}>
        <input aria-label="Message" value={draft} onChange={({ target }) => setDraft(target.value)} />
        <button type="submit" disabled={status === "answering" || !draft.trim()}>
          Send
        </button>
      </form>
    </>
  );
}

/** Calls `onText` with the answer so far. */
async function ask(chatId: string | undefined, messages: Message[], onText: (text: string) => void) {
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
  const response = await fetch("/api/chat", {
    method: "POST",
    body: JSON.stringify({ chatId, timeZone, messages }),
  });
  if (!response.ok || !response.body) throw new Error(`The chat route answered ${response.status}.`);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let text = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    text += chunk.value;
    onText(text);
  }
  if (!text) throw new Error("The model gave no text.");
}
