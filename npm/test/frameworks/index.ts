// The packages that `npm ci` installs in this folder, for `npm/test/full/frameworks.test.ts`.
import "./quiet.ts";

export { ChatAnthropic } from "@langchain/anthropic";
export { tool as langchainTool } from "@langchain/core/tools";
export { ChatOpenAI } from "@langchain/openai";
export { Agent as MastraAgent } from "@mastra/core/agent";
export { createTool as mastraTool } from "@mastra/core/tools";
export {
  Agent,
  OpenAIChatCompletionsModel,
  OpenAIResponsesModel,
  Runner,
  tool as agentsTool,
} from "@openai/agents";
export { createOpenRouter } from "@openrouter/ai-sdk-provider";
export { OpenAI } from "openai";
export { bedrock } from "openai/providers/bedrock/aws";
export { AzureOpenAI as OldAzureOpenAI } from "openai6";
export { z } from "zod";
