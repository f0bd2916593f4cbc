import { storelessDriver } from "../driver/driver.ts";
import { STREAM_ENDS, VENDOR_PATHS, type VendorCall, type VendorRepair } from "../generated/types.ts";
import { tap } from "./tap.ts";
import type { Turns } from "./turns.ts";

/** Sends a client's request. With memory in it, if it calls a model; exactly as it is, if not. */
export async function intercept<Access, Init extends RequestInit>(
  turns: Turns<Access>,
  url: string,
  init: Init,
  send: (init: Init) => Promise<Response>,
): Promise<Response> {
  const [path = ""] = url.split("?");
  const callsModel = init.method?.toUpperCase() === "POST" && VENDOR_PATHS.some((end) => path.endsWith(end));
  if (!callsModel || typeof init.body !== "string") return send(init);

  const call = { url, body: init.body };
  const { opened, close } = await turns.open({
    overrides: undefined,
    identify: (driver) => driver.run("identifyVendorCall", call),
    open: (driver, opening) => driver.run("openVendorCall", { ...opening, call }),
  });

  let repair: VendorRepair | null = null;
  try {
    let response = await send(opened?.body ? withBody(init, opened.body) : init);
    if (response.status === 400) repair = await repairFor({ url, body: opened?.body ?? call.body }, response);
    if (repair) {
      await response.body?.cancel();
      response = await send(withBody(init, repair.body));
    }
    if (response.ok && response.body instanceof ReadableStream) {
      return overheard(response, response.body, (vendor) => close({ vendor }, repair?.until));
    }
    close(undefined, repair?.until);
    return response;
  } catch (error) {
    close(undefined, repair?.until);
    throw error;
  }
}

function withBody<Init extends RequestInit>(init: Init, body: string): Init {
  const headers = new Headers(init.headers);
  headers.delete("content-length");
  return { ...init, headers, body };
}

/** If this fails too, the caller gets the vendor's own error. */
async function repairFor(call: VendorCall, refusal: Response): Promise<VendorRepair | null> {
  try {
    await storelessDriver().ready();
    return await storelessDriver().run("repairVendorCall", { call, error: await refusal.clone().text() });
  } catch {
    return null;
  }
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
