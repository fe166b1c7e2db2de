/** The command of pyright or basedpyright. Its JSON names no clean file, so its text and statistics are read. */

import { dirname } from "node:path";
import { readOrEmpty } from "../../../base/files.ts";
import { looseJson } from "../../../base/manifests.ts";
import { pathOf } from "../../../base/paths.ts";
import { splitLines } from "../../../base/text-file.ts";
import type { Finished } from "../../../io/commands.ts";
import { programFolders, requireProgram } from "../../../io/programs.ts";
import { matcher } from "../../languages/python/config.ts";
import { interpreterOf } from "../../languages/python/environments.ts";
import { pyrightVariables } from "../../languages/python/pyright-variables.ts";
import { UNPARSABLE } from "../../languages/python/server-log.ts";
import type { CheckerSpec } from "../checker.ts";
import { type Command, type PrintedFinding, type Reading, Refusal, type Run } from "../command.ts";
import { commandSpec } from "../command-checker.ts";
import { asOperand } from "../python-commands.ts";
import type { Invocation } from "../tool.ts";
import type { Rules } from "./rules.ts";

const FINDING = /^ {2}(\S.*?)(?::(\d+))??(?::(\d+):(\d+) -|:) (error|warning|information): (.*)$/;
const RULE = / \((report\w+)\)$/;
const TOTALS = /^\d+ errors?, \d+ warnings?, /m;
const CHECKED = /^\d+ms: (.+?)\r?$/gm;
const SEARCH_PATHS = /^ {2}Search paths:\r?\n((?: {4}.*\r?\n)*)/gm;
const IMPORTED = /^ {4}(\S.*\.pyi?)\r?$/gm;
const BAD_CONFIG = 3;

/** The nearest program. basedpyright may stand in for pyright. */
function programOf({ task: { tool }, folder, workspace }: Run): string[] {
  const place = { root: folder, workspace };
  const found = programFolders(place)
    .values()
    .flatMap((PATH) => [tool.name, "basedpyright"].map((name) => Bun.which(name, { PATH, cwd: folder })))
    .find(Boolean);
  return [found ?? requireProgram(tool.name, place, tool.install)];
}

/** basedpyright numbers only a notebook's code cells. */
function amongAllCells(path: string, number: number): number | undefined {
  const { cells = [] } = looseJson<{ cells: { cell_type?: string }[] }>(readOrEmpty(path));
  return cells.flatMap(({ cell_type: type }, index) => (type === "code" ? [index + 1] : []))[number - 1];
}

function findingsIn(report: string): PrintedFinding[] {
  const found: (Omit<PrintedFinding, "message"> & { message: string })[] = [];
  let last: (typeof found)[number] | undefined;
  for (const text of splitLines(report)) {
    const [isFinding, path = "", cell, line = "1", column = "1", severity, message = ""] = FINDING.exec(text) ?? [];
    if (isFinding) {
      last = {
        path,
        cell: cell ? amongAllCells(path, Number(cell)) : null,
        line: Number(line),
        column: Number(column),
        severity,
        message,
      };
      found.push(last);
    } else if (last && text.startsWith("  ")) last.message += `\n${text.slice(2)}`;
    else last = undefined;
  }
  return found.map((finding) => ({
    ...finding,
    code: RULE.exec(finding.message)?.[1],
    message: finding.message.replace(RULE, ""),
  }));
}

export function readPyright({ stdout, stderr, status }: Finished, rules: Rules): Reading {
  const end = stdout.search(TOTALS);
  // pyright passes over a setting that it does not know, so basedpyright must too where it stands in.
  const isConfigBad =
    UNPARSABLE.test(stderr) || /could not be read/.test(stderr) || (status === BAD_CONFIG && rules.isBased);
  if (end < 0 || isConfigBad || (status > 1 && status !== BAD_CONFIG))
    throw new Refusal([...new Set(splitLines(stderr))].join("\n").trim() || stdout.slice(-300));
  const isRead = (path: string): boolean => rules.readsNotebooks || !path.includes(".ipynb");
  const all = findingsIn(stdout.slice(0, end));
  const findings = all
    .filter(({ path }) => isRead(path))
    .map((finding) =>
      rules.failsOnWarnings && finding.severity === "warning" ? { ...finding, severity: "error" } : finding,
    );
  const filesIn = (lines: RegExp): string[] =>
    [...new Set([...stdout.slice(end).matchAll(lines)].map(([, name = ""]) => name))].map((name) =>
      name.startsWith("file:") ? pathOf(name.replace(/(?<=\.ipynb)#.*/, "")) : name,
    );
  const checked = filesIn(CHECKED);
  // An installed package may be edited in place, as an editable one often is.
  const imported = filesIn(IMPORTED).filter((path) => !path.includes("typeshed-fallback"));
  const searched = [...stdout.matchAll(SEARCH_PATHS)].flatMap(([, list = ""]) => list.trim().split(/\r?\n\s*/));
  const isSilenced = matcher(rules.silenced);
  const isStatusOurs = status !== BAD_CONFIG && findings.length === all.length;
  return {
    findings,
    covers: checked.filter((path) => isRead(path) && !isSilenced(path)),
    reads: [...rules.configs, ...searched, ...imported, ...new Set([...checked, ...imported].map(dirname))],
    hasFailed: isStatusOurs ? status !== 0 : findings.some(({ severity }) => severity === "error"),
  };
}

export function pyrightProgram(task: Invocation, rules: Rules): CheckerSpec {
  const { tool, folder, flags, targets, basis } = task;
  // basedpyright rewrites its baseline when an error in it has gone.
  const baseline = rules.isBased && rules.hasBaseline ? ["--baselinemode=discard"] : [];
  const command: Command = {
    program: programOf,
    args({ workspace }) {
      const python = interpreterOf({ root: folder, workspace });
      const environment = python ? [`--pythonpath=${python}`] : [];
      return [
        "--stats",
        "--verbose",
        "--dependencies",
        ...baseline,
        ...environment,
        ...flags,
        ...targets.map(asOperand),
      ];
    },
    env: ({ env }) => ({ ...pyrightVariables(env, { standsIn: !rules.isBased }), GITHUB_ACTIONS: undefined }),
    columns: "utf-16",
    read: (finished) => readPyright(finished, rules),
    isReused: true,
  };
  // The checker is kept by its key, with the rules that it was made with.
  return commandSpec(command, tool.name, JSON.stringify([tool.name, folder, flags, targets, basis, rules]));
}
