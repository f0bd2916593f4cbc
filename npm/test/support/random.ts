/** Like `Math.random`: each call gives a number from 0 up to 1. */
export type Random = () => number;

/** The same sequence for the same seed: a counter put through MurmurHash3's finalizer. */
export function seeded(seed: number): Random {
  let counter = seed;
  return () => {
    counter = (counter + 0x9e3779b9) | 0;
    let bits = Math.imul(counter ^ (counter >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  };
}

/** A whole number from `min` to `max`, both included. */
export function between(random: Random, min: number, max: number): number {
  return min + Math.floor(random() * (max - min + 1));
}

export function pick<T>(random: Random, items: ArrayLike<T>): T {
  return items[between(random, 0, items.length - 1)] as T;
}

/** From `min` to `max` results of `make`. */
export function several<T>(random: Random, min: number, max: number, make: () => T): T[] {
  return Array.from({ length: between(random, min, max) }, make);
}
