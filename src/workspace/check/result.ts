/** The last step of a check, and a pure one: what the tools said, as each file's state and its diagnostics. */

import type { Diagnostic } from "vscode-languageserver-protocol";
import { addTo, grouped } from "../../base/groups.ts";
import { innermost, isInside, isInstalled } from "../../base/paths.ts";
import type { Project } from "../languages/language.ts";
import { isAboutFormatting } from "../tools/findings.ts";
import type { Task, ToolDiagnostic } from "../tools/tool.ts";
import { failure, isError, type Skip } from "../verdicts.ts";
import { distinct } from "./distinct.ts";
import type { Placement } from "./plan.ts";
import { type Outcome, saidOf } from "./runner.ts";
import { mergeShared } from "./shared-findings.ts";
import type { FileKind } from "./survey.ts";

export interface FileDiagnostics {
  readonly path: string;
  /** Each has a `source`, which is its tool's name unless the tool gave one. */
  readonly diagnostics: readonly ToolDiagnostic[];
  /** It is in a nested project, whose errors come after the main project's. */
  readonly isNested?: boolean;
  /** The time after which no edit can have changed them. */
  readonly readBy?: number;
}

/** Files that are not checked, all for one reason. */
export interface Skipped {
  readonly why: Skip;
  readonly paths: readonly string[];
  /** The tool that should have checked them. Another may have. */
  readonly tool?: string;
  /** The roots of their projects, where no file of those projects escaped the same fate. */
  readonly projects?: readonly string[];
}

export interface CheckResult {
  readonly workspace: string;
  /** The paths that were named, with a project's root in place of its manifest. None means the whole workspace. */
  readonly named: readonly string[];
  /** Only files that have any, in order of path. */
  readonly files: readonly FileDiagnostics[];
  /** The source files in scope that a checker has read. Any other is in `skipped`, as is any that a tool failed on. */
  readonly checked: readonly string[];
  readonly skipped: readonly Skipped[];
  /** Other files whose diagnostics are final: configs, generated code, what lies elsewhere, what only a linter read. */
  readonly others: readonly string[];
  /** The severity of each diagnostic that is about a file which the project's own command would not fail on. */
  readonly foreign: readonly number[];
  /** The names of the linters that ran. */
  readonly linters?: readonly string[];
  /** The names of the checkers that ran only because a project declares none. */
  readonly undeclared?: readonly string[];
  /** How many of their errors are given as warnings, since the main branch has them too. */
  readonly accepted?: { readonly branch: string; readonly count: number };
  /** The names of the gate's checks that did not run: its linters, and those that lspz does not know. */
  readonly notRun?: readonly string[];
  /** What the gate's own commands do not look at, in a few words each. */
  readonly unseen?: readonly string[];
  /** Every tool's own program gave its part of the answer. */
  readonly isVerified?: boolean;
  /** A warm checker gave a part of it, which its program could confirm. */
  readonly hasWarmAnswers?: boolean;
}

/** What one checker said for some tasks of one tool. */
export interface Run {
  readonly tasks: readonly Task[];
  readonly outcome: Outcome;
  readonly isVerified?: boolean;
}

export interface ResultInput {
  readonly workspace: string;
  readonly named: readonly string[];
  /** Every source file, and those of them that were asked about. */
  readonly sources: ReadonlyMap<string, Placement>;
  readonly scope: readonly string[];
  readonly kinds: ReadonlyMap<string, FileKind>;
  readonly isExcluded: (path: string) => boolean;
  readonly runs: readonly Run[];
}

interface Missed {
  readonly path: string;
  readonly why: Skip;
  readonly tool?: string;
}

const taskOf = (run: Run): Task => run.tasks[0] as Task;
const isLint = (run: Run): boolean => taskOf(run).role === "linter";

export function resultOf(input: ResultInput): CheckResult {
  const { workspace, named, sources, scope, runs } = input;
  const runOf = new Map(runs.flatMap((run) => run.tasks.map((task) => [task, run] as const)));
  const speakers = speakersByFile(input);
  const found = new Map<string, ToolDiagnostic[]>();
  const note = (path: string, run: Run, diagnostics: readonly Diagnostic[]): void => {
    for (const diagnostic of diagnostics) addTo(found, path, signed(diagnostic, run, sources.get(path)));
  };
  const [checked, missed] = [[] as string[], [] as Missed[]];
  const [others, foreign] = [new Set<string>(), [] as number[]];
  for (const path of scope) {
    const placement = sources.get(path) as Placement;
    const asked = [...new Set(placement.tasks.flatMap((task) => runOf.get(task) ?? []))];
    // A tool reads what its own config names, also in a hidden folder or another project.
    const heard = (speakers.get(path) ?? []).filter((run) => asked.includes(run) || !isIndiscriminate(run));
    for (const run of heard) note(path, run, saidOf(path, run.outcome));
    const state = stateOf(path, placement, asked, heard);
    const isAside = placement.isOnlyFormatted && !named.includes(path);
    if (state.isChecked && !isAside) checked.push(path);
    else if (heard.some(({ outcome }) => outcome.settled.has(path))) others.add(path);
    missed.push(...state.missed.filter(({ why }) => !isAside || why.state !== "left out"));
  }

  for (const [path, heard] of [...speakers].filter(([file]) => !sources.has(file))) {
    for (const run of heard.filter((speaker) => !isLint(speaker) || isInScope(path, input))) {
      const said = distinct(saidOf(path, run.outcome));
      const shown = said.filter((diagnostic) => isOursToShow(path, diagnostic, run, input));
      foreign.push(...said.filter((diagnostic) => !shown.includes(diagnostic)).map(({ severity = 1 }) => severity));
      note(path, run, shown);
      if (shown.length > 0 || input.kinds.has(path)) others.add(path);
    }
  }

  const files = [...found]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([path, list]): FileDiagnostics => {
      const heard = speakers.get(path) ?? [];
      const projects = heard.flatMap((run) => run.tasks.flatMap((task) => task.projects));
      return {
        path,
        diagnostics: heard.length > 1 ? mergeShared(gravestOnly(distinct(list))) : distinct(list),
        isNested: (sources.get(path)?.owner ?? innermost(projects, path))?.kind === "nested",
        readBy: Math.max(...heard.map(({ outcome }) => outcome.readBy.get(path) ?? 0)) || undefined,
      };
    });
  const skipped = [...skippedOf(missed, scope, sources), ...idleFailures(runs, missed)];
  return { workspace, named, files, checked, skipped, others: [...others], foreign, ...remarksOn(runs) };
}

/** Tells whether a tool, or with none named any tool, should have checked a file and has not. */
export function missedTest({ skipped }: CheckResult): (path: string, tool?: string) => boolean {
  const tools = new Map<string, (string | undefined)[]>();
  for (const { why, paths, tool } of skipped)
    if (why.state === "not checked" || why.state === "blocked") for (const path of paths) addTo(tools, path, tool);
  return (path, tool) => tools.get(path)?.some((other) => !other || !tool || other === tool) === true;
}

/** The runs that said something of each file that is not excluded. */
function speakersByFile({ runs, isExcluded }: ResultInput): Map<string, Run[]> {
  const speakers = new Map<string, Run[]>();
  // Of a finding that a linter repeats, the checker's is kept.
  for (const run of runs.toSorted((a, b) => Number(isLint(a)) - Number(isLint(b)))) {
    const { settled, mentioned } = run.outcome;
    for (const path of settled.keys()) addTo(speakers, path, run);
    for (const path of mentioned.keys()) if (!settled.has(path)) addTo(speakers, path, run);
  }
  for (const path of speakers.keys()) if (isExcluded(path)) speakers.delete(path);
  return speakers;
}

/** One command may fail on what another only warns of, as under `-D warnings`. */
function gravestOnly(diagnostics: readonly Diagnostic[]): Diagnostic[] {
  const same = grouped(diagnostics, ({ range: { start }, source, code, message }) =>
    JSON.stringify([start.line, start.character, source, code, message]),
  );
  return [...same.values()].flatMap((group) => {
    const gravest = Math.min(...group.map(({ severity = 1 }) => severity));
    return group.filter(({ severity = 1 }) => severity === gravest);
  });
}

function signed(diagnostic: Diagnostic, run: Run, placement: Placement | undefined): ToolDiagnostic {
  const { tool, basis, isBeyondGate } = placement?.tasks.find((task) => run.tasks.includes(task)) ?? taskOf(run);
  const code = String(diagnostic?.code);
  const isOfTypes = diagnostic?.code !== undefined && tool.failsToRun?.test(code) === false;
  return {
    ...diagnostic,
    source: diagnostic?.source || tool.name,
    tool: tool.name,
    ...(basis === "default" && (diagnostic?.severity ?? 1) > 1 && { isUnasked: true }),
    ...(isBeyondGate && (diagnostic?.severity ?? 1) === 1 && isOfTypes && { isBeyondGate }),
    ...((!placement || tool.causes?.test(code)) && { rank: "cause" }),
    ...(tool.echoes?.test(code) && { rank: "echo" }),
    ...(diagnostic && isAboutFormatting(diagnostic) && { isFormatting: true, rank: "echo" }),
  };
}

/** One tool's failure is recorded under its name, and takes nothing from what another has checked. */
function stateOf(
  path: string,
  { skip, isLintEnough, isOnlyFormatted }: Placement,
  asked: readonly Run[],
  heard: readonly Run[],
): { isChecked: boolean; missed: Missed[] } {
  const isEnough = (run: Run): boolean | undefined =>
    taskOf(run).tool.role === "formatter" ? isOnlyFormatted : isLintEnough || !isLint(run);
  const isChecked = heard.some((run) => run.outcome.settled.has(path) && isEnough(run));
  const unsettled = asked.filter(({ outcome }) => !outcome.settled.has(path));
  const failed = unsettled
    .map((run): Missed => ({ path, why: whyUnsettled(path, run), tool: taskOf(run).tool.name }))
    .filter(({ why }) => why.state === "not checked" || why.state === "blocked");
  const hasFailedChecker = failed.some(({ tool }) =>
    asked.some((run) => !isLint(run) && taskOf(run).tool.name === tool),
  );
  if (isChecked || hasFailedChecker) return { isChecked, missed: failed };
  const reason = unsettled.find((run) => !isLint(run)) ?? unsettled[0];
  const why = skip ?? (reason && whyUnsettled(path, reason));
  return { isChecked, missed: why && !failed.some((other) => other.why === why) ? [...failed, { path, why }] : failed };
}

/** Silence is never clean. */
function whyUnsettled(path: string, run: Run): Skip {
  const { skipped, rest } = run.outcome;
  return skipped.get(path) ?? rest ?? failure(`${taskOf(run).tool.name} said nothing; see lspz doctor`);
}

/** A task can fail with no source file to its name, as one does whose files all lie in other projects. */
function idleFailures(runs: readonly Run[], missed: readonly Missed[]): Skipped[] {
  const told = new Set(missed.map(({ why }) => why));
  return runs.flatMap((run) => {
    const { rest, settled, skipped, alsoMissed } = run.outcome;
    const isIdle = rest && !told.has(rest) && settled.size + skipped.size === 0;
    const why = isIdle ? rest : alsoMissed;
    return why ? [{ why, paths: [], tool: taskOf(run).tool.name }] : [];
  });
}

function isIndiscriminate(run: Run): boolean {
  return taskOf(run).warm?.served?.server.isIndiscriminate === true;
}

function isInScope(path: string, { workspace, named }: ResultInput): boolean {
  return (named.length > 0 ? named : [workspace]).some((place) => isInside(place, path));
}

/** For a file that is not a source of the workspace: whether this diagnostic belongs in the answer. */
function isOursToShow(path: string, diagnostic: Diagnostic, run: Run, { workspace, kinds }: ResultInput): boolean {
  if (kinds.get(path) === "own") return true;
  if (isIndiscriminate(run)) return false;
  // The build fails on an error wherever it is, but a warning about other people's code is not the reader's to fix.
  return isError(diagnostic) || (isInside(workspace, path) && !isInstalled(path));
}

function skippedOf(missed: readonly Missed[], scope: readonly string[], sources: ResultInput["sources"]): Skipped[] {
  const ownerOf = (path: string): Project | undefined => sources.get(path)?.owner;
  const leftOut = new Set(missed.flatMap(({ path, why }) => (why.state === "left out" ? [path] : [])));
  const judged = scope.filter((path) => !sources.get(path)?.skip && !leftOut.has(path));
  const sizes = grouped(judged, ownerOf);
  return [...grouped(missed, ({ why, tool }) => JSON.stringify([why, tool])).values()].map((group) => {
    const { why, tool } = group[0] as Missed;
    const paths = [...new Set(group.map(({ path }) => path))];
    const owners = [...grouped(paths, ownerOf)];
    const isWhole = owners.every(
      ([owner, files]) =>
        owner && !sources.get(files[0] as string)?.skip && files.length >= (sizes.get(owner)?.length ?? 0),
    );
    return { why, tool, paths, projects: isWhole ? owners.map(([owner]) => owner?.root as string) : undefined };
  });
}

/** What one command leaves unseen, another of the same tool may look at. */
function unseenBy(tasks: readonly Task[]): string[] {
  const unseen = tasks.flatMap((task) => {
    const isFellow = ({ tool, projects }: Task): boolean =>
      tool === task.tool && task.projects.every((project) => projects.includes(project));
    return task.unseen.filter((words) => tasks.every((other) => other.unseen.includes(words) || !isFellow(other)));
  });
  return [...new Set(unseen)].filter((words) => !tasks.some(({ tool }) => tool.sees?.includes(words)));
}

function remarksOn(
  runs: readonly Run[],
): Pick<CheckResult, "linters" | "undeclared" | "unseen" | "isVerified" | "hasWarmAnswers"> {
  const tasks = runs.flatMap((run) => run.tasks);
  const namesOf = (some: readonly Task[]): string[] => [...new Set(some.map(({ tool }) => tool.name))];
  const answered = runs.filter(({ outcome }) => outcome.settled.size > 0).flatMap((run) => run.tasks);
  return {
    linters: namesOf(tasks.filter(({ role }) => role === "linter")),
    undeclared: namesOf(answered.filter(({ basis }) => basis === "default")),
    unseen: unseenBy(answered),
    hasWarmAnswers: tasks.some(({ warm, program }) => warm && program),
    isVerified: runs.length > 0 && runs.every((run) => run.isVerified),
  };
}
