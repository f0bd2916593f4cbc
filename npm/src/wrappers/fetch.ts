import { storelessDriver } from "../driver/driver.ts";
import { type Scope, STREAM_ENDS } from "../generated/types.ts";
import { type CallOptions, checkWrapperOptions, type WrapperOptions } from "./options.ts";
import { type Fetch, readModelRequest } from "./request.ts";
import { isRefusal, sendOrResend } from "./resend.ts";
import type { MemorySource } from "./source.ts";
import { isStacked, whileSending } from "./stack.ts";
import { tap } from "./tap.ts";
import { Turns } from "./turns.ts";

declare global {
  interface RequestInit {
    /** This call's options, for `memoryFetch` and the client wrappers. They are never sent. */
    carryover?: CallOptions<unknown>;
  }
}

export interface MemoryFetchOptions<Access = Scope> extends WrapperOptions<Access> {
  /** Sends the requests. Default: the global `fetch`. */
  fetch?: Fetch;
}

/** A `fetch` that adds memory to OpenAI- and Anthropic-shaped requests, and passes any other on as it is. */
export function memoryFetch<Access = Scope>(
  source: MemorySource<Access> | null | undefined,
  options: MemoryFetchOptions<Access> = {},
): Fetch {
  checkWrapperOptions("memoryFetch", options, { fetch: "function" });
  return fetchWith(new Turns(source, options), options.fetch ?? fetch);
}

/** `next`, with these turns' memory in its calls of a model. */
export function fetchWith<Access>(turns: Turns<Access>, next: Fetch): Fetch {
  return async (input, given) => {
    const { carryover, ...rest } = given ?? {};
    const init = carryover === undefined ? given : rest;
    const request = turns.hasSource ? await readModelRequest(input, init) : undefined;
    if (!request) return next(input, init);
    if ("obstacle" in request) {
      turns.report(request.obstacle);
      return next(input, request.init);
    }

    const { url, body } = request;
    const turn = await turns.open({
      overrides: carryover as CallOptions<Access> | undefined,
      identify: (driver, opening) => driver.run("identifyVendorCall", { ...opening, call: { url, body } }),
      open: (driver, opening) =>
        driver.run("openVendorCall", { ...opening, call: { url, body }, isStacked: isStacked(body) }),
    });
    const response = await sendOrResend(turn, {
      own: body,
      edited: turn.opened?.body,
      send: (sent) =>
        sent === body
          ? next(input, request.init)
          : whileSending(sent, () => next(input, request.initWith(sent))),
      refusalIn: (reply) => (isRefusal(reply.status) ? reply.clone().text() : undefined),
      async repair(sent, error) {
        const repair = await storelessDriver().run("repairVendorCall", { call: { url, body: sent }, error });
        return repair && { request: repair.body, until: repair.until };
      },
    });
    if (response.ok && response.body instanceof ReadableStream) {
      return overheard(response, response.body, (vendor) => turn.close({ vendor }));
    }
    turn.close();
    return response;
  };
}

/** The same response, whose text `heard` gets as soon as the caller has read its end or has given up. */
function overheard(
  response: Response,
  body: ReadableStream<Uint8Array>,
  heard: (text: string) => void,
): Response {
  const decoder = new TextDecoder();
  const chunks: string[] = [];
  let tail = "";
  let ending = false;
  const see = (bytes: Uint8Array): void => {
    const chunk = decoder.decode(bytes, { stream: true });
    chunks.push(chunk);
    tail = tail.slice(-40) + chunk;
    ending ||= STREAM_ENDS.some((end) => tail.includes(end));
    if (ending && /\n\r?\n$/.test(tail)) heard(chunks.join(""));
  };
  const copy = new Response(
    tap(body, see, () => heard(chunks.join(""))),
    response,
  );
  return Object.defineProperties(copy, {
    url: { value: response.url },
    redirected: { value: response.redirected },
  });
}
