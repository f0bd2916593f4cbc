// Prints results as markdown, and keeps the headline ones for the chart.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** Where the benchmarks keep what outlasts a run. */
export const OUTPUT = join(import.meta.dirname, "../../target/bench");

export function printTable(header: string[], rows: string[][]): void {
  const lines = [header, header.map((_, column) => (column === 0 ? "---" : "--:")), ...rows];
  console.log(`${lines.map((cells) => `| ${cells.join(" | ")} |`).join("\n")}\n`);
}

/** Three significant digits, or a whole number. */
export function figure(value: number): string {
  return value >= 100 ? Math.round(value).toLocaleString("en") : value.toPrecision(value < 0.1 ? 2 : 3);
}

/** One panel of the chart. */
export interface Panel {
  title: string;
  note: string;
  bars: { name: string; value: number }[];
}

export const PANELS = ["locomo", "prefeval", "warm", "first"] as const;

export function savePanel(name: (typeof PANELS)[number], panel: Panel): void {
  mkdirSync(OUTPUT, { recursive: true });
  writeFileSync(join(OUTPUT, `${name}.json`), JSON.stringify(panel));
}

/** Ends the run for a mistake in how it was started, which needs no stack trace. */
export function stop(message: string): never {
  console.error(message);
  process.exit(2);
}
