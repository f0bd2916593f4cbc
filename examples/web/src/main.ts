import type { ModelMessage } from "ai";
import { type Context, createMemory, type MemoryError } from "carryover";
import { FakeBackend, type Health, SLOW_MS, TIMEOUT_MS } from "./backend.ts";
import { seed } from "./sample.ts";
import { TOUR } from "./tour.ts";
import { runTurn } from "./turn.ts";
import * as budget from "./views/budget.ts";
import * as chat from "./views/chat.ts";
import { byId, choose, download, onChoice } from "./views/dom.ts";
import * as list from "./views/memories.ts";
import { showPrompt } from "./views/prompt.ts";
import { showSteps } from "./views/steps.ts";
import * as trace from "./views/trace.ts";

const NOTICES: Record<Health, string> = {
  healthy: "",
  slow: `The backend now takes ${SLOW_MS / 1000} s. A turn waits ${TIMEOUT_MS / 1000} s at most.`,
  failing: "The backend now answers 503. The chat carries on.",
  garbled: "The backend now sends broken JSON. The chat carries on.",
};

let scope = { userId: "ada" };
let history: ModelMessage[] = [];
/** The latest turn's block, and its failure if it had one. */
let latest: { context?: Context; failure?: MemoryError } = {};

const backend = new FakeBackend((span) => {
  trace.showSpan(span);
  if (span.name === "write") void refresh();
});

/** What the app uses. All that it knows comes through the backend's `fetch`. */
const memory = createMemory({
  backend: { kind: "carryover", baseUrl: "https://memory.invalid", apiKey: "demo" },
  fetch: backend.fetch,
  timeoutMs: TIMEOUT_MS,
  onError(error) {
    latest.failure = error;
    trace.showError(error);
  },
});

/** A second instance on the backend's IndexedDB, so that the list shows what is stored even in an outage. */
const database = createMemory();

let queue = Promise.resolve();
/** Actions take turns, so that a reply never lands in another user's chat. */
function act(action: () => Promise<void>): void {
  queue = queue
    .then(() => list.showRefusal(""))
    .then(action)
    .catch((error) => list.showRefusal(error.message));
}

async function refresh(): Promise<void> {
  const asked = scope;
  const { memories, directives } = await database.export({ scope: asked });
  if (asked !== scope) return;
  list.showMemories(memories, directives, latest.context, { revise, forget });
  budget.showFit(memories, latest.context);
}

async function newChat(): Promise<void> {
  await seed(database, scope.userId);
  history = [];
  latest = {};
  chat.clear(scope.userId);
  showPrompt([]);
  await refresh();
}

async function answer(isRerun: boolean): Promise<void> {
  const reply = chat.startReply(isRerun);
  latest = {};
  const turn = { scope, messages: history, tokenBudget: budget.value(), isRerun };
  const added = await runTurn(memory, turn, {
    ...reply,
    onContext(context) {
      latest.context = context;
      void refresh();
    },
    onPrompt(prompt) {
      showPrompt(prompt);
      reply.showOutcome(latest.context, latest.failure);
    },
  });
  history = [...history, ...added];
  await refresh();
}

function send(text: string): void {
  act(async () => {
    history = [...history, { role: "user", content: text }];
    chat.showSaid(text);
    await answer(false);
  });
}

function revise(memoryId: string, text: string): void {
  const request = { scope, memoryId, text, reason: "Edited in the demo" };
  act(() => memory.revise(request).then(refresh));
}

function forget(memoryId: string): void {
  const request = { scope, memoryId };
  act(() => memory.forget(request).then(refresh));
}

chat.onSend(send);

showSteps(TOUR, ({ text, inNewChat, health = "healthy" }) => {
  act(async () => {
    choose("health", health);
    if (inNewChat) await newChat();
  });
  send(text);
});

budget.onChange((chosen) =>
  act(async () => {
    if (history.length === 0 || chosen !== budget.value()) return;
    history = history.slice(0, history.findLastIndex(({ role }) => role === "user") + 1);
    await answer(true);
  }),
);

onChoice<Health>("health", (health) => {
  backend.health = health;
  byId("notice").textContent = NOTICES[health];
});

onChoice("user", (userId) =>
  act(async () => {
    scope = { userId };
    await newChat();
  }),
);

byId("new-chat").onclick = () => act(newChat);
byId("reset").onclick = () => act(() => database.forgetAll({ scope }).then(newChat));
byId("export").onclick = () =>
  act(async () => download(`${scope.userId}-memories.json`, await memory.export({ scope })));

// Another tab may have written meanwhile.
addEventListener("focus", () => void refresh());
act(newChat);
