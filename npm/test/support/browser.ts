import { findProgram, tool } from "./tools.ts";

const options = () => ({
  executablePath: process.env.CHROMIUM ?? findProgram(["chromium", "chromium-browser", "google-chrome"]),
  args: [
    "--disable-gpu",
    "--disable-quic",
    // Only loopback resolves, so neither a page nor the browser itself can load anything from outside.
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
  ],
});

/** Launches the system's Chromium, or the one that CHROMIUM names, as a Playwright browser. End it with `close()`. */
export function launchChromium() {
  return tool("playwright-core").chromium.launch(options());
}

/** The same as a context on a profile in `folder`, whose storage is on disk and whose settings apply. */
export function launchChromiumProfile(folder: string) {
  return tool("playwright-core").chromium.launchPersistentContext(folder, options());
}
