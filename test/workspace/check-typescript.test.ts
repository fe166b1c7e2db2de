import { describe } from "bun:test";
import { join } from "node:path";
import { TSC } from "../../scripts/tools.ts";
import { PROJECT } from "../support/environment.ts";
import { link, read, write } from "../support/files.ts";
import { tsconfig } from "../support/manifests.ts";
import { scenario } from "../support/scenario.ts";
import { installPackage, stopDaemonsAfterEach, withoutExtras } from "../support/workspace.ts";

stopDaemonsAfterEach();

const TSC_ERROR = /^(\S+)\((\d+),\d+\): error/gm;
const BAD = 'export const bad: number = "";\n';

/** TypeScript 7.0 has no API, and neither has this copy of a later version's package. */
function installWithoutApi(root) {
  const original = join(PROJECT, "node_modules", "typescript-7");
  const { exports: _exports, ...manifest } = JSON.parse(read(original, "package.json"));
  write(root, {
    "node_modules/typescript/package.json": JSON.stringify({ ...manifest, type: "module" }),
    "node_modules/typescript/bin/tsc": `#!/usr/bin/env node\nimport "${original}/lib/tsc.js";\n`,
  });
  Bun.spawnSync(["chmod", "+x", join(root, "node_modules/typescript/bin/tsc")]);
  link(root, "node_modules/.bin/tsc", "../typescript/bin/tsc");
}

const CHECKERS = {
  "TypeScript 5": { prepare: (root) => installPackage(root, "typescript") },
  "TypeScript 7": { prepare: (root) => installPackage(root, "typescript-7") },
  "TypeScript 7's server": { prepare: installWithoutApi },
  "typescript-language-server": { config: "[servers.typescript-language-server]\n" },
};

for (const [name, checker] of Object.entries(CHECKERS)) {
  const scenarioOf = (title, own) =>
    scenario(title, {
      ...own,
      config: checker.config,
      prepare: (root) => [checker.prepare?.(root), own.prepare?.(root)],
    });

  describe(name, () => {
    scenarioOf("what tsc fails on is an error, and a fault in a config is an error in that file", {
      files: {
        "tsconfig.json": tsconfig({ noUnusedLocals: true }),
        "a.ts": "export function f() {\n  const spare = 1;\n}\n",
      },
      steps: [
        { errors: ["a.ts:2"] },
        {
          write: { "a.ts": "export {};\n", "tsconfig.json": tsconfig({ strictest: true }) },
          errors: ["tsconfig.json:1"],
        },
        { write: { "tsconfig.json": tsconfig({ types: ["absent"] }) }, errors: ["tsconfig.json:1"] },
        { write: { "tsconfig.json": tsconfig() } },
      ],
    });

    scenarioOf("a change outside the sources is seen: an extended config, generated types, a linked folder", {
      files: {
        "../base.json": tsconfig(),
        "../shared/size.ts": "export const size = 1;\n",
        "tsconfig.json": '{"extends": "../base.json", "include": ["src"]}',
        "node_modules/client/index.d.ts": "export const id: number;\n",
        "src/a.ts":
          'import { id } from "client";\nimport { size } from "./shared/size";\nexport const a: number = id;\nexport const b: number = size;\nconst spare = 1;\n',
      },
      prepare: (root) => link(root, "src/shared", "../../shared"),
      steps: [
        { says: "2 files checked" },
        { write: { "node_modules/client/index.d.ts": "export const id: string;\n" }, errors: ["src/a.ts:3"] },
        { write: { "../shared/size.ts": 'export const size = "";\n' }, errors: ["src/a.ts:3", "src/a.ts:4"] },
        {
          write: { "../base.json": tsconfig({ noUnusedLocals: true }) },
          errors: ["src/a.ts:3", "src/a.ts:4", "src/a.ts:5"],
        },
      ],
    });

    scenarioOf("a file is judged by the config that owns it, and not by one that imports it", {
      files: {
        "package.json": '{"type": "module"}',
        "tsconfig.json": tsconfig({}, { include: ["lib"] }),
        "lib/index.ts": 'export { one } from "./one";\n',
        "lib/one.ts": "export const one = 1;\n",
        "perf/tsconfig.json": tsconfig({ module: "nodenext", moduleResolution: "nodenext" }),
        "perf/run.ts": 'import "../lib/index.js";\n',
        "notes/draft.ts": BAD,
      },
      steps: [
        { says: "notes/draft.ts (not in tsconfig)" },
        { args: ["--verify"], says: "verified", dependsOnDaemon: true },
        { args: ["notes/draft.ts"], status: 3, says: "add it to a config's include" },
      ],
    });

    scenarioOf("a line separator in a comment is no end of a line", {
      files: { "tsconfig.json": tsconfig(), "a.ts": `/* one\u2028two */\n${BAD}` },
      truth: { command: [...TSC, "-p", "."], error: TSC_ERROR, hasOtherPlaces: true },
      steps: [{ errors: ["a.ts:2"] }, { args: ["--verify"], errors: ["a.ts:2"], dependsOnDaemon: true }],
    });

    scenarioOf("files with no config are checked as one program", {
      truth: { command: ["sh", "-c", `${TSC.join(" ")} --noEmit --lib es5 *.ts`], error: TSC_ERROR },
      files: {
        "package.json": "{}",
        "a.ts": "export const a = 1;\n",
        "b.ts": 'import { a } from "./a";\nexport const b: number = a;\n',
      },
      steps: [
        {},
        { write: { "a.ts": 'export const a = "";\n' }, errors: ["b.ts:2"] },
        { write: { "c.ts": BAD }, remove: ["b.ts"], errors: ["c.ts:1"] },
        ...(checker.config
          ? []
          : [{ args: ["--verify"], errors: ["c.ts:1"], says: "verified", dependsOnDaemon: true }]),
      ],
    });
  });
}

for (const name of ["TypeScript 5", "TypeScript 7"]) {
  const { prepare } = CHECKERS[name];

  scenario(`${name}: an edit that leaves the declarations' text alone still reaches whoever can see it`, {
    prepare,
    files: {
      "tsconfig.json": tsconfig({ stripInternal: true }),
      "box.ts": "export class Box {\n  private size = 1;\n  /** @internal */\n  weight = 1;\n}\n",
      "pry.ts":
        'import { Box } from "./box";\nexport const size: number = new Box()["size"];\nexport const weight: number = new Box().weight;\n',
      "key.ts": 'export const KEY = "size";\n',
      "peek.ts": 'import { KEY } from "./barrel";\nimport { Box } from "./box";\nnew Box()[KEY].toFixed();\n',
      "level.ts": "export const enum Level { Low = 1 }\nexport const pick = () => 1;\n",
      "barrel.ts": 'export * from "./level";\nexport * from "./key";\n',
      "user.ts":
        'import { Level, pick } from "./barrel";\nexport const low: 1 = Level.Low;\nexport const n: number = pick();\n',
      "more.ts": 'export {};\ndeclare module "./box" { interface Box { colour: string } }\n',
      "paint.ts": 'import { Box } from "./box";\nexport const colour: string = new Box().colour;\n',
    },
    steps: [
      {},
      {
        write: { "box.ts": 'export class Box {\n  private size = "";\n  /** @internal */\n  weight = 1;\n}\n' },
        errors: ["peek.ts:3", "pry.ts:2"],
      },
      {
        write: { "box.ts": 'export class Box {\n  private size = 1;\n  /** @internal */\n  weight = "";\n}\n' },
        errors: ["pry.ts:3"],
      },
      {
        remove: ["pry.ts"],
        write: { "level.ts": 'export const enum Level { Low = 2 }\nexport const pick = () => "";\n' },
        errors: ["user.ts:2", "user.ts:3"],
      },
      {
        remove: ["user.ts"],
        write: { "more.ts": 'export {};\ndeclare module "./box" { interface Box { colour: number } }\n' },
        errors: ["paint.ts:2"],
      },
    ],
  });

  const scales = (body, choice) => ({
    "scale.ts": `export function up(n: number): number {${body}}
export function down(n: number) {}
function same(n: number) {}
export const pick = () => ${choice};\n`,
  });
  const errors = ["use.ts:2", "use.ts:3", "use.ts:4"];

  scenario(`${name}: the notes of errors in other files follow an edit, as a fresh check would place them`, {
    prepare,
    files: {
      "tsconfig.json": tsconfig(),
      ...scales("return n;", "same"),
      "use.ts": 'import { down, pick, up } from "./scale";\nup();\ndown();\npick()();\n',
    },
    steps: [
      { errors },
      { write: scales("\n  const twice = n * 2;\n  return twice;\n", "same"), errors },
      { write: scales("return 1;", "same"), errors },
      { write: scales("return 1;", "(n: number) => {}"), errors },
    ],
  });

  scenario(`${name}: an error with no place stands in the config, for as long as any file causes it`, {
    prepare,
    files: {
      "tsconfig.json": tsconfig(),
      "a.ts": 'export const a = import("./b");\n',
      "b.ts": 'export const b = import("./a");\n',
    },
    steps: [
      { errors: ["a.ts:1", "b.ts:1", "tsconfig.json:1"] },
      { write: { "a.ts": "export {};\n" }, errors: ["b.ts:1", "tsconfig.json:1"] },
      { write: { "b.ts": "export {};\n" } },
    ],
  });

  scenario(`${name}: a large JSON file is read whole, and declarations that the project never makes raise no error`, {
    prepare,
    files: {
      "tsconfig.json": tsconfig({ resolveJsonModule: true }),
      "table.json": JSON.stringify({ filler: "-".repeat(5_000_000), rows: 3 }),
      "a.ts":
        'import table from "./table.json";\nexport const rows: number = table.rows;\nexport const Hidden = class { private x = 1; };\n',
    },
    steps: [{}, { write: { "table.json": '{"rows": "3"}' }, errors: ["a.ts:2"] }],
  });
}

scenario(
  "components that the project's own checker reads are named as not checked while that is missing, and others only counted",
  {
    files: {
      "tsconfig.json": tsconfig({}, { include: ["src/**/*.ts", "src/**/*.vue"] }),
      "src/main.ts": 'import App from "./App.vue";\nexport default App;\n',
      "src/App.vue": "<template><p /></template>\n",
    },
    env: withoutExtras,
    steps: [
      { status: 3, says: /incomplete: src\/App.vue: .*npm install -D vue-tsc/ },
      { write: { "tsconfig.json": tsconfig(), "src/main.ts": "" }, says: "other languages: 1 .vue" },
      { args: ["src/App.vue", "src/main.ts"], status: 3, says: "src/App.vue was not checked" },
    ],
  },
);

scenario("Deno's code is not judged by tsc, also where Deno is not installed", {
  env: withoutExtras,
  files: {
    "tsconfig.json": tsconfig({}, { include: ["a.ts"] }),
    "a.ts": "",
    "edge/deno.json": "{}",
    "edge/serve.ts": "Deno.exit(0);\n",
  },
  steps: [{ says: "edge/serve.ts (Deno is not installed)" }, { args: ["edge"], status: 3, says: "install Deno" }],
});

scenario("a side project is checked if its packages are there, and a member of the workspace always", {
  files: {
    "package.json": '{"workspaces": ["apps/**"]}',
    "tsconfig.json": tsconfig({}, { include: ["src"] }),
    "src/a.ts": "",
    "apps/package.json": '{"dependencies": {"absent": "1"}}',
    "apps/tsconfig.json": tsconfig(),
    "apps/b.ts": 'import { b } from "absent";\nb();\n',
    "examples/package.json": '{"dependencies": {"chart": "1"}}',
    "examples/tsconfig.json": tsconfig(),
    "examples/plot.ts": `import { draw } from "chart";\ndraw();\n${BAD}`,
  },
  steps: [
    { status: 3, says: /examples\/plot.ts \(dependencies not installed\).*not installed; run npm install/ },
    { remove: ["apps"], args: ["examples"], status: 3 },
    {
      write: { "examples/node_modules/chart/index.d.ts": "export function draw(): void;" },
      errors: ["examples/plot.ts:3"],
    },
    { args: ["--exclude", "examples/"], says: "examples/plot.ts (exclude)" },
    { write: { "lspz.toml": '[check]\nexclude = ["plot.*"]\n' }, says: "examples/plot.ts (exclude)" },
  ],
});

scenario(
  "with only typescript-language-server installed, its own TypeScript is used, and hints are given when asked for",
  {
    files: { "tsconfig.json": tsconfig(), "a.ts": `${BAD}export function f(spare: 1) {}\n` },
    prepare(root) {
      link(root, "../bin/node", Bun.which("node"));
      link(
        root,
        "../bin/typescript-language-server",
        join(PROJECT, "node_modules/typescript-language-server/lib/cli.mjs"),
      );
    },
    env: (root) => ({ PATH: join(root, "../bin") }),
    steps: [{ errors: ["a.ts:1"] }, { args: ["--min-severity", "hint"], errors: ["a.ts:1"], says: "1 error, 1 hint" }],
  },
);

scenario("a helper of the server that is killed is replaced within the same call", {
  config: CHECKERS["typescript-language-server"].config,
  files: { "tsconfig.json": tsconfig(), "a.ts": "" },
  steps: [
    {},
    {
      write: { "a.ts": BAD },
      async act(_root, lspz) {
        const [{ pid }] = JSON.parse((await lspz("daemon", "status", "--json")).out).daemons[0].servers;
        const helpers = Bun.spawnSync(["pgrep", "-P", String(pid)])
          .stdout.toString()
          .match(/\d+/g);
        for (const helper of helpers) process.kill(Number(helper), "SIGKILL");
      },
      errors: ["a.ts:1"],
    },
  ],
});
