import { platform } from "../platform.ts";

/** Zero only lets other work run. Long operations ask for that often, and a timer would take 1 to 4 ms each time. */
export function sleep(ms: number): Promise<null> {
  return new Promise((resolve) => {
    const wake = () => resolve(null);
    if (ms === 0 && platform.defer) platform.defer(wake);
    else setTimeout(wake, ms);
  });
}
