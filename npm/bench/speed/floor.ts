// Bare BM25 over typed arrays: what data layout alone buys in JavaScript, with no store, context or packing.
import { type Search, termOf } from "../peers.ts";

const [K1, B, HITS] = [0.9, 0.4, 10];

export function typedArraySearch(texts: string[]): Search {
  const terms = new Map<string, string | null>();
  function termsOf(text: string): string[] {
    const found = [];
    for (const word of text.match(/[\p{L}\p{N}]+/gu) ?? []) {
      if (!terms.has(word)) terms.set(word, termOf(word));
      const term = terms.get(word);
      if (term) found.push(term);
    }
    return found;
  }

  // Each list alternates a text's place and the term's count in it.
  const lists = new Map<string, number[]>();
  const lengths = Float32Array.from(texts, (text, doc) => {
    const found = termsOf(text);
    for (const term of found) {
      const list = lists.get(term);
      if (!list) lists.set(term, [doc, 1]);
      else if (list[list.length - 2] === doc) list[list.length - 1]++;
      else list.push(doc, 1);
    }
    return found.length;
  });
  const postings = new Map([...lists].map(([term, list]) => [term, Uint32Array.from(list)]));
  lists.clear();
  const meanLength = lengths.reduce((sum, length) => sum + length) / texts.length;
  const norms = lengths.map((length) => K1 * (1 - B + (B * length) / meanLength));
  const [scores, touched] = [new Float32Array(texts.length), new Uint32Array(texts.length)];

  return (query) => {
    let count = 0;
    for (const term of termsOf(query)) {
      const list = postings.get(term) ?? new Uint32Array();
      const rarity = Math.log(1 + (texts.length - list.length / 2 + 0.5) / (list.length / 2 + 0.5));
      for (let at = 0; at < list.length; at += 2) {
        const doc = list[at];
        if (scores[doc] === 0) touched[count++] = doc;
        scores[doc] += (rarity * list[at + 1] * (K1 + 1)) / (list[at + 1] + norms[doc]);
      }
    }
    const best: number[] = [];
    for (let at = 0; at < count; at++) keepBest(best, touched[at], scores);
    for (let at = 0; at < count; at++) scores[touched[at]] = 0;
    return best;
  };
}

/** Adds `doc` to the ten `best`, which are in order, if it belongs there. */
export function keepBest(best: number[], doc: number, scores: Float32Array): void {
  let place = best.length;
  while (place > 0 && scores[best[place - 1]] < scores[doc]) place--;
  if (place === HITS) return;
  best.splice(place, 0, doc);
  if (best.length > HITS) best.pop();
}
