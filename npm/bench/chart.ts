// Draws the latest results as docs/benchmarks.svg.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { figure, OUTPUT, PANELS, type Panel, stop } from "./report.ts";

const [WIDTH, HEIGHT, MARGIN] = [410, 226, 20];
const [ROW, LONGEST_BAR] = [41, 320];

/** It has a background of its own, since the page's theme need not be the system's. */
const STYLE = `
  svg { --paper: #fff; --ink: #1f2328; --faint: #59636e; --ours: #0969da; --peer: #afb8c1 }
  @media (prefers-color-scheme: dark) {
    svg { --paper: #0d1117; --ink: #f0f6fc; --faint: #9198a1; --ours: #4493f8; --peer: #4d5561 }
  }
  text { font: 13px system-ui, sans-serif; fill: var(--ink) }
  .title { font-size: 16px; font-weight: 600 }
  .note { fill: var(--faint) }
  .paper { fill: var(--paper) } .ours { fill: var(--ours) } .peer { fill: var(--peer) }`;

function draw({ title, note, bars }: Panel, place: number): string {
  const largest = Math.max(...bars.map(({ value }) => value));
  const rows = bars.map(({ name, value }, row) => {
    const [top, width] = [62 + row * ROW, Math.max(2, Math.round((LONGEST_BAR * value) / largest))];
    const kind = name.startsWith("Carryover") ? "ours" : "peer";
    return `<text y="${top}">${name}</text><rect class="${kind}" y="${top + 6}" width="${width}" height="14" rx="2"/>
  <text x="${width + 6}" y="${top + 18}">${figure(value)}</text>`;
  });
  return `<g transform="translate(${MARGIN + (place % 2) * WIDTH} ${MARGIN + (place >> 1) * HEIGHT})">
  <text class="title" y="14">${title}</text><text class="note" y="34">${note}</text>
  ${rows.join("\n  ")}
</g>`;
}

const paths = PANELS.map((name) => join(OUTPUT, `${name}.json`)).filter(existsSync);
if (paths.length === 0) stop("There are no results to draw. Run `make bench` first.");
const panels: Panel[] = paths.map((path) => JSON.parse(readFileSync(path, "utf8")));
const [width, height] = [2 * WIDTH, Math.ceil(panels.length / 2) * HEIGHT + MARGIN];
writeFileSync(
  join(import.meta.dirname, "../../docs/benchmarks.svg"),
  `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}" width="${width}" role="img">
<title>Carryover beside other search libraries</title>
<style>${STYLE}
</style>
<rect class="paper" width="${width}" height="${height}" rx="8"/>
${panels.map(draw).join("\n")}
</svg>
`,
);
console.log("Wrote docs/benchmarks.svg.");
