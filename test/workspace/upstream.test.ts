/** What the main branch already has, in a project whose CI runs no type checker. */
import { expect } from "bun:test";
import { join } from "node:path";
import { edit, folder, lspz, needing } from "../support/environment.ts";
import { write } from "../support/files.ts";
import { commit, git, repository } from "../support/git.ts";
import { lspzIn, stopDaemonsAfterEach } from "../support/workspace.ts";

stopDaemonsAfterEach();

const workflow = (step) => ({
  ".github/workflows/ci.yml": `on: push\njobs:\n  test:\n    steps:\n      - run: pytest\n      - ${step}\n`,
});
const CI = workflow("run: ruff check");
const SHOP = {
  "pyproject.toml": '[project]\nname = "shop"\nversion = "1"\n',
  "lib.py": "def area(side):\n    return side\n",
  "shop.py": 'from lib import area\n\nold: int = "old"\nfour = area(2)\n',
};
const BREAK = ["lib.py", "(side)", "(side, _other)"];

async function cloneOf(files) {
  const root = join(folder(), "clone");
  await git(await repository(files), "clone", "--quiet", "--branch=main", ".", root);
  await git(root, "remote", "set-head", "origin", "main");
  return root;
}

needing("git")("an untouched clone passes, and says what it has counted", async () => {
  const root = await cloneOf({ ...SHOP, ...CI });
  const run = lspzIn(root);
  for (const flags of [[], ["--verify"], ["shop.py"]]) {
    const { out, status } = await run("check", ...flags);
    expect([status, out]).toEqual([0, expect.stringMatching(/^no new errors.*1 error that origin\/main has too/)]);
  }
  const listed = await run("check", "--min-severity", "warning");
  expect([listed.status, listed.out]).toEqual([0, expect.stringContaining("reportAssignmentType")]);
  const call = { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "check", arguments: {} } };
  expect((await lspz(["mcp"], { cwd: root, input: `${JSON.stringify(call)}\n` })).out).toContain("no new errors");
});

for (const isFirstCheck of [true, false]) {
  needing("git")(`a later error counts, also once committed${isFirstCheck ? ", at the first check" : ""}`, async () => {
    const root = await cloneOf({ ...SHOP, ...CI });
    const run = lspzIn(root);
    if (!isFirstCheck) expect((await run("check")).status).toBe(0);
    edit(root, ...BREAK);
    write(root, { "twin.py": 'old: int = "old"\n' });
    for (const isCommitted of [false, true]) {
      if (isCommitted) await commit(root);
      const { out, status } = await run("check");
      expect([status, out]).toEqual([1, expect.stringContaining("2 errors, 3 files checked")]);
      expect(out).toContain("reportCallIssue");
      expect(out).toContain("twin.py");
    }
  });
}

const ALL_COUNT = {
  "has no CI": SHOP,
  "declares the checker": { ...SHOP, ...CI, "pyrightconfig.json": "{}" },
  "runs lspz in CI": { ...SHOP, ...workflow("run: $LSPZ --config ci.toml check") },
  "uses lspz's action": { ...SHOP, ...workflow("uses: owner/lspz@v1") },
  "has a syntax error": { ...SHOP, ...CI, "shop.py": "size = 1 2\n" },
  "uses an undefined name": { ...SHOP, ...CI, "shop.py": "print(size)\n" },
  "has a syntax error in TypeScript": { ...CI, "package.json": "{}", "shop.ts": "export const size = ;\n" },
  "must compile to run": { ...CI, "shop.php": "<?php\nfunction (\n" },
};

for (const [why, files] of Object.entries(ALL_COUNT)) {
  needing("git", ...("shop.php" in files ? ["php"] : []))(`every error counts in a project that ${why}`, async () => {
    const { out, status } = await lspzIn(await cloneOf(files))("check", "--no-daemon");
    expect([status, out]).toEqual([1, expect.stringContaining("1 error, ")]);
  });
}

needing("git")("an error in an ignored file is not the main branch's", async () => {
  const root = await cloneOf({ ...SHOP, ...CI, ".gitignore": "scratch.py\n" });
  write(root, { "scratch.py": 'size: int = "large"\n' });
  expect((await lspzIn(root)("check", "--no-daemon", "scratch.py")).status).toBe(1);
});

needing("git")("every error counts in a repository with no remote", async () => {
  expect((await lspzIn(await repository({ ...SHOP, ...CI }))("check", "--no-daemon")).status).toBe(1);
});
