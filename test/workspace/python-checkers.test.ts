/** mypy, ty and pyrefly. pyright is in check-python.test.ts. */
import { expect } from "bun:test";
import { readdirSync, realpathSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { ENV, folder, isAlive, needing, until } from "../support/environment.ts";
import { link, write } from "../support/files.ts";
import { errorPlaces } from "../support/languages.ts";
import { editScenario, scenario } from "../support/scenario.ts";
import { lspzIn, makeEnvironment, stopDaemonsAfterEach } from "../support/workspace.ts";

stopDaemonsAfterEach();

const DEPTH = "def depth(unit: str) -> int:\n    return 1\n";
const MAIN = "from sea import depth\n\ndepth('m')\n";
const mypy = (...args) => ({
  command: ["mypy", `--cache-dir=${folder()}`, ...args],
  error: /^(\S+?):(\d+): error/gm,
});
const mypyPids = async (lspz) =>
  [...(await lspz("daemon", "status")).out.matchAll(/mypy: pid (\d+)/g)].map(([, pid]) => Number(pid));
const isWaiting = (pid) => Bun.spawnSync(["ps", "-ww", "-o", "args=", "-p", String(pid)]).stdout.includes("standby");
const waitingMypy = (lspz) => until(async () => (await mypyPids(lspz)).find(isWaiting));
/** Writes a text of the same size, and puts the file's time back. */
const disguised = (path, text) => (root) => {
  const { atime, mtime } = statSync(join(root, path));
  write(root, { [path]: text });
  utimesSync(join(root, path), atime, mtime);
};

scenario(
  "mypy with no targets uses the project's environment, passes over a second module of a name, and leaves nothing",
  {
    needs: ["mypy", "python3"],
    files: {
      "mypy.ini": "[mypy]\njunit_xml = junit.xml\nlinecount_report = counts\n",
      "sea.py": DEPTH,
      "main.py": `${MAIN}import meter\n`,
      "tools/main.py": "",
    },
    prepare: (root) => makeEnvironment(root, { "meter/__init__.py": "", "meter/py.typed": "" }),
    truth: mypy("--config-file=", "--python-executable=.venv/bin/python", "main.py"),
    steps: [
      { args: ["--verify"], says: "tools/main.py (not read by mypy)" },
      { act: disguised("sea.py", DEPTH.replace("str", "int")), args: ["main.py"], errors: ["main.py:3"] },
      { write: { "sea.py": "def (" }, errors: ["sea.py:1"], says: "until sea.py is fixed" },
      {
        write: { "sea.py": DEPTH, "mypy.ini": "[mypy]\nstrict\n" },
        act: (root) => expect(readdirSync(root).filter((name) => /junit|counts|cache/.test(name))).toEqual([]),
        args: ["mypy.ini", "main.py"],
        errors: ["mypy.ini:2"],
      },
    ],
  },
);

for (const [name, config] of [
  ["mypy", { "mypy.ini": "[mypy]\n" }],
  ["pyright", { "pyrightconfig.json": "{}" }],
]) {
  needing(name, "python3")(`${name}'s own answer is not reused after an installed package is edited`, async () => {
    const root = folder({ ".git/HEAD": "", ...config, "main.py": MAIN });
    const packages = makeEnvironment(root, { "sea/__init__.py": DEPTH, "sea/py.typed": "" });
    // Where CI is set, no warm checker starts that could notice the edit in the program's place.
    const check = () => lspzIn(root, { CI: "true" })("check", "--verify", "--format", "raw");
    expect((await check()).status).toBe(0);
    write(packages, { "sea/__init__.py": DEPTH.replace("str", "int") });
    expect(errorPlaces((await check()).out)).toEqual(["main.py:3"]);
  });
}

const hook = (args) => ({
  ".pre-commit-config.yaml": `repos:
  - repo: https://github.com/pre-commit/mirrors-mypy
    rev: v1.0.0
    hooks:
      - { id: mypy, args: [${args}], additional_dependencies: [sea==1.0, unimported] }
`,
});
const TYPED_SEA = { "sea/__init__.py": DEPTH, "sea/py.typed": "" };
const NO_SEA = "declared packages are not installed (sea); run pip install sea";

scenario("a package that only mypy's hook declares is needed, also where missing imports are ignored", {
  needs: ["mypy", "python3"],
  files: { ...hook(""), "main.py": MAIN.replace("'m'", "1") },
  prepare: (root) => makeEnvironment(root),
  truth: mypy("--python-executable=.venv/bin/python", "main.py"),
  steps: [
    { status: 3, says: NO_SEA },
    { write: hook("--ignore-missing-imports"), status: 3, says: NO_SEA },
    { act: (root) => makeEnvironment(root, TYPED_SEA), errors: ["main.py:3"] },
  ],
});

scenario("with no environment of its own, a project's hook finds its packages in the Python on PATH", {
  needs: ["mypy", "python3"],
  files: { ...hook("--ignore-missing-imports"), "main.py": MAIN.replace("'m'", "1") },
  prepare: (root) => makeEnvironment(join(root, "..", "elsewhere"), TYPED_SEA),
  env: (root) => ({ PATH: `${join(root, "..", "elsewhere", ".venv", "bin")}:${ENV.PATH}` }),
  truth: mypy("--python-executable=../elsewhere/.venv/bin/python", "main.py"),
  steps: [{ errors: ["main.py:3"] }],
});

needing("mypy")("mypy checks a project that has no language server", async () => {
  const bin = folder();
  link(bin, "mypy", Bun.which("mypy", { PATH: ENV.PATH }));
  const root = folder({ "mypy.ini": "[mypy]\n", "a.py": "a: int = ''\n" });
  const { out, status } = await lspzIn(root, { PATH: bin })("check", "--format", "raw", "--no-daemon");
  expect([status, errorPlaces(out)]).toEqual([1, ["a.py:1"]]);
});

needing("mypy")("dmypy takes over after an edit, gives mypy's answers, and ends with the daemon", async () => {
  const root = folder({
    ".git/HEAD": "",
    "mypy.ini": "[mypy]\nwarn_unused_ignores = True\nlocal_partial_types = True\n",
    "sea.py": DEPTH,
    "main.py": `${MAIN}def dive() -> None:\n    depth(1)  # type: ignore\n`,
    "idle.py": "a = 1  # type: ignore\nimport later\n",
  });
  const lspz = lspzIn(root);
  const answers = async () => (await lspz("daemon", "log")).out.split("dmypy answers").length - 1;
  const errors = async (...args) => errorPlaces((await lspz("check", "--format", "raw", ...args)).out);
  const afterEdit = async (edit) => {
    const before = await answers();
    edit(root);
    const found = await errors();
    expect(await answers()).toBe(before + 1);
    return found;
  };
  const writing = (files) => () => write(root, files);
  await errors();
  const first = await waitingMypy(lspz);
  expect(await mypyPids(lspz)).toEqual([first]);
  write(root, { "sea.py": `${DEPTH}\n` });
  await until(async () => (await errors()) && (await answers()) > 0, 100_000);

  const retyped = `${DEPTH.replace("str", "int")}\n`;
  expect(await afterEdit(disguised("sea.py", retyped))).toEqual(["idle.py:1", "idle.py:2", "main.py:3", "main.py:5"]);
  expect(await afterEdit(writing({ "later.py": "" }))).toEqual(["idle.py:1", "main.py:3", "main.py:5"]);
  write(root, { "sea.py": "def (" });
  expect(await errors()).toEqual(["sea.py:1"]);
  expect(await afterEdit(writing({ "sea.py": `import json\n${DEPTH}` }))).toEqual(["idle.py:1"]);
  // A module that goes may have hidden another of its name, so the command answers and dmypy starts again.
  const before = await answers();
  rmSync(join(root, "later.py"));
  expect([await errors(), await answers()]).toEqual([["idle.py:1", "idle.py:2"], before]);
  await until(async () => (await errors()) && (await answers()) > before, 100_000);
  expect(await errors("--verify")).toEqual(["idle.py:1", "idle.py:2"]);
  expect((await lspz("daemon", "log")).out).not.toContain("disagrees");

  await waitingMypy(lspz);
  const pids = await mypyPids(lspz);
  expect(pids).toHaveLength(2);
  await lspz("daemon", "stop");
  await until(() => !pids.some(isAlive));
});

needing("mypy", "python3")("a mypy that was started ahead sees the packages of now, and may be killed", async () => {
  const root = folder({ ".git/HEAD": "", "mypy.ini": "[mypy]\nfiles = main.py\nignore_missing_imports = True\n" });
  const [linked, late] = [folder(), join(folder(), "late")];
  const python = join(dirname(realpathSync(Bun.which("mypy", { PATH: ENV.PATH }))), "python3");
  Bun.spawnSync([python, "-m", "venv", "--without-pip", "--system-site-packages", join(root, ".venv")]);
  const packages = join(root, ".venv", "lib", readdirSync(join(root, ".venv", "lib"))[0], "site-packages");
  const script = `#!${root}/.venv/bin/python\nfrom mypy.__main__ import console_entry\nconsole_entry()\n`;
  writeFileSync(join(root, ".venv", "bin", "mypy"), script, { mode: 0o755 });
  const typed = { "__init__.py": DEPTH, "py.typed": "" };
  write(join(linked, "lake"), typed);
  write(packages, { "late.pth": late });
  const lspz = lspzIn(root);
  let edits = 0;
  const errors = async () => {
    write(root, { "main.py": `import sea, lake\nsea.depth(1)\nlake.depth(1)\nedits = ${edits++}\n` });
    const { out } = await lspz("check", "--verify", "--format", "raw");
    await waitingMypy(lspz);
    return errorPlaces(out);
  };
  // A waiting mypy starts afresh whenever its packages are new, which would hide what is tested here.
  await until(() => Date.now() - statSync(packages).ctimeMs > 3000);
  expect(await errors()).toEqual([]);
  write(join(late, "sea"), typed);
  expect(await errors()).toEqual(["main.py:2"]);
  write(packages, { "linked.pth": linked });
  expect(await errors()).toEqual(["main.py:2", "main.py:3"]);
  const pid = await waitingMypy(lspz);
  process.kill(pid, "SIGKILL");
  await until(async () => !(await mypyPids(lspz)).includes(pid));
  expect(await errors()).toEqual(["main.py:2", "main.py:3"]);
});

for (const [name, command, error, excluding] of [
  ["ty", ["ty", "check", "--output-format=concise"], /^(\S+):(\d+):\d+: error/gm, '[src]\nexclude = ["old.py"]\n'],
  [
    "pyrefly",
    ["pyrefly", "check", "--output-format=min-text"],
    /^ERROR (\S+):(\d+):/gm,
    'project-excludes = ["old.py"]\n',
  ],
]) {
  const files = { "pyproject.toml": `[tool.${name}]\n`, "sea.py": DEPTH, "main.py": MAIN };
  scenario(`${name}, where the project is set up for it`, {
    needs: [name],
    files,
    truth: { command, error },
    steps: [
      { args: ["--verify"], says: "verified" },
      {
        write: { "sea.py": DEPTH.replace("str", "int").replace("return 1", "return ''") },
        errors: ["main.py:3", "sea.py:2"],
      },
      {
        write: { "sea.py": DEPTH, "old.py": "a: int = ''\n", [`${name}.toml`]: excluding },
        says: `old.py (not read by ${name})`,
      },
      { write: { [`${name}.toml`]: "[[" }, status: 3, says: `${name}.toml` },
    ],
  });
}

for (const name of ["mypy", "ty", "pyrefly"]) {
  editScenario(`a server navigates, and adds missing imports, where ${name} is the checker`, {
    needs: [name],
    files: { "pyproject.toml": `[tool.${name}]\n`, "sea.py": DEPTH, "main.py": MAIN },
    steps: [
      { run: "symbol depth", says: "sea.py:1-2 function depth" },
      { run: "rename depth sounding", files: { "main.py": /import sounding\n\nsounding/ } },
      { write: { "more.py": "print(sounding('m'))\n" }, run: "fix", files: { "more.py": /^from \w+ import sounding/ } },
    ],
  });
}
