import { findPrograms } from "../../../io/programs.ts";
import { leftOut } from "../../verdicts.ts";
import { PYTHON_FILES } from "../extensions.ts";
import type { Declaration, Variables } from "../gate/types.ts";
import { shortCommandLine } from "../python-commands.ts";
import { hasServer } from "../server-checker.ts";
import type { Tool } from "../tool.ts";
import { pyrightProgram } from "./program.ts";
import { rulesOf } from "./rules.ts";
import { warmPyright } from "./warm.ts";

const PYRIGHT_LINE = {
  flags:
    "--project|-p=path --typeshedpath|-t=path --warnings --skipunannotated --level=value --pythonversion=value --pythonplatform=value",
  dropped: "--pythonpath=value --venvpath|-v=value --threads=optional --gitlabcodequality=value --baselinefile=value",
  noCheck: "--watch|-w --verifytypes=value --createstub=value --writebaseline",
};

function pyrightAction(inputs: Partial<Variables>): string {
  const valued = ["project", "level", "python-version", "python-platform", "verify-types"]
    .filter((name) => inputs[name])
    .map((name) => `--${name.replace("-", "")} ${inputs[name]}`);
  return ["pyright", ...valued, inputs.warnings === "true" ? "--warnings" : "", inputs["extra-args"]].join(" ");
}

const PYRIGHT: Declaration = {
  tool: "pyright",
  commands: ["pyright"],
  ...PYRIGHT_LINE,
  hooks: { pyright: { entry: "pyright", types_or: ["python", "pyi"] } },
  actions: { "jakebailey/pyright-action": pyrightAction },
};

const BASEDPYRIGHT: Declaration = {
  tool: "basedpyright",
  commands: ["basedpyright"],
  ...PYRIGHT_LINE,
  hooks: { basedpyright: { entry: "basedpyright", types_or: ["python", "pyi"] } },
};

const NOT_INCLUDED = leftOut("not in pyright's config", "add it to the config's include");
const NOT_A_TARGET = leftOut("not in the project's check", "add it to pyright's targets");
const NOTEBOOK = leftOut("pyright reads no notebooks", "declare basedpyright");

const basedpyright: Tool = {
  name: "basedpyright",
  role: "checker",
  install: "pip install basedpyright, or npm install -g basedpyright",
  extensions: PYTHON_FILES,
  declaration: BASEDPYRIGHT,
  markers: { "pyproject.toml": /^\s*\[+tool\.basedpyright\b/m },
  commandLine: (task) => shortCommandLine(task.tool.name, task),
  command: (task, site) => pyrightProgram(task, rulesOf(task, site)),
  warm: (task, site) => warmPyright(task, rulesOf(task, site)),
  skips(task, site) {
    const { holds, readsNotebooks } = rulesOf(task, site);
    const unheld = task.targets.length > 0 ? NOT_A_TARGET : NOT_INCLUDED;
    return (path) => (!readsNotebooks && path.endsWith(".ipynb") ? NOTEBOOK : holds(path) ? undefined : unheld);
  },
  causes: /^(?:reportMissingImports|undefined)$/,
  failsToRun: /^reportUndefinedVariable$/,
  echoes: /^report(?:Unknown|Any$)/,
};

const pyright: Tool = {
  ...basedpyright,
  name: "pyright",
  install: "npm install -g pyright, or pip install basedpyright",
  declaration: PYRIGHT,
  markers: { "pyrightconfig.json": true, "pyproject.toml": /^\s*\[+tool\.pyright\b/m },
  isInstalled: (project, site) =>
    (hasServer(project, site) && !project.server.records[0]?.isOptional) ||
    findPrograms("pyright", { root: project.root, workspace: site.workspace }).length > 0,
};

export const pyrightTools = [basedpyright, pyright];
