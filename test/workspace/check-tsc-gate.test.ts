/** The configs and flags that a project's own tsc commands name, and builds that must leave no trace. */
import { expect, test } from "bun:test";
import { TSC } from "../../scripts/tools.ts";
import { folder, snapshot } from "../support/environment.ts";
import { link, write } from "../support/files.ts";
import { errorPlaces } from "../support/languages.ts";
import { tsconfig } from "../support/manifests.ts";
import { scenario } from "../support/scenario.ts";
import { installPackage, lspzIn, stopDaemonsAfterEach } from "../support/workspace.ts";

stopDaemonsAfterEach();

const BAD = 'export const bad: number = "";\n';
const prepare = (root) => installPackage(root, "typescript");
const tsc = (...args) => ({ command: [...TSC, ...args], error: /^(\S+)\((\d+),\d+\): error/gm });
const declaring = (types, rest = {}) => JSON.stringify({ scripts: { types }, ...rest });
const verified = (errors = []) => ({ args: ["--verify"], errors, says: "verified", dependsOnDaemon: true });

scenario("each declared config judges all that it lists, with its flags, and a member's own config has no say", {
  prepare,
  truth: [tsc("--noUnusedLocals"), tsc("-p", "tsconfig.test.json")],
  files: {
    "package.json": declaring("tsc --noUnusedLocals && tsc -p tsconfig.test.json", { workspaces: ["packages/*"] }),
    "tsconfig.json": tsconfig({ strict: false }, { include: ["src", "packages/*/src"] }),
    "tsconfig.test.json": tsconfig({}, { include: ["src", "test"] }),
    "src/a.ts": "const spare = 1;\nexport const f = (x) => x;\n",
    "test/a.ts": BAD,
    "packages/b/package.json": "{}",
    "packages/b/tsconfig.json": tsconfig(),
    "packages/b/src/b.ts": "export const g = (x) => x;\n",
  },
  steps: [
    { errors: ["src/a.ts:1", "src/a.ts:2", "test/a.ts:1"] },
    { write: { "src/a.ts": "", "test/a.ts": "" }, says: "3 files checked" },
    verified(),
    {
      write: { "package.json": declaring("tsc --noEmit --lib es5 --strict packages/b/src/b.ts") },
      truth: tsc("--noEmit", "--lib", "es5", "--strict", "packages/b/src/b.ts"),
      remove: ["tsconfig.json"],
      errors: ["packages/b/src/b.ts:1"],
      dependsOnDaemon: true,
    },
  ],
});

scenario("an edit is judged under each config's own globals, and a package's syntax under skipLibCheck", {
  prepare,
  truth: tsc("-p", "web"),
  files: {
    "api/tsconfig.json": tsconfig(),
    "api/host.d.ts": "declare const host: { name: string; id: string };\n",
    "api/label.ts": "export const label = () => host.name;\n",
    "web/tsconfig.json": tsconfig({ skipLibCheck: true, plugins: [{ name: "next" }] }),
    "web/host.d.ts": "declare const host: { name: string; id: number };\n",
    "web/page.ts": 'import { label } from "../api/label";\nimport "dep";\nexport const title: string = label();\n',
    "node_modules/dep/index.d.ts": "export {};\n",
  },
  steps: [
    { says: "not looked at: tsconfig plugin next" },
    { write: { "api/label.ts": "export const label = () => host.id;\n" }, errors: ["web/page.ts:3"] },
    {
      write: { "web/page.ts": 'import "dep";\n', "node_modules/dep/index.d.ts": "export const n: ;\n" },
      errors: ["node_modules/dep/index.d.ts:1"],
    },
  ],
});

scenario("a member that the gate leaves out is not held to have generated its types", {
  prepare,
  truth: tsc(),
  files: {
    "package.json": declaring("tsc", { workspaces: ["proxy"] }),
    "tsconfig.json": tsconfig({}, { include: ["a.ts"] }),
    "a.ts": "",
    "node_modules/nitropack/package.json": "{}",
    "proxy/package.json": '{"devDependencies": {"nitropack": "2"}}',
    "proxy/tsconfig.json": tsconfig({}, { extends: "./.nitro/types/tsconfig.json" }),
    "proxy/route.ts": "defineEventHandler();\n",
  },
  steps: [{ says: "proxy/route.ts (types not generated)" }, { args: ["proxy"], status: 3, says: "nitropack prepare" }],
});

const BUILT = { noEmit: false, composite: true, rootDir: "src", outDir: "dist" };

for (const compiler of ["typescript", "typescript-7"]) {
  test(`${compiler}: references are built under their own options, and nothing is written in the project`, async () => {
    const root = folder({
      ".git/HEAD": "",
      "package.json": declaring("tsc -b"),
      "tsconfig.json": '{"files": [], "references": [{"path": "lib"}, {"path": "app"}]}',
      "lib/package.json": '{"name": "lib", "types": "dist/a.d.ts"}',
      "lib/tsconfig.json": tsconfig({ ...BUILT, noUncheckedIndexedAccess: true }),
      "lib/src/a.ts": "export const first = (names: string[]) => names[0];\n",
      "app/tsconfig.json": tsconfig(
        { ...BUILT, tsBuildInfoFile: "../node_modules/.tmp/app.tsbuildinfo" },
        { references: [{ path: "../lib" }] },
      ),
      "app/src/b.ts": 'import { first } from "lib";\nexport const size = first([]).length;\n',
    });
    installPackage(root, compiler);
    link(root, "node_modules/lib", "../lib");
    const check = async () => {
      const before = snapshot(root);
      const { out, err } = await lspzIn(root)("check", "--verify", "--format", "raw");
      expect(snapshot(root)).toEqual(before);
      expect(err).toContain("verified");
      return errorPlaces(out, root);
    };
    expect(await check()).toEqual(["app/src/b.ts:2"]);
    write(root, { "lib/src/a.ts": "export const first = (names: string[]) => names.join();\n" });
    expect(await check()).toEqual([]);
    write(root, {
      "package.json": declaring("tsc -p app --noUnusedLocals"),
      "app/src/c.ts": 'import { first } from "lib";\n',
    });
    expect(await check()).toEqual(["app/src/c.ts:1"]);
  });
}

scenario("a failing build keeps the errors of a project that the next edit does not reach", {
  prepare: (root) => installPackage(root, "typescript"),
  files: {
    "package.json": declaring("tsc -b"),
    "tsconfig.json": '{"files": [], "references": [{"path": "one"}, {"path": "two"}]}',
    "one/tsconfig.json": tsconfig(BUILT),
    "one/src/a.ts": 'export const a: number = "";\n',
    "two/tsconfig.json": tsconfig(BUILT),
    "two/src/b.ts": "export const b = 1;\n",
  },
  truth: { command: ["node_modules/typescript/bin/tsc", "-p", "one", "--noEmit"], error: /^(\S+)\((\d+),/gm },
  steps: [
    { args: ["--verify"], errors: ["one/src/a.ts:1"] },
    { write: { "two/src/b.ts": "export const b = 2;\n" }, args: ["--verify"], errors: ["one/src/a.ts:1"] },
    { write: { "one/src/a.ts": "export const a = 1;\n" }, args: ["--verify"], says: "2 files checked, verified" },
  ],
});

test("projects that one config gathers are judged by one build, which finds the errors of each", async () => {
  const member = (references) => JSON.stringify({ compilerOptions: { composite: true, outDir: "out" }, references });
  const root = folder({
    "tsconfig.json": '{"files": [], "references": [{"path": "lib"}, {"path": "app"}]}',
    "lib/tsconfig.json": member([]),
    "lib/a.ts": "export const a = 1;\n",
    "app/tsconfig.json": member([{ path: "../lib" }]),
    "app/b.ts": 'import { a } from "../lib/a";\nexport const b: number = a;\n',
  });
  const lspz = lspzIn(root);
  expect((await lspz("check", "--verify")).out).toBe("no errors, 2 files checked, verified\n");
  expect((await lspz("daemon", "log")).out.match(/tsc -[bp] /g)).toEqual(["tsc -b "]);
  write(root, { "lib/a.ts": "export const a: string = 1;\n" });
  for (const flags of [["--no-daemon"], []]) {
    const { out } = await lspz("check", "--verify", ...flags);
    for (const part of ["lib/a.ts:1:", "app/b.ts:2:", "2 errors, 2 files checked, verified"])
      expect(out).toContain(part);
  }
});

scenario("two configs that look at a file alike share its check, until one of them gains a global", {
  prepare,
  truth: [tsc("-p", "."), tsc("-p", "tsconfig.test.json")],
  files: {
    "package.json": declaring("tsc && tsc -p tsconfig.test.json"),
    "tsconfig.json": tsconfig({}, { include: ["src"] }),
    "tsconfig.test.json": tsconfig({}, { include: ["src", "test"] }),
    "src/host.d.ts": "interface Host { id: number }\n",
    "src/a.ts": "export const host: Host = { id: 1 };\nexport const id = () => host.id;\n",
    "test/a.ts": 'import { id } from "../src/a";\nexport const n: number = id();\n',
  },
  steps: [
    {},
    {
      write: { "src/a.ts": 'export const host: Host = { id: 1 };\nexport const id = () => "";\n' },
      errors: ["test/a.ts:2"],
    },
    { write: { "test/a.ts": "interface Host { name: string }\n" }, errors: ["src/a.ts:1"] },
  ],
});
