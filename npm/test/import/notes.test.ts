import assert from "node:assert/strict";
import { test } from "node:test";
import { scope, setUp } from "../governance/kit.ts";
import { chat } from "./kit.ts";

/** The memories that a file gives. Every file is also counted first, and imported twice. */
async function imported(data: unknown, from = "markdown") {
  const { memory } = setUp();
  const dry = await memory.import({ scope, from, data, dryRun: true });
  assert.deepEqual(await memory.import({ scope, from, data }), dry);
  assert.equal((await memory.import({ scope, from, data })).memories, 0);
  return (await memory.export({ scope })).memories;
}

const texts = async (data: unknown, from?: string) => (await imported(data, from)).map(({ text }) => text);
const profile = async (data: unknown, from?: string) =>
  (await imported(data, from)).filter(({ kind }) => kind === "profile").map(({ text }) => text);

/** A ChatGPT export with nothing but its settings. */
function settings(about_user_message: string, about_model_message = "", date = "2024-01-01") {
  const conversation = chat(date, date, ["Hi"]);
  const user_context_message_data = { about_user_message, about_model_message };
  conversation.mapping.n0.message.metadata = { user_context_message_data };
  return [conversation];
}

test("no cut parts a secret from the words that announce it", async () => {
  const armour = (word: string) => `-----${word} EC PRIVATE KEY-----`;
  for (const page of [
    "Passcode:\nherbst77x",
    "The NAS password is\n\n`herbst77x`",
    "Admin password:\n```\nherbst77x\n```",
    "# My passwords\n- Shop: herbst77x",
    `# My passwords\n${"- Ask the caretaker for the one to the cellar\n".repeat(5)}- Shop: herbst77x`,
    `${"note ".repeat(96)}the password is herbst77x for now`,
    [armour("BEGIN"), "QUJD".repeat(16), "herbst77x=", armour("END")].join("\n"),
  ]) {
    for (const kept of [await texts(page), await texts(settings(page), "chatgpt")]) {
      assert.match(kept.join(), /\[secret\]/, page);
      assert.doesNotMatch(kept.join(), /herbst/, page);
    }
  }
  const entity = { name: "Passwords", observations: ["Shop: herbst77x"] };
  assert.deepEqual(await texts(entity, "mcp"), ["Shop: [secret]"]);
});

test("Markdown: every block but a generic title is a note or a label", async () => {
  const lead = `Since the operation ${"and on the advice of the clinic ".repeat(4)}I must stay away from`;
  for (const [page, ...notes] of [
    ["# Films I walked out of\n- Cats", "Films I walked out of: Cats"],
    ["# To do\n- Quit smoking", "To do: Quit smoking"],
    ["# MEMORY.md - Long-Term Memory\n- Rows", "Rows"],
    ["# My notes\n## Sold the flat\n## Sport\n### Rows", "Sold the flat", "Sport: Rows"],
    ["**No small talk**\n\n**Use metric units**", "No small talk", "Use metric units"],
    ["## Left Acme\n### 2024-05-06", "Left Acme"],
    ["<!-- two\nlines --> Rows", "Rows"],
    [`${lead}:\n- saunas`, `${lead}:`, `${lead}: saunas`],
    ["Dislikes:\nfog\nqueues\n\nRows", "Dislikes: fog", "Dislikes: queues", "Rows"],
    ["**Hobbies:**\n- chess\n\n**Job:** nurse", "Hobbies: chess", "Job: nurse"],
    ["**Shed** (active)\n- needs a roof", "Shed (active)", "Shed (active): needs a roof"],
    ["# Read the other file when needed.\n## Food\n- Tea", "Read the other file when needed.", "Food: Tea"],
    ["Wedding:\n- 2019-06-01", "Wedding: 2019-06-01"],
  ]) {
    assert.deepEqual((await texts(page)).sort(), notes.sort());
  }
  assert.deepEqual(await profile("## Allergic to wasps\n## Food allergies\n## Me\n- Pronouns:"), [
    "Allergic to wasps",
  ]);
  assert.ok((await profile("**Never use bullet points**\n\nRows")).includes("Never use bullet points"));
});

test("what stands under somebody else's name stays out of the profile", async () => {
  const note = "Is allergic to sesame";
  const pages = (label: string) => [
    `# ${label}\n- ${note}`,
    `## ${label}\n### Health\n- ${note}`,
    `- ${label}\n  - ${note}`,
    `- **${label}:** ${note}`,
  ];
  const others = [
    "Tom (nephew)",
    "Our cat",
    "Mi hermana",
    "女儿",
    "Landlord",
    "Kate",
    "Priya",
    "Oliver's diet",
  ];
  for (const page of others.flatMap(pages)) assert.deepEqual(await profile(page), [], page);
  for (const label of ["User", "Ada", "Important", "Personal context", "Today's notes", "Allergic to cats"]) {
    assert.ok((await profile(`## ${label}\n- ${note}`)).includes(`${label}: ${note}`), label);
  }
  assert.deepEqual(await profile("## Family\n- I'm vegan"), ["Family: I'm vegan"]);
  assert.deepEqual(await profile([{ memory: `Grandson: ${note}` }], "mem0"), []);

  const people = ["Kate_Lee", "default_user", "Ada"].map((name) => ({
    name,
    entityType: "person",
    observations: [note],
  }));
  assert.deepEqual(
    (await imported(people, "mcp")).map(({ kind }) => kind),
    ["fact", "profile", "profile"],
  );
});

test("a field that gives the user's name is in the profile, and a blank one is not", async () => {
  const page = "# USER.md\n- **Name:** Ada Byrne\n- **Pronouns:** _(optional)_\n- Project name: Kite";
  assert.deepEqual(await profile(page), ["Name: Ada Byrne"]);
  assert.deepEqual(await profile("- **What to call them:** Sam"), ["What to call them: Sam"]);
  assert.deepEqual(await profile([{ memory: "Name is Alex" }], "mem0"), ["Name is Alex"]);
  assert.deepEqual((await imported("## Analysis Scripts\n- Run weekly"))[0].subject, undefined);
});

test("somebody else's section lasts through its fields, and no longer than the next heading", async () => {
  for (const [page, ...notes] of [
    ["**Daughter Mia**\n\n**Allergies:** allergic to peanuts\n\n**Name:** Mia Byrne"],
    ["## Me\n- Rows\n## Notes on my daughter Mia, aged six.\n- Allergic to peanuts"],
    ["- Her name: Mia"],
    ["## Daughter Mia\n- Rows\n## Things to know about the user.\n- Allergic to kiwi", "Allergic to kiwi"],
  ]) {
    assert.deepEqual(await profile(page), notes);
  }
});

test("a long note is cut at no abbreviation, and before no sentence that refers back", async () => {
  const rest = ", as a test at the hospital showed in the year after we had moved to the north of Spain.";
  for (const start of [
    "I am allergic to St. John's wort",
    "I am allergic to nuts. That is all but almonds",
  ]) {
    assert.deepEqual(await texts(`- ${start}${rest} `), [start + rest]);
  }
});

test("erasing a note's words leaves no heading behind", async () => {
  const { memory, stored } = setUp();
  await memory.import({
    scope,
    from: "markdown",
    data: "- Keeps two hives of bees\n## Hobbies\n- Keeps two hives of bees",
  });
  await memory.forget({ scope, memoryId: (await memory.export({ scope })).memories[0].id });
  assert.deepEqual(await stored(), []);
});

test("MCP: forks of the server are read, and so is the user under any entity", async () => {
  const observations = ["The user is allergic to kiwi.", { text: "Is vegan", timestamp: "2025-01-02" }];
  const lines = [{ type: "_aim" }, { type: "entity", name: "Household", entityType: "notes", observations }];
  const memories = await imported(lines.map((line) => JSON.stringify(line)).join("\n"), "mcp");
  assert.deepEqual(
    memories.map(({ kind }) => kind),
    ["profile", "fact"],
  );
  assert.match(memories[1].at, /^2025-01-02/);
});

test("Markdown: a date is read as people write it, and an unclear one stays in the text", async () => {
  const DAY = "2024-11-05";
  for (const [page, text = "Rowed", day = DAY] of [
    ...["2024-11-05 (Tue)", "Tuesday, November 5th, 2024", "5 Nov 2024", "05.11.2024", "[[2024-11-05]]"].map(
      (heading) => [`## ${heading}\n- Rowed`],
    ),
    ...["2024年11月5日", "2024년 11월 5일", "5 de noviembre de 2024", "Dienstag, 5. November 2024"].map(
      (heading) => [`# ${heading}\n- Rowed`],
    ),
    ...["2024-11-05:", "**2024-11-05**:", "Nov 5, 2024 —", "[2024-11-05](log/5.md)", "2024-11-05 09:30:"].map(
      (mark) => [`- ${mark} Rowed`],
    ),
    ["5 November 2024\n- Rowed"],
    ["## 2024-11-05 – Henley\n- Rowed", "Henley: Rowed"],
    ["## Henley (2024-11-05)\n- Rowed", "Henley (2024-11-05): Rowed"],
    ["- 2024-11-05 was a good day", "2024-11-05 was a good day"],
    ["- 2024-11-05 - 2024-11-08: Rowed", "2024-11-05 - 2024-11-08: Rowed"],
    ["## November 2024\n- Rowed", "November 2024: Rowed", "2024-11-01"],
    ["## 11/25/2024\n- Rowed", "Rowed", "2024-11-25"],
    ["## 2024-11-05\n### 03/04/2024\n- Rowed", "03/04/2024: Rowed"],
    ["## 2024-11-05\n- May 4, 2999: Regatta", "May 4, 2999: Regatta"],
  ]) {
    const read = (await imported(page)).map((it) => [it.text, it.at.slice(0, 10)]);
    assert.deepEqual(read, [[text, day]], page);
  }
});

test("Markdown that opens with a bracket is not taken for JSON", async () => {
  for (const opening of ["[Index](index.md)", "[[Start]]", "[ ] Tidy up", "{{date}}"]) {
    assert.deepEqual(await texts(`${opening}\n\nCalls it "mapping"`), [opening, 'Calls it "mapping"']);
  }
});

test("ChatGPT: both settings are read as pages", async () => {
  const long = "Spends most weekends restoring a wooden sailing boat from the fifties";
  const file = settings(`Allergies:\n- celery\n- ${long}\nMy son:\nHas epilepsy`, "Always reply in Dutch.");
  const kinds = Object.fromEntries((await imported(file, "chatgpt")).map(({ text, kind }) => [text, kind]));
  assert.partialDeepStrictEqual(kinds, {
    "Allergies: celery": "profile",
    "My son: Has epilepsy": "fact",
    "Always reply in Dutch.": "profile",
  });
  assert.equal(Object.keys(kinds).length, 4);
});

test("ChatGPT: only the latest settings count, wherever they stand in the file", async () => {
  const [old, latest] = [
    settings("I am vegan.", "Always answer in French."),
    settings("I'm a nurse.", "Be concise.", "2025-01-01"),
  ];
  for (const file of [
    [...old, ...latest],
    [...latest, ...old],
  ]) {
    assert.deepEqual(await texts(file, "chatgpt"), ["I'm a nurse.", "Be concise."]);
    assert.deepEqual(await profile(file, "chatgpt"), ["Be concise."]);
  }
});

test("Markdown: forgetting the user's note leaves the same words under another's name", async () => {
  const { memory } = setUp();
  await memory.import({
    scope,
    from: "markdown",
    data: "- Allergic to peanuts\n## Daughter Mia\n- Allergic to peanuts",
  });
  await memory.forget({ scope, memoryId: (await memory.export({ scope })).memories[0].id });
  const { content } = await memory.contextFor({
    scope,
    messages: [{ role: "user", content: "Can Mia eat peanuts?" }],
  });
  assert.match(content, /^- Daughter Mia: Allergic to peanuts$/m);
});

test("Mem0: keys in camel case count, and what OpenMemory no longer shows stays out", async () => {
  const rows = [
    { memory: "Rows", created_at: null, createdAt: "2023-01-02", runId: "r1", agentId: "coach" },
    { memory: "Sails", createdAt: "2023-01-02", updatedAt: "2023-05-06", state: "active" },
    { memory: "Is in Lyon", expirationDate: "2023-02-01" },
    ...["deleted", "archived", "paused"].map((state) => ({ content: `Was ${state}`, state })),
  ];
  assert.deepEqual(
    (await imported(rows, "mem0")).map((it) => [it.text, it.at.slice(0, 10), it.sessionId, it.agentId]),
    [
      ["Rows", "2023-01-02", "r1", "coach"],
      ["Sails", "2023-05-06", undefined, undefined],
    ],
  );
  const two = [
    { memory: "Rows", user_id: "ada" },
    { memory: "Sails", userId: "kate" },
  ];
  await assert.rejects(imported(two, "mem0"), /more than one `user_id`/);
});
