"use client";

import { useState } from "react";
import type { Message } from "./api/chat/route";

export default function Chat() {
  const [messages, setMessages] = useState<Message[]>([]);

  async function send(form: FormData) {
    const sent: Message[] = [...messages, { role: "user", content: String(form.get("message")) }];
    const response = await fetch("/api/chat", { method: "POST", body: JSON.stringify({ messages: sent }) });
    if (!response.ok || !response.body) throw new Error(`The chat route answered ${response.status}.`);
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    let content = "";
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      content += chunk.value;
      setMessages([...sent, { role: "assistant", content }]);
    }
  }

  return (
    <main>
      <h1>Carryover on Next.js</h1>
      <p>Say something about yourself. Then reload the page, and ask about it.</p>
      <div role="log" style={{ whiteSpace: "pre-wrap" }}>
        {messages.map(({ role, content }) => `${role}: ${content}`).join("\n\n")}
      </div>
      <form action={send}>
        <input name="message" aria-label="Message" autoComplete="off" required />
        <button type="submit">Send</button>
      </form>
    </main>
  );
}
