import type { ServerResponse } from "node:http";
import { type Accepted, type Answer, Refusal, type ServerEvent, type Vendor } from "./vendor.ts";

/** What the mock does with the next request that it accepts. */
export interface Reply {
  /** The text, or the chunks in which it is streamed. */
  text?: string | string[];
  toolCalls?: { name: string; input?: object }[];
  /** With Anthropic's thinking on, every reply opens with a signed block. This sets its text, or leaves it out. */
  thinking?: string | false;
  /** An HTTP error instead of an answer. It asks the client to retry at once. */
  status?: number;
  /** Waits, for ever or for the promise: a stream after its first chunk, a plain reply before it is sent. */
  stall?: true | PromiseLike<unknown>;
  /** Fails at the same point: `socket` drops the connection, `event` sends the vendor's error. */
  break?: "socket" | "event";
}

function answerOf({ text, toolCalls = [], thinking = "Let me think." }: Reply, serial: number): Answer {
  return {
    chunks: [text ?? (toolCalls.length > 0 ? [] : "OK.")].flat(),
    toolCalls: toolCalls.map(({ name, input = {} }, index) => ({ id: `${serial}_${index}`, name, input })),
    thinking,
    serial,
  };
}

export function sendJson(response: ServerResponse, status: number, body: unknown): void {
  response.writeHead(status, { "content-type": "application/json", "retry-after-ms": "1" });
  response.end(JSON.stringify(body));
}

async function sendEvents(response: ServerResponse, events: ServerEvent[]): Promise<void> {
  for (const { name, data } of events) {
    const frame = `${name ? `event: ${name}\n` : ""}data: ${typeof data === "string" ? data : JSON.stringify(data)}\n\n`;
    await new Promise((flushed) => response.write(frame, flushed));
  }
}

/** Plays one scripted reply. A scripted HTTP error is thrown as a `Refusal`. */
export async function play(
  reply: Reply,
  turn: { vendor: Vendor; accepted: Accepted; streamed: boolean; serial: number },
  response: ServerResponse,
): Promise<void> {
  if (reply.status) throw new Refusal(`Scripted HTTP ${reply.status}.`, reply.status);
  const { json, events, keep } = turn.accepted.render(answerOf(reply, turn.serial));
  const pause = events.findIndex((event) => event.spoken) + 1;
  if (turn.streamed) {
    response.writeHead(200, { "content-type": "text/event-stream" });
    await sendEvents(response, events.slice(0, pause));
  }
  if (reply.stall === true) return;
  await reply.stall;
  if (reply.break === "socket") return void response.destroy();
  if (!reply.break) keep?.();
  if (turn.streamed) {
    await sendEvents(response, reply.break ? [turn.vendor.errorEvent] : events.slice(pause));
    response.end();
  } else if (reply.break) throw new Refusal("The reply failed.", 500);
  else sendJson(response, 200, json);
}
