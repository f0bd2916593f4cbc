/**
 * A strict loopback mock of OpenAI chat completions, OpenAI Responses and Anthropic messages.
 * Its rules come from the vendors' documentation and their clients' types, not from their servers.
 */
import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { chat } from "./chat.ts";
import { messages } from "./messages.ts";
import { errorBody } from "./openai.ts";
import { type Part, setBlocksApart } from "./prompt.ts";
import { play, type Reply, sendJson } from "./reply.ts";
import { responses } from "./responses.ts";
import { Refusal, refuseUnless, type Vendor } from "./vendor.ts";

export { assertExtends, blocksIn, isBlock, type Part } from "./prompt.ts";
export type { Reply };

/** A request as the mock received it. */
export interface ModelRequest {
  /** Absent for any other endpoint, which gets a 404. */
  api?: Vendor["api"];
  path: string;
  headers: IncomingHttpHeaders;
  raw: string;
  // biome-ignore lint/suspicious/noExplicitAny: tests reach into three wire formats.
  body?: any;
  /** All that the model reads, server-held history included. Empty if the request was invalid. */
  prompt: Part[];
  /** Why the vendor would refuse this request. Scripted errors do not count. */
  refused?: string;
  /** Resolves when the reply has ended or the client has hung up. */
  closed: Promise<unknown>;
}

function parseJson(raw: string): unknown {
  try {
    return JSON.parse(raw, (_, value) => {
      if (typeof value === "string" && !value.isWellFormed()) throw new Error("lone surrogate");
      return value;
    });
  } catch (error) {
    throw new Refusal(`The request body is not valid JSON: ${error}`);
  }
}

/**
 * Starts the mock. `url` has no path: Anthropic's own client takes it as it is, the others take `${url}/v1`.
 * With `plainChat`, chat completions take only strings and one system message, as some compatible servers do.
 */
export async function startModels({ plainChat = false } = {}) {
  const vendors = [chat(plainChat), responses(), messages()];
  const requests: ModelRequest[] = [];
  const replies: Reply[] = [];
  let serial = 0;

  async function serve(incoming: IncomingMessage, response: ServerResponse) {
    const { url: path = "", headers, method } = incoming;
    const closed = new Promise((resolve) => response.once("close", resolve));
    const raw = await text(incoming).catch(() => undefined);
    if (raw === undefined) return;
    const vendor = vendors.find((one) => method === "POST" && path.split("?")[0]?.endsWith(one.path));
    const request: ModelRequest = { api: vendor?.api, path, headers, raw, prompt: [], closed };
    requests.push(request);
    try {
      refuseUnless(vendor, `Unknown endpoint: ${method} ${path}`, 404);
      request.body = parseJson(raw);
      const accepted = vendor.accept(request.body, headers);
      request.prompt = accepted.prompt.flatMap(setBlocksApart);
      await play(
        replies.shift() ?? {},
        { vendor, accepted, streamed: request.body.stream, serial: ++serial },
        response,
      );
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (request.prompt.length === 0) request.refused = error.message;
      sendJson(response, error.status, (vendor?.errorBody ?? errorBody)(error));
    }
  }

  const server = createServer(serve).listen(0, "127.0.0.1");
  await once(server, "listening");

  async function close() {
    server.closeAllConnections();
    await new Promise((resolve) => server.close(resolve));
  }

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    /** Queues replies, one per accepted request. A string is a text reply; with none queued, the model says "OK." */
    script(...next: (Reply | string)[]) {
      replies.push(...next.map((reply) => (typeof reply === "string" ? { text: reply } : reply)));
    },
    close,
    [Symbol.asyncDispose]: close,
  };
}

export type Models = Awaited<ReturnType<typeof startModels>>;
