import { createMemory, type Memory } from "carryover";

let memory: Memory | undefined;

/** Made on first use, since `next build` imports each route where the server's settings may be absent. */
export function getMemory(): Memory {
  const { CARRYOVER_URL: baseUrl, CARRYOVER_TOKEN: apiKey } = process.env;
  memory ??= createMemory(baseUrl ? { backend: { kind: "carryover", baseUrl, apiKey } } : {});
  return memory;
}
