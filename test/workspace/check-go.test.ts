import { expect } from "bun:test";
import { folder, needing, snapshot } from "../support/environment.ts";
import { write } from "../support/files.ts";
import { goModule } from "../support/manifests.ts";
import { scenario } from "../support/scenario.ts";
import { lspzIn, stopDaemonsAfterEach } from "../support/workspace.ts";

stopDaemonsAfterEach();

const needs = ["go", "gopls"];
const go = (line) => ({ command: ["sh", "-c", line], error: /^(?:vet: )?(\S+?):(\d+):(?:\d+:)? /gm, stopsEarly: true });
const gate = (line) => ({ "lspz.toml": `[check]\ntools = ["${line}"]\n` });
const MISPRINT = 'import "fmt"\n\nfunc say() { fmt.Printf("%d", "s") }\n';
const TAGGED = {
  "go.mod": goModule("tide"),
  "a.go": "package tide\n",
  "slow/a.go": '//go:build slow\n\npackage slow\n\nvar N int = ""\n',
};

scenario("a folder that only a build tag takes in is left out", {
  needs,
  files: TAGGED,
  steps: [
    { says: "slow/a.go (not built)" },
    { args: ["slow"], status: 3, says: "buildFlags" },
    { write: { "slow/a.go": 'package slow\n\nvar N int = ""\n' }, errors: ["slow/a.go:3"] },
  ],
});

scenario("a build constraint that comes after edits to a file's body leaves the file out", {
  needs,
  files: { "go.mod": goModule("tide"), "a.go": "package tide\n", "b.go": "package tide\n" },
  steps: [
    { args: ["--verify"] },
    { write: { "b.go": "package tide\nvar N = 1\n" }, args: ["--verify"] },
    { write: { "b.go": "package tide\nvar N = 2\n" }, args: ["--verify"], says: "2 files checked" },
    {
      write: { "b.go": '//go:build slow\n\npackage tide\nvar N int = ""\n' },
      args: ["--verify"],
      says: "b.go (not built)",
    },
  ],
});

scenario("the user's build flags decide what is built", {
  needs,
  files: TAGGED,
  config: '[servers.gopls.settings]\nbuildFlags = ["-tags=slow"]\n',
  truth: go("go vet -tags=slow ./..."),
  steps: [{ errors: ["slow/a.go:5"] }, { args: ["--verify"], errors: ["slow/a.go:5"], says: "verified" }],
});

scenario("an embedded file that goes, and comes back, is seen", {
  needs,
  files: {
    "go.mod": goModule("tide"),
    "a.go": 'package tide\n\nimport _ "embed"\n\n//go:embed data/table.csv\nvar Table string\n',
    "data/table.csv": "1\n",
  },
  steps: [
    {},
    { remove: ["data/table.csv"], errors: ["a.go:5"] },
    { args: ["--verify"], errors: ["a.go:5"] },
    { write: { "data/table.csv": "2\n" } },
  ],
});

scenario("an edit to a module that another puts in place with replace reaches it, also from outside the workspace", {
  needs,
  files: {
    "go.mod": goModule(
      "app",
      "require (\n\tnear v0.0.0\n\tfar v0.0.0\n)\nreplace near => ./near\nreplace far => ../far\n",
    ),
    "a.go": 'package app\n\nimport (\n\t"far"\n\t"near"\n)\n\nvar A int = near.N\nvar B int = far.N\n',
    "near/go.mod": goModule("near"),
    "near/n.go": "package near\n\nvar N = 1\n",
    "../far/go.mod": goModule("far"),
    "../far/n.go": "package far\n\nvar N = 1\n",
  },
  steps: [
    { says: "2 files checked" },
    { write: { "near/n.go": 'package near\n\nvar N = ""\n' }, errors: ["a.go:8"] },
    { write: { "../far/n.go": 'package far\n\nvar N = ""\n' }, errors: ["a.go:8", "a.go:9"] },
  ],
});

scenario("an example module that lacks its dependencies is left out, and one that has them is checked", {
  needs,
  files: {
    "go.mod": goModule("tide"),
    "a.go": "package tide\n",
    "examples/go.mod": goModule("examples", "require example.test/nowhere v1.2.3\n"),
    "examples/main.go": 'package main\n\nimport "example.test/nowhere"\n\nfunc main() { nowhere.Go() }\n',
  },
  steps: [
    { says: "examples/main.go (dependencies not installed)" },
    { args: ["examples"], status: 3 },
    {
      write: {
        "examples/go.mod": goModule("examples"),
        "examples/main.go": "package main\n\nfunc main() { gone() }\n",
      },
      errors: ["examples/main.go:3"],
    },
  ],
});

scenario("what go vet fails on is an error, in test packages too, and a broken go.mod is never clean", {
  needs,
  files: {
    "go.mod": goModule("tide"),
    "a.go": "package tide\n",
    "a_test.go": 'package tide_test\n\nimport "fmt"\n\nfunc say() { fmt.Printf("%d", "s") }\n',
  },
  steps: [
    { errors: ["a_test.go:5"] },
    { args: ["--verify"], errors: ["a_test.go:5"], says: "verified" },
    { write: { "a_test.go": "package tide_test\n" } },
    {
      write: {
        "go.mod": goModule("tide", "require example.test/nowhere v1.2.3\n"),
        "go.sum": `example.test/nowhere v1.2.3 h1:${"A".repeat(43)}=\nexample.test/nowhere v1.2.3/go.mod h1:${"A".repeat(43)}=\n`,
        "a.go": 'package tide\n\nimport _ "example.test/nowhere"\n',
      },
      status: 3,
      says: "modules are not downloaded; run go mod download",
    },
    { args: ["--verify"], status: 3, says: "run go mod download" },
    { write: { "go.mod": "modul tide\n" }, errors: ["go.mod:1"], status: 3 },
  ],
});

scenario("a body that makes its function a printf wrapper is seen by callers in other packages", {
  needs,
  files: {
    "go.mod": goModule("tide"),
    "say/say.go": 'package say\n\nimport "fmt"\n\nfunc Say(format string, args ...any) {\n\tfmt.Print(format)\n}\n',
    "a.go": 'package tide\n\nimport "tide/say"\n\nfunc A() { say.Say("%d", "s") }\n',
  },
  steps: [
    {},
    {
      write: {
        "say/say.go":
          'package say\n\nimport "fmt"\n\nfunc Say(format string, args ...any) {\n\tfmt.Printf(format, args...)\n}\n',
      },
      errors: ["a.go:5"],
    },
  ],
});

scenario("the gate's command says which tags, packages, tests and analyzers count", {
  needs,
  files: {
    ...TAGGED,
    ...gate("go test ./..."),
    "a.go": "package tide\n\nfunc same(n int) { n = n }\n",
    "a_test.go": `package tide\n\n${MISPRINT}`,
  },
  steps: [
    { errors: ["a_test.go:5"], truth: go("go vet -printf ./...") },
    { args: ["--verify"], errors: ["a_test.go:5"], truth: go("go vet -printf ./...") },
    { write: gate("go build ./..."), args: ["--verify"], says: /verified.*Go tests/, truth: go("go build ./...") },
    { write: gate("go vet -tags slow ./slow"), errors: ["slow/a.go:5"], truth: go("go vet -tags slow ./slow") },
  ],
});

const FILLER = Object.fromEntries(Array.from({ length: 5100 }, (_, index) => [`out/a/${index}`, ""]));

scenario("a package that ./... passes over is compiled once it is imported, also deep in a big ignored folder", {
  needs,
  files: {
    ...FILLER,
    ".gitignore": "out\n",
    "go.mod": goModule("tide"),
    "a.go": 'package tide\n\nimport "tide/out/b/c/made"\n\nvar N int = made.N\n',
    "out/b/c/made/made.go": "package made\n\nvar N = 1\n",
    "_gen/gen.go": 'package gen\n\nvar N int = ""\n',
  },
  steps: [
    { says: "_gen/gen.go (not built)" },
    { write: { "out/b/c/made/made.go": 'package made\n\nvar N = ""\n' }, errors: ["a.go:5"] },
    { write: { "a.go": 'package tide\n\nimport _ "tide/_gen"\n' }, errors: ["_gen/gen.go:3"] },
    { write: { "_gen/gen.go": `package gen\n\n${MISPRINT}` } },
  ],
});

scenario("without gopls, go vet checks a module, and what it never reached is not clean", {
  needs: ["go"],
  config: '[servers.gopls]\ncommand = ["absent-gopls"]\n',
  files: {
    "go.mod": goModule("tide"),
    "low/low.go": 'package low\n\nvar N int = ""\n',
    "a.go": `package tide\n\nimport _ "tide/low"\n${MISPRINT}`,
  },
  steps: [
    { errors: ["low/low.go:3"], says: "a.go cannot be checked until low/low.go is fixed" },
    { write: { "low/low.go": "package low\n" }, errors: ["a.go:6"] },
  ],
});

needing(...needs)("in a go.work that lacks checksums, nothing is written, and its own faults stand in it", async () => {
  const manifest = "module example.com/dep\ngo 1.21\n";
  const GOMODCACHE = folder({
    "cache/download/example.com/dep/@v/v1.0.0.mod": manifest,
    "cache/download/example.com/dep/@v/v1.0.0.ziphash": `h1:${"A".repeat(43)}=`,
    "example.com/dep@v1.0.0/go.mod": manifest,
    "example.com/dep@v1.0.0/dep.go": "package dep\n\nconst N = 1\n",
  });
  const root = folder({
    ".git/HEAD": "",
    "go.work": 'go 1.21\n\nuse (\n\t"./a b" // quoted\n)\n\nreplace near v1.0.0 => ./near\n',
    "near/go.mod": "module near\ngo 1.21\n",
    "near/near.go": "package near\n\nconst N = 1\n",
    "a b/go.mod": "module a\ngo 1.21\nrequire example.com/dep v1.0.0\nrequire near v1.0.0\n",
    "a b/a.go": 'package a\n\nimport (\n\t"example.com/dep"\n\t"near"\n)\n\nvar Sum int = dep.N + near.N\n',
  });
  const lspz = lspzIn(root, { GOMODCACHE, GONOSUMDB: "example.com" });
  const before = snapshot(root);
  for (const args of [["check"], ["check", "--verify"], ["symbol", "Sum"]])
    expect(await lspz(...args)).toMatchObject({ status: 0 });
  expect(snapshot(root)).toEqual(before);
  expect((await lspz("rename", "near/near.go:3:N", "Count")).out).toContain("2 edits in 2 files");
  write(root, { "near/near.go": 'package near\n\nconst Count = ""\n' });
  expect(await lspz("check")).toMatchObject({ status: 1, out: expect.stringContaining('"a b/a.go":8:') });
  write(root, { "go.work": 'go 1.21\n\nuse "./a b"\nnonsense\n' });
  expect((await lspz("check")).out).toMatch(/(?:^|\s)go\.work:4:/);
});

needing(...needs)("an edit and a rename reach a module outside the go.work that uses one of its members", async () => {
  const root = folder({
    ".git/HEAD": "",
    "go.work": "go 1.21\nuse ./lib\n",
    "lib/go.mod": "module lib\ngo 1.21\n",
    "lib/lib.go": "package lib\n\nconst Depth = 1\n",
    "apart/go.mod": "module apart\ngo 1.21\nrequire lib v1.0.0\nreplace lib => ../lib\n",
    "apart/a.go": 'package apart\n\nimport "lib"\n\nvar N int = lib.Depth\n',
  });
  const lspz = lspzIn(root);
  expect((await lspz("rename", "lib/lib.go:3:Depth", "Level")).out).toContain("2 edits in 2 files");
  write(root, { "lib/lib.go": 'package lib\n\nconst Level = ""\n' });
  expect(await lspz("check")).toMatchObject({ status: 1, out: expect.stringContaining("apart/a.go:5:") });
});
