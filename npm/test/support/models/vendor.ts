import type { IncomingHttpHeaders } from "node:http";
import { z } from "zod";
import type { Part } from "./prompt.ts";

/** What the model says, whatever the wire format. */
export interface Answer {
  chunks: string[];
  toolCalls: { id: string; name: string; input: unknown }[];
  thinking: string | false;
  /** Unique within one server. */
  serial: number;
}

/** One server-sent event. `spoken` marks those that carry a chunk of text or of tool input. */
export interface ServerEvent {
  name?: string;
  data: unknown;
  spoken?: boolean;
}

/** A request that a vendor has accepted. */
export interface Accepted {
  prompt: Part[];
  /** The answer in both its forms. `keep` stores what a later request may continue from. */
  render(answer: Answer): { json: unknown; events: ServerEvent[]; keep?(): void };
}

/** One model endpoint. */
export interface Vendor {
  api: "chat" | "responses" | "messages";
  path: string;
  /** Throws a `Refusal` where the real endpoint answers 4xx. */
  accept(body: unknown, headers: IncomingHttpHeaders): Accepted;
  errorBody(refusal: Refusal): unknown;
  /** How the vendor reports a failure after the stream has begun. */
  errorEvent: ServerEvent;
}

/** An HTTP error, before it is put in a vendor's format. */
export class Refusal extends Error {
  readonly status: number;
  readonly code: string | undefined;

  constructor(message: string, status = 400, code?: string) {
    super(message);
    this.status = status;
    this.code = code;
  }
}

export function refuseUnless(
  condition: unknown,
  message: string,
  status?: number,
  code?: string,
): asserts condition {
  if (!condition) throw new Refusal(message, status, code);
}

/** The body, if it has the schema's shape. */
export function parse<T>(schema: z.ZodType<T>, body: unknown): T {
  const result = schema.safeParse(body);
  if (result.success) return result.data;
  throw new Refusal(
    result.error.issues.map(({ path, message }) => `${path.join(".")}: ${message}`).join("; "),
  );
}

/** Schema entries for the fields that a vendor knows and the mock does not look into. */
export function unchecked(names: string) {
  return Object.fromEntries(names.split(/\s+/).map((name) => [name, z.unknown().optional()]));
}
