// Playwright cannot drive a stock Firefox, so this speaks the little of WebDriver BiDi that the tests need.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { eventually } from "./eventually.ts";
import { findProgram } from "./tools.ts";

/** No telemetry and no background requests. No name resolves either, so only loopback addresses can be loaded. */
const OFFLINE = {
  "app.normandy.enabled": false,
  "app.update.disabledForTesting": true,
  "browser.newtabpage.enabled": false,
  "browser.region.network.url": "",
  "browser.safebrowsing.downloads.enabled": false,
  "browser.safebrowsing.malware.enabled": false,
  "browser.safebrowsing.phishing.enabled": false,
  "browser.search.update": false,
  "browser.startup.page": 0,
  "datareporting.healthreport.uploadEnabled": false,
  "datareporting.policy.dataSubmissionEnabled": false,
  "datareporting.usage.uploadEnabled": false,
  "dom.push.connection.enabled": false,
  "extensions.getAddons.cache.enabled": false,
  "extensions.systemAddon.update.enabled": false,
  "extensions.update.enabled": false,
  "media.gmp-manager.updateEnabled": false,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
  "network.dns.disabled": true,
  "network.proxy.type": 0,
  "network.trr.mode": 5,
  "services.settings.server": "data:,#remote-settings-dummy/v1",
  "telemetry.fog.test.localhost_port": -1,
  "toolkit.telemetry.enabled": false,
  "toolkit.telemetry.server": "",
  "toolkit.telemetry.unified": false,
};

/** Launches the system's Firefox, or the one that FIREFOX names, on a profile in `folder`. End it with `await using`. */
export async function launchFirefox(folder: string, preferences = {}) {
  const lines = Object.entries({ ...OFFLINE, ...preferences }).map(
    ([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});\n`,
  );
  writeFileSync(join(folder, "user.js"), lines.join(""));
  const program = process.env.FIREFOX ?? findProgram(["firefox-esr", "firefox"]);
  const args = ["--headless", "--no-remote", "--profile", folder, "--remote-debugging-port", "0"];
  const env = {
    ...process.env,
    HOME: folder,
    MOZ_CRASHREPORTER_DISABLE: "1",
    MOZ_DISABLE_NONLOCAL_CONNECTIONS: "1",
  };
  const firefox = spawn(program, args, { env, stdio: ["ignore", "ignore", "pipe"] });
  const exited = once(firefox, "exit");
  let printed = "";
  firefox.stderr.on("data", (text) => (printed += text));

  try {
    const url = await eventually(() => /ws:\/\/\S+/.exec(printed)?.[0] ?? Promise.reject(new Error(printed)));
    const { send, problems } = await connect(`${url}/session`);
    await send("session.new", { capabilities: {} });
    await send("session.subscribe", { events: ["log.entryAdded"] });
    const { context } = await send("browsingContext.create", { type: "tab" });
    return {
      /** The errors and warnings that pages have logged. */
      problems,
      goto: (url: string) => send("browsingContext.navigate", { context, url, wait: "complete" }),
      /** Runs a function in the page. Its argument and its result cross as JSON. */
      async evaluate(run: (argument) => unknown, argument?: unknown) {
        const expression = `(async () => JSON.stringify(await (${run})(${JSON.stringify(argument)}) ?? null))()`;
        const outcome = await send("script.evaluate", {
          expression,
          target: { context },
          awaitPromise: true,
        });
        if (outcome.type === "exception") throw new Error(outcome.exceptionDetails.text);
        return JSON.parse(outcome.result.value);
      },
      async [Symbol.asyncDispose]() {
        await send("browser.close", {}).catch(() => firefox.kill());
        await exited;
      },
    };
  } catch (error) {
    firefox.kill();
    throw error;
  }
}

async function connect(url: string) {
  const socket = new WebSocket(url);
  await once(socket, "open");
  const calls = [];
  const problems: string[] = [];
  socket.onmessage = ({ data }) => {
    const { type, id, result, message, params } = JSON.parse(data);
    if (type === "success") calls[id].resolve(result);
    else if (type === "error") calls[id].reject(new Error(message));
    else if (/error|warn/.test(params.level)) problems.push(params.text);
  };
  socket.onclose = () => {
    for (const { reject } of calls) reject(new Error("Firefox has gone."));
  };
  function send(method: string, params: object) {
    const id = calls.push(Promise.withResolvers()) - 1;
    socket.send(JSON.stringify({ id, method, params }));
    return calls[id].promise;
  }
  return { send, problems };
}
