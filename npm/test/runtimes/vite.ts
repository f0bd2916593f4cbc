import { tool } from "../support/tools.ts";

/** Makes a production build of a project, and serves it on loopback. */
export async function serveBuilt(root: string): Promise<{ url: string; close(): Promise<void> }> {
  const { build, preview } = tool("vite");
  await build({ root, logLevel: "warn" });
  const server = await preview({ root, preview: { host: "127.0.0.1", port: 0 } });
  return { url: server.resolvedUrls.local[0], close: () => server.close() };
}
