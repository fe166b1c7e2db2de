import { IMPORT_FAULT } from "../../languages/python/readiness.ts";
import { each } from "../gate/flag-list.ts";
import type { Declaration } from "../gate/types.ts";
import { shortCommandLine } from "../python-commands.ts";
import { markersNamed, type Tool } from "../tool.ts";
import { mypyProgram } from "./program.ts";
import { setupOf } from "./setup.ts";
import { warmMypy } from "./warm.ts";

const MYPY: Declaration = {
  tool: "mypy",
  commands: ["mypy", "dmypy run"],
  flags: `--config-file=path --strict* --no-strict* --allow-* --disallow-* --warn-* --no-warn-* --check-untyped-defs
    --no-check-untyped-defs --implicit-optional --no-implicit-optional --implicit-reexport --no-implicit-reexport
    --extra-checks --local-partial-types --no-local-partial-types --ignore-missing-imports --follow-untyped-imports
    --namespace-packages --no-namespace-packages --explicit-package-bases --scripts-are-modules --exclude-gitignore
    --no-site-packages --no-silence-site-packages --report-deprecated-as-note --custom-typeshed-dir=path
    ${each("--package|-p --module|-m --exclude --python-version --platform --follow-imports --always-true", "value")}
    ${each("--always-false --enable-error-code --disable-error-code --enable-incomplete-feature", "value")}
    ${each("--untyped-calls-exclude --deprecated-calls-exclude", "value")}`,
  dropped: each(
    `--python-executable --cache-dir --output|-O --junit-xml --junit-format --custom-typing-module --num-workers|-n
    --html-report --txt-report --xml-report --any-exprs-report --cobertura-xml-report --linecount-report --log-file
    --linecoverage-report --lineprecision-report --xslt-html-report --xslt-txt-report --timeout --soft-error-limit`,
    "value",
  ),
  noCheck: "-V --command|-c=value --shadow-file=value",
  env: { MYPYPATH: "path" },
  hooks: {
    mypy: { entry: "mypy", args: ["--ignore-missing-imports", "--scripts-are-modules"], types_or: ["python", "pyi"] },
  },
};

export const mypy: Tool = {
  name: "mypy",
  role: "checker",
  install: "pip install mypy",
  extensions: [".py", ".pyi"],
  declaration: MYPY,
  markers: {
    ...markersNamed("mypy.ini", ".mypy.ini"),
    "pyproject.toml": /^\s*\[+tool\.mypy\b/m,
    "setup.cfg": /^\[mypy\]/m,
  },
  commandLine: (task, site) => shortCommandLine("mypy", { ...task, ...setupOf(task, site).typed }),
  command: (task, site) => mypyProgram(setupOf(task, site)),
  warm: (task, site) => warmMypy(setupOf(task, site)),
  causes: IMPORT_FAULT,
  failsToRun: /^(?:syntax|name-defined)$/,
  echoes: /^(?:no-any-return|no-any-unimported|untyped-decorator|unused-ignore)$/,
};
