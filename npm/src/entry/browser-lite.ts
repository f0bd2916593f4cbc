import init from "../generated/core.js";
import { setPlatform } from "../platform.ts";
import { indexedDbStore } from "../stores/indexeddb.ts";

setPlatform({
  start: () => init({ module_or_path: new URL("../generated/core.wasm", import.meta.url) }),
  defaultStore: indexedDbStore,
  defer(callback) {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      port1.close();
      callback();
    };
    port2.postMessage(null);
  },
});

export * from "../lite.ts";
