import assert from "node:assert/strict";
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

test("every link in the manual leads to a file and a heading", () => {
  const pages = globSync(["*.md", "docs/**/*.md", "examples/*/README.md"], { cwd: root });
  const links = pages.flatMap((page) =>
    [...proseOf(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].map(([, path, anchor]) => ({
      page,
      target: path ? join(dirname(page), path) : page,
      anchor,
    })),
  );
  assert.ok(links.length > 50);
  const isDead = ({ target, anchor }) =>
    !existsSync(join(root, target)) || (anchor && !anchorsOf(target).includes(anchor));
  assert.deepEqual(links.filter(isDead), []);
});

test("the manual names every export, error code and reason for a skip", async () => {
  const types = read("npm/src/generated/types.ts");
  const variantsOf = (name) => types.match(new RegExp(`type ${name} =([^;]+);`))[1].match(/(?<=")\w+(?=")/g);
  const missing = (page, names) => names.filter((name) => !read(page).includes(`\`${name}\``));

  const exported = Object.keys({ ...(await import("carryover")), ...(await import("carryover/server")) });
  assert.deepEqual(missing("docs/api.md", [...exported, ...variantsOf("ErrorCode")]), []);
  assert.deepEqual(missing("docs/write-policy.md", variantsOf("SkipReason")), []);
});
