export { MemoryError } from "./error.ts";
export type * from "./generated/types.ts";
export { createMemory, type Memory } from "./memory.ts";
export type { MemoryOptions, WritePolicy } from "./options.ts";
export type { Store } from "./store.ts";
export { inMemoryStore } from "./stores/memory.ts";
export { type MemoryMiddleware, memoryMiddleware } from "./wrappers/middleware.ts";
export { type MemoryProvider, type MemorySource, staticMemoryProvider } from "./wrappers/source.ts";
export type { CallOptions, WrapperOptions } from "./wrappers/turns.ts";
