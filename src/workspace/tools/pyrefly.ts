import { splitLines } from "../../base/text-file.ts";
import { IMPORT_FAULT } from "../languages/python/readiness.ts";
import { type PrintedFinding, Refusal } from "./command.ts";
import { PYTHON_FILES } from "./extensions.ts";
import { each } from "./gate/flag-list.ts";
import type { Declaration } from "./gate/types.ts";
import { environmentVariables, shortCommandLine } from "./python-commands.ts";
import type { Tool } from "./tool.ts";

const PYREFLY: Declaration = {
  tool: "pyrefly",
  commands: ["pyrefly check"],
  flags: `--config|-c=path --search-path=path --baseline=path --check-unannotated-defs=optional --permissive-ignores=optional
    ${each("--python-version --python-platform --project-excludes --min-severity --error --warn --ignore --info", "value")}
    ${each("--ignore-missing-imports --replace-imports-with-any --untyped-def-behavior --enabled-ignores", "value")}`,
  dropped: each(
    "--output|-o --output-format --threads|-j --color --python-interpreter-path --site-package-path --conda-environment",
    "value",
  ),
  noCheck: "--watch --update-baseline",
  fixes: "--suppress-errors --remove-unused-ignores",
  hooks: { "pyrefly-check": { entry: "pyrefly check", pass_filenames: false } },
};

interface PyreflyFinding extends Pick<PrintedFinding, "path" | "cell" | "line" | "column" | "severity"> {
  readonly name: string;
  readonly description: string;
}

function findingOf({
  path,
  cell,
  line,
  column,
  severity,
  name: code,
  description: message,
}: PyreflyFinding): PrintedFinding {
  return { path, cell, line, column, severity, code, message };
}

const CHOOSES_FILES = /^--(?:config|project-excludes|search-path)=/;

function coveredIn(dump: string): string[] {
  const lists = [...dump.matchAll(/^ {2}Covered files:\r?\n((?: {4}.*\r?\n?)*)/gm)];
  return lists.flatMap(([, list = ""]) => splitLines(list).flatMap((line) => line.trim() || []));
}

export const pyrefly: Tool = {
  name: "pyrefly",
  role: "checker",
  install: "pip install pyrefly",
  extensions: PYTHON_FILES,
  declaration: PYREFLY,
  markers: { "pyrefly.toml": true, "pyproject.toml": /^\s*\[+tool\.pyrefly\b/m },
  commandLine: (task) => shortCommandLine("pyrefly check", task),
  command: {
    args: ({ task }) => ["check", "--output-format=json", ...task.flags, "--", ...task.targets],
    env: environmentVariables,
    columns: "code points",
    async read({ stdout, stderr, status }, { task, ask }) {
      const findings: PrintedFinding[] = JSON.parse(stdout).errors.map(findingOf);
      const choosing = task.flags.filter((flag) => CHOOSES_FILES.test(flag));
      const listed = await ask(["dump-config", "--max-files=all", ...choosing, "--", ...task.targets]);
      const covers = coveredIn(listed.stdout);
      // With a config that does not parse, it goes on by its defaults.
      const complaints = splitLines(stderr).filter((line) => /^\s*ERROR /.test(line));
      if (complaints.length > 0 || status > 1) throw new Refusal(complaints.join("\n") || stderr);
      if (covers.length === 0) throw new Refusal(listed.stderr || "it listed no file");
      return { findings, covers };
    },
  },
  causes: IMPORT_FAULT,
  failsToRun: /^(?:parse-error|invalid-syntax|unknown-name)$/,
};
