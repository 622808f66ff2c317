// The kit's top level is public, so whatever is exported there must be in the manual. Run from the repository's root.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";

/** Read from the source, since types leave no trace in a loaded module. It throws on a form that it cannot read. */
function exportsOf(file: string): string[] {
  const statements = readFileSync(file, "utf8").match(/^export\b[^;]*;/gm) ?? [];
  return statements.flatMap((statement) => {
    const list = /^export (?:type )?\{([^}]*)\}/.exec(statement)?.[1];
    if (list !== undefined) return list.match(/\w+(?=\s*(?:,|$))/g) ?? [];
    const namespace = /^export \* as (\w+)/.exec(statement)?.[1];
    if (namespace) return [namespace];
    const path = /^export \* from "(.*)"/.exec(statement)?.[1];
    if (path) return exportsOf(join(dirname(file), `${path}.ts`));
    throw new Error(`${file} should only pass on exports, but has: ${statement}`);
  });
}

/** The words that a page sets as code. Prose and comments do not count, or "save" and "runs" would always be found. */
function namesIn(page: string): string[] {
  const spans = readFileSync(page, "utf8").match(/```[\s\S]*?```|`[^`]*`/g) ?? [];
  return spans.flatMap((span) => span.replace(/\/\/ .*/g, "").match(/\w+/g) ?? []);
}

test("the manual names every public export of the kit", () => {
  const exported = exportsOf("sdk/web/index.ts");
  for (const name of ["useLive", "Loaded", "Fragment"]) assert.ok(exported.includes(name), `${name} was not found`);

  const documented = new Set(["docs/page-kit.md", "docs/plugins-together.md"].flatMap(namesIn));
  const missing = exported.filter((name) => !documented.has(name));
  assert.deepEqual(missing, [], `Describe in docs/page-kit.md, or move to sdk/web/detail.ts: ${missing.join(", ")}`);
});
