import type { UserChat } from "./user-chat.ts";

export interface Env {
  USERS: DurableObjectNamespace<UserChat>;
  /** Signs the users' tokens. At least 32 characters. */
  AUTH_SECRET: string;
  OPENAI_API_KEY: string;
  OPENAI_BASE_URL?: string;
}
