import * as anthropic7 from "@ai-sdk/anthropic";
import * as openai7 from "@ai-sdk/openai";
import * as ai7 from "ai";
import * as ai5 from "ai5";
import * as anthropic5 from "ai5-anthropic";
import * as openai5 from "ai5-openai";
import * as ai6 from "ai6";
import * as anthropic6 from "ai6-anthropic";
import * as openai6 from "ai6-openai";

/** Each supported major of the AI SDK, with the providers made for it. */
export const sdks = [
  { name: "ai 5", ai: ai5, createOpenAI: openai5.createOpenAI, createAnthropic: anthropic5.createAnthropic },
  { name: "ai 6", ai: ai6, createOpenAI: openai6.createOpenAI, createAnthropic: anthropic6.createAnthropic },
  { name: "ai 7", ai: ai7, createOpenAI: openai7.createOpenAI, createAnthropic: anthropic7.createAnthropic },
];

const settings = (url: string) => ({ baseURL: `${url}/v1`, apiKey: "test-key" });

/** Every major with every API. `model(url)` is the provider's real model, pointed at the mock. */
export const targets = sdks.flatMap(({ name, ai, createOpenAI, createAnthropic }) =>
  Object.entries({
    chat: (url: string) => createOpenAI(settings(url)).chat("gpt-5-mini"),
    responses: (url: string) => createOpenAI(settings(url)).responses("gpt-5-mini"),
    messages: (url: string) => createAnthropic(settings(url))("claude-sonnet-5-5"),
  }).map(([api, model]) => ({ name: `${name}, ${api}`, ai, api, model })),
);

export const anthropicTargets = targets.filter(({ api }) => api === "messages");

/** The `providerOptions` that turn on Anthropic's signed thinking. */
export const thinking = { anthropic: { thinking: { type: "adaptive" } } };

export type Target = (typeof targets)[number];
