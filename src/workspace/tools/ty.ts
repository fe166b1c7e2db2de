import { splitLines } from "../../base/text-file.ts";
import { IMPORT_FAULT } from "../languages/python/readiness.ts";
import { type PrintedFinding, Refusal } from "./command.ts";
import { PYTHON_FILES } from "./extensions.ts";
import { each } from "./gate/flag-list.ts";
import type { Declaration } from "./gate/types.ts";
import { environmentVariables, shortCommandLine } from "./python-commands.ts";
import type { Tool } from "./tool.ts";

const TY: Declaration = {
  tool: "ty",
  commands: ["ty check"],
  flags: `--project=path --config-file=path --extra-search-path=path --typeshed=path --error-on-warning --force-exclude
    --respect-ignore-files --no-respect-ignore-files
    ${each("--python-version|--target-version --python-platform|--platform --error --warn --ignore --exclude", "value")}`,
  dropped: each("--python|--venv --config|-c --output-format --color", "value"),
  noCheck: "--watch|-W --exit-zero",
  fixes: "--add-ignore --fix",
  hooks: { ty: { entry: "ty check", pass_filenames: false } },
};

const FINDING = /^(.+?)(?::cell (\d+))?:(\d+):(\d+): (\w+)\[([\w-]+)\] (.*)$/gm;
const CHECKING = / DEBUG Checking file ['`](.+)['`]$/gm;
const LOGGED = /^\S+ \S+ +(?:DEBUG|INFO) /;

function findingOf([, path = "", cell, line, column, severity, code, message = ""]: RegExpMatchArray): PrintedFinding {
  return { path, cell: Number(cell ?? 0), line: Number(line), column: Number(column), severity, code, message };
}

export const ty: Tool = {
  name: "ty",
  role: "checker",
  install: "pip install ty",
  extensions: PYTHON_FILES,
  declaration: TY,
  markers: { "ty.toml": true, "pyproject.toml": /^\s*\[+tool\.ty\b/m },
  commandLine: (task) => shortCommandLine("ty check", task),
  command: {
    // Only its debug log names the files that it checks.
    args: ({ task }) => [
      "check",
      "-vv",
      "--output-format=concise",
      "--no-progress",
      ...task.flags,
      "--",
      ...task.targets,
    ],
    env: (run) => ({ ...environmentVariables(run), TY_LOG: undefined, TY_LOG_PROFILE: undefined }),
    columns: "code points",
    read({ stdout, stderr, status }) {
      const covers = [...stderr.matchAll(CHECKING)].map(([, path = ""]) => path);
      const words = splitLines(`${stderr}\n${stdout}`).filter((line) => !LOGGED.test(line));
      if (status > 1 || covers.length === 0) throw new Refusal(words.join("\n").trim() || "it checked no file");
      return { findings: [...stdout.matchAll(FINDING)].map(findingOf), covers };
    },
  },
  causes: IMPORT_FAULT,
  failsToRun: /^(?:invalid-syntax|unresolved-reference)$/,
};
