// Turns the frameworks' telemetry, tracing and catalogue updates off. It must run before they load.
Object.assign(process.env, {
  AWS_EC2_METADATA_DISABLED: "true",
  DO_NOT_TRACK: "1",
  LANGCHAIN_TRACING: "false",
  LANGCHAIN_TRACING_V2: "false",
  LANGSMITH_TRACING: "false",
  LANGSMITH_TRACING_V2: "false",
  MASTRA_AUTO_REFRESH_PROVIDERS: "false",
  MASTRA_OFFLINE: "true",
  MASTRA_TELEMETRY_DISABLED: "1",
  OPENAI_AGENTS_DISABLE_TRACING: "1",
});
