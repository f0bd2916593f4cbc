// The search libraries that the benchmarks run beside Carryover.
import { Index } from "flexsearch";
import MiniSearch from "minisearch";
import { stemmer } from "stemmer";

const STOP_WORDS = new Set(
  `a about above after again against all am an and any are as at be because been before being below between both but
  by can could d did do does doing don down during each few for from further had has have having he her here hers
  herself him himself his how i if in into is it its itself just ll m me more most my myself no nor not now of off on
  once only or other our ours ourselves out over own re s same she should so some such t than that the their theirs
  them themselves then there these they this those through to too under until up ve very was we were what when where
  which while who whom why will with would you your yours yourself yourselves`.split(/\s+/),
);

/** A word's Porter stem, or null for a stop word. */
export function termOf(word: string): string | null {
  const lower = word.toLowerCase();
  return STOP_WORDS.has(lower) ? null : stemmer(lower);
}

/** Gives the places of the texts that match, best first. */
export type Search = (query: string) => number[];

export function miniSearch(texts: string[], settings: "default" | "stems"): Search {
  const index = new MiniSearch({ fields: ["text"], ...(settings === "stems" && { processTerm: termOf }) });
  index.addAll(texts.map((text, id) => ({ id, text })));
  return (query) => index.search(query).map(({ id }) => id);
}

export function flexSearch(texts: string[]): Search {
  const index = new Index();
  for (const [id, text] of texts.entries()) index.add(id, text);
  // Without `suggest`, a text must have every word of the query, and a question finds nothing.
  return (query) => index.search(query, { suggest: true, limit: 100 }) as number[];
}
