// Wraps the word table in a wasm module with no code. That is the one kind of binary file that every edge host imports.
import { readFileSync } from "node:fs";

const HEADER = Buffer.from("\0asm\x01\0\0\0");
const CUSTOM_SECTION = Buffer.of(0);

const leb128 = (value: number): number[] =>
  value < 128 ? [value] : [(value & 127) | 128, ...leb128(value >>> 7)];
const withLength = (bytes: Buffer) => Buffer.concat([Buffer.from(leb128(bytes.length)), bytes]);

const section = Buffer.concat([withLength(Buffer.from("table")), readFileSync(0)]);
process.stdout.write(Buffer.concat([HEADER, CUSTOM_SECTION, withLength(section)]));
