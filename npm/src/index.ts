export type { LanguageModel, LlmFunction } from "./driver/llm.ts";
export { MemoryError } from "./error.ts";
export type * from "./generated/types.ts";
export type { ImportOptions, ImportProgress } from "./import.ts";
export { createMemory, type Memory } from "./memory.ts";
export type { MemoryOptions, WritePolicy } from "./options.ts";
export type { Store } from "./store.ts";
export { inMemoryStore } from "./stores/memory.ts";
export {
  type DirectiveOptions,
  directiveContextForToolCall,
  renderDirectivesPrompt,
} from "./tools/advisor.ts";
export type { PerCall, ToolCallOptions, ToolOptions } from "./tools/binding.ts";
export { withDirectiveRecall } from "./tools/directive-recall.ts";
export { type MemoryToolOptions, type MemoryTools, memoryTools } from "./tools/memory-tools.ts";
export { withAnthropic, withMemory, withOpenAI } from "./wrappers/clients.ts";
export { type MemoryFetchOptions, memoryFetch } from "./wrappers/fetch.ts";
export { type MemoryMiddleware, memoryMiddleware } from "./wrappers/middleware.ts";
export type { CallOptions, WrapperOptions } from "./wrappers/options.ts";
export { type MemoryProvider, type MemorySource, staticMemoryProvider } from "./wrappers/source.ts";
