import { execFileSync } from "node:child_process";
import { join } from "node:path";

export function percentile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.floor(share * (values.length - 1))];
}

export const median = (values: number[]) => percentile(values, 0.5);

/**
 * The milliseconds of `rounds * calls` calls of each contender, which gets the number of the call. They take turns,
 * so that all meet the same noise. One more round comes first, untimed, to let the compilers settle.
 */
export async function race<Name extends string>(
  contenders: Record<Name, (call: number) => unknown>,
  rounds: number,
  calls = 1,
): Promise<Record<Name, number[]>> {
  const times = {} as Record<Name, number[]>;
  for (let round = 0; round <= rounds; round++) {
    for (const name in contenders) {
      times[name] ??= [];
      for (let call = round * calls; call < (round + 1) * calls; call++) {
        const start = performance.now();
        await contenders[name](call);
        if (round > 0) times[name].push(performance.now() - start);
      }
    }
  }
  return times;
}

/** Runs a script of this folder in a new process, and gives the JSON that it prints. */
export function inNewProcess(script: string, ...args: string[]) {
  const command = [...process.execArgv, "--expose-gc", join(import.meta.dirname, script), ...args];
  return JSON.parse(execFileSync(process.execPath, command, { encoding: "utf8" }));
}
