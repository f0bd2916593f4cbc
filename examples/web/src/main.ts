// The state, and what each control does. The page only ever draws `chat` and its user.
import type { MemoryRecord } from "carryover";
import { Conversation, type Exchange } from "./conversation.ts";
import type { Health } from "./faults.ts";
import { actions, faults, inspector, turns } from "./memory.ts";
import { Receipts } from "./receipts.ts";
import { seed, USERS } from "./sample.ts";
import { TOUR } from "./tour.ts";
import * as budget from "./views/budget.ts";
import * as messages from "./views/chat.ts";
import { byId, choose, download, ignoreRepeats, onChoice } from "./views/dom.ts";
import { MemoryList } from "./views/memories.ts";
import { showNotice, showRefusal } from "./views/notices.ts";
import { showPrompt } from "./views/prompt.ts";
import { showSteps } from "./views/steps.ts";
import * as trace from "./views/trace.ts";
import { inPlainWords, nameOf } from "./wording.ts";

let chat: Conversation;
let list: MemoryList;
/** Why the latest try at a write failed. */
let writeFailure: unknown;
const receipts = new Receipts(draw);

let queue = Promise.resolve();
/** Turns run one at a time, in the order in which they were asked for. */
function enqueue(work: () => Promise<void>): void {
  queue = queue.then(work).catch((error) => showRefusal(inPlainWords(error)));
}

function draw(): void {
  messages.showChat(chat);
  showPrompt(chat.latest?.prompt);
  budget.showFit(chat.latest, Boolean(chat.repeatable));
  list.showPlaces(chat.latest?.placed);
  const waiting = receipts.waiting.filter(({ userId }) => userId === chat.userId);
  showNotice(faults.health, waiting.length, writeFailure);
}

async function refreshList(): Promise<void> {
  const [asking, scope] = [list, { userId: chat.userId }];
  const memories: MemoryRecord[] = [];
  for (const withdrawn of [false, true]) {
    let cursor: string | undefined;
    do {
      const page = await inspector.list({ scope, withdrawn, cursor, limit: 1000 });
      memories.push(...page.memories);
      cursor = page.cursor;
    } while (cursor);
  }
  const { directives } = await inspector.listDirectives({ scope });
  if (asking === list) list.show(memories, directives);
}

function refreshListSoon(): void {
  refreshList().catch((error) => showRefusal(inPlainWords(error)));
}

function newChat(userId = chat.userId): void {
  chat = new Conversation(userId, (command) => {
    if (command && userId === chat.userId) trace.showCommand(command);
    draw();
  });
  draw();
}

/** Replaces everything on the page that belongs to a user. */
function showUser(userId: string): void {
  const scope = { userId };
  list = new MemoryList({
    revise: (memoryId, text) =>
      actions.memory.revise({ scope, memoryId, text, reason: "Edited in the demo" }),
    withdraw: (memoryId) => actions.memory.withdraw({ scope, memoryId }),
    restore: (memoryId) => actions.memory.restore({ scope, memoryId }),
    erase: (memoryId) => actions.memory.forget({ scope, memoryId }),
  });
  showSteps(TOUR, ({ text, inNewChat, health = "healthy" }) => {
    choose("health", health);
    if (inNewChat) newChat();
    send(text);
  });
  messages.clearDraft();
  trace.clear();
  showRefusal("");
  newChat(userId);
  refreshListSoon();
  enqueue(() => seed(inspector, userId).then(refreshList));
}

function send(said: string): void {
  const [asked, exchange]: [Conversation, Exchange] = [chat, { said }];
  asked.exchanges.push(exchange);
  draw();
  messages.reveal();
  enqueue(() => {
    exchange.receipt = receipts.open(asked.userId);
    return asked.answer(exchange, budget.value());
  });
}

function reset(): void {
  const { userId } = chat;
  if (!confirm(`Erase all of ${nameOf(userId)}'s memories, and bring back the samples?`)) return;
  enqueue(async () => {
    await turns.memory.forgetAll({ scope: { userId } });
    receipts.discard(userId);
    await seed(inspector, userId);
    if (userId === chat.userId) showUser(userId);
  });
}

for (const { onSpan, onError } of [turns, actions]) {
  onError(trace.showError);
  onSpan((span) => {
    if (span.scope?.user !== chat.userId) return;
    trace.showSpan(span);
    if (!["recall", "block", "skip"].includes(span.name)) refreshListSoon();
  });
}
turns.onSpan((span) => void receipts.hear(span));
turns.onError((error) => {
  writeFailure = error;
  draw();
});

messages.onSend(send);

budget.onChange((chosen) =>
  enqueue(async () => {
    if (chat.repeatable && chosen === budget.value()) await chat.answer(chat.repeatable, chosen);
  }),
);

onChoice<Health>("health", (health) => {
  faults.health = health;
  writeFailure = undefined;
  // Carryover retries a refused write for some seconds. After that, it waits for a turn or for this.
  if (health === "healthy") void turns.memory.flush();
  showRefusal("");
  draw();
});

onChoice("user", (userId) => {
  const url = new URL(location.href);
  url.searchParams.set("user", userId);
  history.replaceState(null, "", url);
  showUser(userId);
});

byId("new-chat").onclick = () => newChat();
byId("retry").onclick = () => turns.memory.flush();
byId("reset").onclick = reset;
byId("export").onclick = () => {
  const { userId } = chat;
  actions.memory.export({ scope: { userId } }).then(
    (data) => download(`${userId}-memories.json`, data),
    (error) => showRefusal(inPlainWords(error)),
  );
};

// A write that waits lives only in this tab.
addEventListener("beforeunload", (event) => void (receipts.waiting.length > 0 && event.preventDefault()));
// Another tab may have written meanwhile.
addEventListener("focus", refreshListSoon);
ignoreRepeats();

const named = new URLSearchParams(location.search).get("user");
choose("user", USERS.find((userId) => userId === named) ?? "ada");
