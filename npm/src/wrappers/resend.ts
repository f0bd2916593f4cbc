import { storelessDriver } from "../driver/driver.ts";
import { MemoryError } from "../error.ts";
import { type Position, REFUSALS } from "../generated/types.ts";
import type { Awaitable } from "../store.ts";
import type { OpenCall } from "./turns.ts";

/** One model call, in the terms of the wrapper that makes it. */
interface Sending<Request, Outcome> {
  own: Request;
  /** Absent if memory changed nothing. */
  edited: Request | undefined;
  send(request: Request): Promise<Outcome>;
  /** The vendor's words, if it found fault with the request itself. */
  refusalIn(outcome: Outcome): Awaitable<string | undefined>;
  /** The request without its signed thinking, if that is what was refused. */
  repair(request: Request, refusal: string): Promise<{ request: Request; until: Position } | null>;
}

export function isRefusal(status: unknown): boolean {
  return typeof status === "number" && REFUSALS.includes(status);
}

/** Sends the edited request, and the caller's own if the vendor refuses that. If it rejects, the call is closed. */
export async function sendOrResend<Request, Outcome>(
  call: OpenCall<unknown>,
  sending: Sending<Request, Outcome>,
): Promise<Outcome> {
  try {
    const first = await sendOrRepair(call, sending, sending.edited ?? sending.own);
    if (first.refusal === undefined || sending.edited === undefined) return first.outcome;
    call.isUnedited = true;
    delete call.repaired;
    const second = await sendOrRepair(call, sending, sending.own);
    if (second.refusal === undefined) call.report(editRefused(first.refusal));
    return second.outcome;
  } catch (error) {
    call.close();
    throw error;
  }
}

async function sendOrRepair<Request, Outcome>(
  call: OpenCall<unknown>,
  { send, refusalIn, repair }: Sending<Request, Outcome>,
  request: Request,
): Promise<{ outcome: Outcome; refusal: string | undefined }> {
  const attempt = async (sent: Request) => {
    const outcome = await send(sent);
    return { outcome, refusal: await refusalIn(outcome) };
  };
  const first = await attempt(request);
  const { refusal } = first;
  if (refusal === undefined) return first;
  const repairing = storelessDriver()
    .ready()
    .then(() => repair(request, refusal));
  // If this fails too, the vendor's own error stands.
  const repaired = await repairing.catch(() => null);
  if (!repaired) return first;
  call.repaired = repaired.until;
  return attempt(repaired.request);
}

/** The vendor's words may quote the prompt, so they are only the cause. */
function editRefused(refusal: string): MemoryError {
  const message = "The model's server refused a request with memory in it, so it was sent again without.";
  const hint =
    "This error's `cause` has the server's reason. Try another `placement` or a lower `tokenBudget`.";
  return new MemoryError({ code: "unsupported", message, hint }, { cause: refusal });
}
