/** The last line of a check: the counts, and what became of every source file that was not checked. */
import { dirname, relative, sep } from "node:path";
import { grouped } from "../../base/groups.ts";
import { commonAncestor, extensionOf, shown } from "../../base/paths.ts";
import { plural, someOf } from "../../base/words.ts";
import { SEVERITY_NAMES } from "../../formats/codecs/diagnostics.ts";
import { oneLine, pathWord } from "../../formats/notation.ts";
import type { CheckResult } from "../check/result.ts";
import { isIncomplete, type Problem, reasonFor } from "./problems.ts";
import { type Selection, severityOf } from "./select.ts";

const MAX_REASONS = 4;
const MAX_FOLDERS = 2;
const MAX_EXTENSIONS = 5;
const MAX_TOOLS = 6;
const MAX_PROBLEMS = 8;

export interface SummaryOptions {
  /** What paths are relative to. */
  readonly folder: string;
  readonly problems: readonly Problem[];
  /** How many diagnostics the answer lists, and how to get the rest. */
  readonly listed: number;
  readonly remedy: string;
  /** How many of the new errors are only new to the reader, and may have been there all along. */
  readonly found?: number;
  /** It is read after every edit, so what is the same each time is left out. */
  readonly isBrief?: boolean;
}

export function summaryOf(selection: Selection, options: SummaryOptions): string {
  const { counts, remarks, problems } = sentencesOf(selection, options);
  const prefix = isIncomplete(options.problems, selection.errors) ? "incomplete: " : "";
  return oneLine([counts, ...remarks, ...(problems.length > 0 ? [prefix + problems.join("; ")] : [])].join("; "));
}

export function sentencesOf(
  selection: Selection,
  options: SummaryOptions,
): { counts: string; remarks: string[]; problems: string[] } {
  const { result, counted, onlyNew, open, fixed, errors, foreign } = selection;
  const { folder, problems, listed, remedy, found = selection.uncovered, isBrief } = options;
  const adjective = onlyNew ? "new " : "";
  const incomplete = isIncomplete(problems, errors);
  const counts = [
    ...countsBySeverity(counted.map(severityOf).slice(found), adjective),
    found > 0 ? `${plural(found, "error")} found` : "",
    counted.length > 0 || incomplete ? "" : `no ${result.accepted ? "new " : adjective}errors`,
    onlyNew && open > 0 ? `${open} still open` : "",
    onlyNew && fixed > 0 ? `${fixed} fixed` : "",
    `${plural(result.checked.length, "file")} checked`,
    result.isVerified && !incomplete ? "verified" : "",
  ];
  const leftOut = [
    ...(onlyNew ? [] : countsBySeverity(selection.below)),
    ...(foreign > 0 ? [`${foreign} outside the project`] : []),
    ...leftOutFiles(result, folder),
  ];
  const others = otherLanguages(result);
  const remarks = [
    listed < counted.length
      ? `${listed} of ${counted.length} shown, ${counted.length - listed} omitted: ${remedy}`
      : "",
    leftOut.length > 0 && !isBrief ? `left out: ${leftOut.join(", ")}` : "",
    others.length > 0 && !isBrief ? `other languages: ${someOf(others, MAX_EXTENSIONS)}` : "",
    ...(isBrief ? [] : remarksOf(result)),
  ];
  return { counts: counts.filter(Boolean).join(", "), remarks: remarks.filter(Boolean), problems: firstOf(problems) };
}

/** How the answer stands to the project's own check. */
function remarksOf({ undeclared = [], accepted, notRun = [], unseen = [] }: CheckResult): string[] {
  return [
    undeclared.length > 0 ? `no checker is declared, so ${undeclared.join(" and ")} judged` : "",
    accepted
      ? `counted as warnings: ${plural(accepted.count, "error")} that ${accepted.branch} has too (see --min-severity warning)`
      : "",
    notRun.length > 0 ? `not run: ${someOf(notRun, MAX_TOOLS)}` : "",
    unseen.length > 0 ? `not looked at: ${someOf(unseen, MAX_REASONS)}` : "",
  ];
}

export function describeProblems(problems: readonly Problem[]): string {
  return oneLine(firstOf(problems).join("; "));
}

function firstOf(problems: readonly Problem[]): string[] {
  const messages = [...new Set(problems.map((problem) => problem.message))];
  const rest = messages.length - MAX_PROBLEMS;
  const more = rest > 0 ? [`${plural(rest, "more problem")}, which lspz check --left-out lists`] : [];
  return [...messages.slice(0, MAX_PROBLEMS), ...more];
}

export function countsBySeverity(severities: readonly number[], adjective = ""): string[] {
  return SEVERITY_NAMES.flatMap((name, index) => {
    const count = severities.filter((severity) => severity === index + 1).length;
    return count > 0 ? [plural(count, adjective + name)] : [];
  });
}

function largestFirst<Key, Item>(groups: Map<Key, Item[]>): [Key, Item[]][] {
  return [...groups].sort(([, a], [, b]) => b.length - a.length);
}

/** For each reason: "12 files in examples, docs (dependencies not installed)". */
function leftOutFiles({ skipped, workspace }: CheckResult, folder: string): string[] {
  const files = skipped.flatMap(({ why, paths }) =>
    why.state === "left out" ? paths.map((path) => ({ path, reason: why.reason })) : [],
  );
  const reasons = largestFirst(grouped(files, (file) => file.reason));
  const phrases = reasons.slice(0, MAX_REASONS).map(([reason, group]) => {
    const paths = group.map((file) => file.path);
    if (paths.length === 1) return `${shown(folder, paths[0] as string)} (${reason})`;
    const topFolder = (path: string): string => relative(workspace, dirname(path)).split(sep)[0] as string;
    const folders = largestFirst(grouped(paths, topFolder)).map(([, own]) =>
      shown(folder, commonAncestor(own.map(dirname))),
    );
    return `${plural(paths.length, "file")} in ${someOf(folders, MAX_FOLDERS)} (${reason})`;
  });
  const rest = reasons.slice(MAX_REASONS).flatMap(([, group]) => group).length;
  return rest > 0 ? [...phrases, `${rest} more (see --left-out)`] : phrases;
}

function otherLanguages({ skipped }: CheckResult): string[] {
  const names = skipped.flatMap(({ why, paths }) =>
    why.state === "another language" ? paths.map((path) => why.name ?? extensionOf(path)) : [],
  );
  return largestFirst(grouped(names, String)).map(([name, group]) => `${group.length} ${name}`);
}

/** For `--left-out`: each file that is not checked, under its reason. */
export function listSkipped({ skipped }: CheckResult, folder: string): string[] {
  return skipped.flatMap(({ why, paths }) => [
    oneLine(`${why.state === "blocked" ? "not checked" : why.state}: ${reasonFor(why, folder)}`),
    ...paths.map((path) => ` ${pathWord(shown(folder, path))}`),
  ]);
}
