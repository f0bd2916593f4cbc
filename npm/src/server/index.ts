export type { CorsOptions } from "./cors.ts";
export { createHandler, type Grant, type Handler, type HandlerOptions } from "./handler.ts";
export { toNodeListener } from "./node.ts";
