import { MemoryError, messageOf } from "../error.ts";
import { isPending } from "./host.ts";

/** Tells the app of a failure that memory survived. It never throws. */
export type Report = (failure: unknown) => void;

/** With no `onError`, each kind of failure is logged once, without the message, which could quote user text. */
export function reporter(onError?: (error: MemoryError) => unknown): Report {
  const logged = new Set<string>();
  const log = ({ code, hint }: MemoryError): void => {
    if (logged.has(code)) return;
    logged.add(code);
    console.warn(`carryover: ${code}. ${hint} Pass \`onError\` to see each failure and its cause.`);
  };
  return (failure) => {
    const error = failure instanceof MemoryError ? failure : hookFailed("A wrapper", failure);
    attempt(
      () => (onError ?? log)(error),
      () => log(error),
    );
  };
}

/** Calls an app's listener, so that neither a throw nor a rejection can reach the turn. */
export function notify(name: string, report: Report, listener: () => unknown): void {
  attempt(listener, (cause) => report(hookFailed(name, cause)));
}

export function hookFailed(name: string, cause: unknown): MemoryError {
  const message = `${name} failed: ${messageOf(cause)}.`;
  return new MemoryError(
    { code: "hook_failed", message, hint: "Check the function that you passed." },
    { cause },
  );
}

function attempt(call: () => unknown, failed: (cause: unknown) => void): void {
  try {
    const outcome = call();
    if (isPending(outcome)) outcome.then(undefined, failed);
  } catch (cause) {
    failed(cause);
  }
}
