import { DurableObject } from "cloudflare:workers";
import { createOpenAI } from "@ai-sdk/openai";
import { createTextStreamResponse, type ModelMessage, streamText, wrapLanguageModel } from "ai";
import { createMemory, memoryMiddleware } from "carryover";
import { durableObjectStore } from "carryover/cloudflare";
import type { Env } from "./env.ts";

/** One user's chat, next to that user's own database. */
export class UserChat extends DurableObject<Env> {
  readonly #memory = createMemory({ store: durableObjectStore(this.ctx.storage) });

  chat(userId: string, messages: ModelMessage[]): Response {
    const openai = createOpenAI({ apiKey: this.env.OPENAI_API_KEY, baseURL: this.env.OPENAI_BASE_URL });
    const model = wrapLanguageModel({
      model: openai("gpt-5-mini"),
      middleware: memoryMiddleware(this.#memory, { scope: { userId } }),
    });
    // Compression would hold the chunks back.
    const headers = { "content-encoding": "identity" };
    return createTextStreamResponse({ stream: streamText({ model, messages }).textStream, headers });
  }

  async memories(userId: string): Promise<Response> {
    return Response.json(await this.#memory.export({ scope: { userId } }));
  }

  async forgetAll(userId: string): Promise<Response> {
    return Response.json(await this.#memory.forgetAll({ scope: { userId } }));
  }
}
