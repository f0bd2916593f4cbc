import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, globSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";

const root = join(import.meta.dirname, "../..");
const read = (path) => readFileSync(join(root, path), "utf8");
const proseOf = (path) => read(path).replace(/```.*?```/gs, "");
const anchorsOf = (path) =>
  [...proseOf(path).matchAll(/^#+ (.+)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );
const linksOf = (page) =>
  [...proseOf(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].map(([, path, anchor]) => ({
    page,
    target: path ? join(dirname(page), path) : page,
    anchor,
  }));
const manual = globSync("docs/**/*.md", { cwd: root });

test("every link in the manual leads to a file and a heading", () => {
  const others = globSync(["*.md", "{core,examples}/*/README.md"], { cwd: root });
  const links = [...manual, ...others].flatMap(linksOf);
  assert.ok(links.length > 50);
  const isDead = ({ target, anchor }) =>
    !existsSync(join(root, target)) || (anchor && !anchorsOf(target).includes(anchor));
  assert.deepEqual(links.filter(isDead), []);
});

test("the README links to every page", () => {
  const linked = linksOf("README.md").map(({ target }) => target);
  const orphans = manual.filter((page) => !linked.includes(page));
  assert.deepEqual(orphans, []);
});

test("the manual has at most 16 pages and 18,000 words", () => {
  const words = manual.flatMap((page) => read(page).match(/\S+/g));
  assert.ok(manual.length <= 16, `It has ${manual.length} pages.`);
  assert.ok(words.length <= 18_000, `It has ${words.length} words.`);
});

test("the package holds the manual, and everything that its pages link to", () => {
  const args = ["pack", "--dry-run", "--ignore-scripts", "--json"];
  const [{ files }] = JSON.parse(execFileSync("npm", args, { cwd: root, encoding: "utf8" }));
  const packed = files.map(({ path }) => path);
  assert.ok(manual.every((page) => packed.includes(page)));

  const links = packed.filter((path) => path.endsWith(".md")).flatMap(linksOf);
  const isLeftOut = ({ target }) => !packed.some((path) => path === target || path.startsWith(`${target}/`));
  assert.deepEqual(links.filter(isLeftOut), []);
});

// npm warns of these when it installs a tarball. So `prepack` builds for `npm pack`, and `postprepare` for an install from git.
test("the package has no script that npm takes for an install script", () => {
  const { scripts } = JSON.parse(read("package.json"));
  const suspects = ["preinstall", "install", "postinstall", "prepare"].filter((name) => name in scripts);
  assert.deepEqual(suspects, []);
});

test("the manual names every export, error code and reason for a skip", async () => {
  const types = read("npm/src/generated/types.ts");
  const variantsOf = (name) => types.match(new RegExp(`type ${name} =([^;]+);`))[1].match(/(?<=")\w+(?=")/g);
  const missing = (page, names) => names.filter((name) => !read(page).includes(`\`${name}\``));

  const exported = Object.keys({ ...(await import("carryover")), ...(await import("carryover/server")) });
  assert.deepEqual(missing("docs/api.md", [...exported, ...variantsOf("ErrorCode")]), []);
  assert.deepEqual(missing("docs/write-policy.md", variantsOf("SkipReason")), []);
});
