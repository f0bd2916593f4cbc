import assert from "node:assert/strict";
import { test } from "node:test";
import { scope, setUp } from "../governance/kit.ts";
import { FILES, fixture } from "./kit.ts";

const NOW = "2026-03-02T00:00:00.000Z";

/** These fields of each memory that a file gives. */
async function imported(t, from, fields: string[], data: unknown = fixture(FILES[from])) {
  t.mock.method(Date, "now", () => Date.parse(NOW));
  const { memory } = setUp();
  await memory.import({ scope, from, data });
  return (await memory.export({ scope })).memories.map((it) => fields.map((field) => it[field]));
}

test("ChatGPT: the user's own words on the live branch, with their dates and conversations", async (t) => {
  assert.deepEqual(await imported(t, "chatgpt", ["text", "kind", "at", "sessionId"]), [
    ["I play the cello in a quartet.", "fact", "2024-05-31T09:00:01.500Z", "chat-2"],
    ["I'm allergic to sesame.", "profile", "2024-05-01T09:00:10.500Z", "chat-1"],
    ["I live in Zürich.", "fact", "2024-05-01T09:01:00.000Z", "chat-1"],
    ["Role: Midwife", "fact", "2024-05-01T09:00:00.000Z", undefined],
  ]);
});

test("ChatGPT: with no current node the latest branch counts, and a loop of parents ends", async (t) => {
  const chat = JSON.parse(fixture("chatgpt.json"))[2];
  chat.current_node = null;
  chat.mapping.root.parent = "a3";
  const texts = (await imported(t, "chatgpt", ["text"], chat)).flat();
  assert.deepEqual([texts.includes("I live in Zürich."), texts.includes("I live in Basel.")], [true, false]);
});

test("Claude: the live branch with no attachment, in old exports and new", async (t) => {
  assert.deepEqual(await imported(t, "claude", ["text", "at", "sessionId", "utcOffset"]), [
    ["I'm training for the Porto marathon.", "2025-02-03T10:00:00.000Z", "talk-1", undefined],
    ["I have three cats.", "2025-02-03T10:04:00.000Z", "talk-1", undefined],
    ["I'm vegetarian.", "2024-06-01T08:00:05.000Z", "talk-2", undefined],
  ]);
});

test("Claude: its summary knows the user by name, and its projects stay apart", async (t) => {
  const [home, health] = [`Ada lives in Ghent${", by the canal".repeat(6)}.`, "Ada is allergic to kiwi."];
  const data = {
    conversations_memory: `**Personal context**\n\n${home} ${health}\n\n**History**\n\n*Recent months*\n\nBuilt a kiln.`,
    project_memories: {
      "0a-1111": "The draft is done.",
      "0a-2222": "The draft is done.\n\nPrefers short answers.",
    },
  };
  assert.deepEqual(await imported(t, "claude", ["subject", "text", "kind"], [data]), [
    [undefined, `Personal context: ${home}`, "fact"],
    [undefined, `Personal context: ${health}`, "profile"],
    [undefined, "History: Recent months: Built a kiln.", "fact"],
    [undefined, "Project 1111: The draft is done.", "fact"],
    [undefined, "Project 2222: The draft is done.", "fact"],
    [undefined, "Project 2222: Prefers short answers.", "fact"],
  ]);
});

test("Claude: a file of notes is about what its path names, and its marks are left out", async (t) => {
  const file = (path, description, note) => ({
    path,
    content: `---\nname: x\ndescription: ${description}\n---\n\n- [stated] ${note} [s:0123abcd]\n`,
    updated_at: "2026-01-02T03:04:05.678901+00:00",
  });
  const memory_files = [
    file("/people/tomas.md", "A client", "Is allergic to peanuts"),
    file("/areas/kite-shop.md", "An app for kites", "has four roles"),
    file("/preferences.md", "How to respond", "Be concise"),
  ];
  assert.deepEqual(await imported(t, "claude", ["subject", "text", "kind"], { memory_files }), [
    ["tomas", "A client", "fact"],
    ["tomas", "Is allergic to peanuts", "fact"],
    [undefined, "kite shop: An app for kites", "fact"],
    [undefined, "kite shop: has four roles", "fact"],
    [undefined, "Be concise", "profile"],
  ]);
});

test("Claude: marks go wherever they stand, and a summary that opens with a relative names no user", async (t) => {
  const data = {
    conversations_memory: "Mia is the user's daughter.\n\nMia is allergic to peanuts.",
    memory_files: [{ path: "/profile.md", content: "- [stated] Rows [s:0a1b] and skis [s:0c2d]" }],
  };
  assert.deepEqual(await imported(t, "claude", ["text", "kind"], data), [
    ["Mia is the user's daughter.", "fact"],
    ["Mia is allergic to peanuts.", "fact"],
    ["Rows and skis", "fact"],
  ]);
});

test("Claude: a team's export is refused, and an empty memory is not", async () => {
  const load = (data) => setUp().memory.import({ scope, from: "claude", data });
  await assert.rejects(
    load(["a", "b"].map((uuid) => ({ account: { uuid }, chat_messages: [] }))),
    /more than one `account`/,
  );
  await assert.rejects(
    load(["a", "b"].map((account_uuid) => ({ account_uuid, memory_files: [] }))),
    /more than one/,
  );
  assert.equal((await load({ memory_files: [] })).memories, 0);
});

test("Mem0: only the user's own words and health reach the profile", async (t) => {
  const data = [
    { memory: "Jo has asthma", user_id: "jo_7" },
    { memory: "Bob prefers short answers" },
    { memory: "Bob's name is Robert" },
    { memory: "My name is Sunny.", role: "assistant" },
    { memory: "I am allergic to shellfish.", actor_id: "Bob" },
    { memory: "I am vegan.", actor_id: "Jo", replaced_by: "b" },
    { memory: "I am coeliac.", actor_id: "Jo" },
  ];
  assert.deepEqual(await imported(t, "mem0", ["subject", "text", "kind"], { status: "success", data }), [
    [undefined, "Jo has asthma", "profile"],
    [undefined, "Bob prefers short answers", "fact"],
    [undefined, "Bob's name is Robert", "fact"],
    ["Assistant", "My name is Sunny.", "fact"],
    ["Bob", "I am allergic to shellfish.", "fact"],
    [undefined, "I am coeliac.", "profile"],
  ]);
});

test("Mem0: a memory lasts through its last day, and sessions and relations come along", async (t) => {
  const results = [
    { memory: "Is in Lyon", expiration_date: NOW.slice(0, 10), session_id: "s1" },
    { memory: "Is in Nice", metadata: { expiration_date: "2026-04-01T10:00:00Z" } },
  ];
  const relations = [{ source: "user_id:_ada", relationship: "works_at", target: "acme" }];
  assert.deepEqual(await imported(t, "mem0", ["text", "expiresAt", "sessionId"], { results, relations }), [
    ["Is in Lyon", "2026-03-02T23:59:59.999Z", "s1"],
    ["Is in Nice", "2026-04-01T10:00:00.000Z", undefined],
    ["User works at acme", undefined, undefined],
  ]);
});

test("Mem0: another user's relation is refused, and the last day of 9999 is not", async () => {
  const load = (data) => setUp().memory.import({ scope, from: "mem0", data });
  const results = [{ memory: "Likes tea", user_id: "Ada B", expiration_date: "9999-12-31" }];
  const relation = (user) => ({ source: `user_id:_${user}`, relationship: "owns", target: "a boat" });
  assert.equal((await load({ results, relations: [relation("ada_b")] })).memories, 2);
  await assert.rejects(load({ results, relations: [relation("bob")] }), /more than one `user_id`/);
});

test("Mem0: metadata and categories come along, and what has expired does not", async (t) => {
  assert.deepEqual(await imported(t, "mem0", ["text", "kind", "at", "sessionId", "metadata"]), [
    [
      "Is allergic to kiwi",
      "profile",
      "2025-03-02T02:30:00.123Z",
      undefined,
      { categories: "health, food", importedFrom: "mem0" },
    ],
    [
      "Works as a baker in São Paulo",
      "fact",
      "2025-04-05T06:07:08.000Z",
      "run-7",
      { app: "web", stars: 4, tags: '["job"]', importedFrom: "mem0" },
    ],
  ]);
});

test("Mem0: a date is read in any plain spelling, and two users or a lone page do not pass unnoticed", async (t) => {
  const spellings = [
    "2025-03-04 05:06:07",
    "2025-03-03T21:06:07-08:00",
    1741064767,
    "1741064767.0",
    1741064767000,
  ];
  const rows = spellings.map((created_at, place) => ({ memory: `Note ${place}`, created_at }));
  assert.deepEqual(
    new Set((await imported(t, "mem0", ["at"], rows)).flat()),
    new Set(["2025-03-04T05:06:07.000Z"]),
  );

  const load = (data) => setUp().memory.import({ scope, from: "mem0", data });
  await assert.rejects(
    load({ results: [rows[0], { memory: "x", created_at: "03/04/2025" }] }),
    /Bad `created_at`.*`results\[1\]`/,
  );
  await assert.rejects(
    load(["ada", "bob"].map((user_id) => ({ memory: "x", user_id }))),
    /more than one `user_id`/,
  );
  assert.equal((await load({ results: rows, next: "?page=2" })).cutShort, true);
});

test("MCP: observations keep their entity, and only the user's health is in the profile", async (t) => {
  assert.deepEqual(await imported(t, "mcp", ["subject", "text", "kind"]), [
    [undefined, "Is allergic to kiwi", "profile"],
    [undefined, "Lives in Malmö", "fact"],
    ["Rex", "Is allergic to chicken", "fact"],
    [undefined, "User takes care of Rex", "fact"],
  ]);
});

test("Markdown: each note says what it stood under, however its lines end", async (t) => {
  const page = fixture("MEMORY.md");
  for (const data of [
    page,
    page.replaceAll("\n", "  \r\n"),
    page.replaceAll("\n", "\r").replaceAll(" ", "\u00a0"),
  ]) {
    assert.deepEqual(await imported(t, "markdown", ["text", "kind", "at"], data), [
      ["Is allergic to kiwi", "profile", NOW],
      ["Drinks crème de menthe at Christmas", "fact", NOW],
      ["Pets: Biscuit", "fact", NOW],
      ["Pets: Biscuit: A beagle, born in 2019", "fact", NOW],
      ["Pets: Vets that we use: The clinic by the station", "fact", NOW],
      ["Work: Tools: Job: Tests | Command: make test", "fact", NOW],
      ["Work: Tools: # Not a heading\nmake deploy", "fact", NOW],
      ["Moved to Ghent.", "fact", "2025-03-04T00:00:00.000Z"],
      ["Bought a bicycle.", "fact", "2025-03-04T00:00:00.000Z"],
    ]);
  }
});

test("Markdown: a long paragraph is divided between sentences, and nothing of it is lost", async (t) => {
  const page = Array.from({ length: 60 }, (_, place) => `Parcel ${place} came on time.`).join(" ");
  const notes = (await imported(t, "markdown", ["text"], page)).flat();
  assert.ok(notes.length > 1 && notes.every((note) => note.length <= 500 && note.endsWith(".")));
  assert.equal(notes.join(" "), page);
});

test("a file with the wrong `from`, or with none, is told the right one", async () => {
  const { memory, store } = setUp();
  for (const [right, name] of Object.entries(FILES)) {
    for (const from of [undefined, ...Object.keys(FILES)].filter((it) => it !== right)) {
      const hint = `It looks like a file for \`from: "${right}"\`.`;
      await assert.rejects(memory.import({ scope, from, data: fixture(name) }), {
        code: "unsupported_format",
        hint,
      });
    }
  }
  await assert.rejects(
    memory.import({ scope, from: "mem0", data: fixture("../../fixtures/export-v1.json") }),
    /takes no `from`/,
  );
  assert.deepEqual(store.commits, []);
});
