/** Puts the answers of a tool's own program and of its warm checker together. The program has the last word. */

import type { Diagnostic } from "vscode-languageserver-protocol";
import type { Task, ToolDiagnostic } from "../tools/tool.ts";
import { isError } from "../verdicts.ts";
import { emptyOutcome, errorsIn, filesSpokenOf, type Outcome, saidOf } from "./runner.ts";

/** What the program said for one task, whose files are given. */
export interface Judgement {
  readonly task: Task;
  readonly files: readonly string[];
  readonly outcome: Outcome;
}

export function isComplete({ rest, skipped }: Outcome): boolean {
  return rest === undefined && ![...skipped.values()].some((why) => why.state === "not checked");
}

export function hasPassed({ outcome }: Judgement): boolean {
  return isComplete(outcome) && errorsIn(outcome).length === 0;
}

/** A program and a server word one fault alike, or give it the same code, or at least the same place. */
function isSameFault(a: Diagnostic, b: Diagnostic): boolean {
  if (a.range?.start?.line !== b.range?.start?.line) return false;
  const gist = ({ message }: Diagnostic): string => String(message).split("\n", 1)[0]?.trim() ?? "";
  if (a.code !== undefined && b.code !== undefined) return String(a.code) === String(b.code);
  return gist(a) === gist(b) || a.range.start.character === b.range.start.character;
}

/**
 * The tasks whose program and warm checker disagree about an error. Unless the check `isWhole`, a program also speaks
 * of files that the warm checker was not asked about.
 */
export function disagreeing(judgements: readonly Judgement[], warm: Outcome, isWhole = true): Judgement[] {
  if (!isComplete(warm)) return [];
  const lacks = (outcome: Outcome, path: string, error: Diagnostic): boolean =>
    !saidOf(path, outcome).some((other) => isError(other) && isSameFault(other, error));
  const invented = errorsIn(warm).filter(({ path, diagnostic: error }) =>
    judgements.every(({ outcome }) => lacks(outcome, path, error)),
  );
  // A program that fails may have stopped early, so only one that passes shows that an error was invented.
  const failing = judgements.filter((judgement) => !hasPassed(judgement));
  const isExcused = (path: string): boolean => failing.some((judgement) => concerns(judgement, path));
  return judgements.filter((judgement) => {
    if (!isComplete(judgement.outcome)) return false;
    const asked = new Set(judgement.files);
    const isMissed = ({ path, diagnostic: error }: { path: string; diagnostic: Diagnostic }): boolean =>
      (isWhole || asked.has(path)) && lacks(warm, path, error);
    if (!hasPassed(judgement)) return errorsIn(judgement.outcome).some(isMissed);
    return invented.some(({ path }) => concerns(judgement, path) && !isExcused(path));
  });
}

function concerns({ outcome, files, task }: Judgement, path: string): boolean {
  const isInProject = (): boolean => task.projects.some(({ config }) => config === path) || files.includes(path);
  return outcome.settled.has(path) || outcome.skipped.has(path) || outcome.mentioned.has(path) || isInProject();
}

/** An outcome with no diagnostics yet. A file that any of the programs failed on counts as not checked. */
function withAllSkips(judgements: readonly Judgement[]): Outcome {
  const merged = emptyOutcome();
  const unfinished = judgements.flatMap(({ files, outcome: { rest } }) => (rest ? [{ rest, files }] : []));
  for (const { outcome } of judgements) {
    for (const [path, why] of outcome.skipped)
      if (merged.skipped.get(path)?.state !== "not checked") merged.skipped.set(path, why);
    for (const [path, time] of outcome.readBy) merged.readBy.set(path, time);
  }
  for (const { rest, files } of unfinished) for (const path of files) merged.skipped.set(path, rest);
  merged.rest = unfinished[0]?.rest;
  return merged;
}

/**
 * One outcome for tasks that share a warm checker. Where the program passed, none of the warm checker's errors is
 * kept. Where it did not, both sets are, each fault once, since the warm checker may go on where the program stops.
 */
export function mergeVerdicts(judgements: readonly Judgement[], warm: Outcome, wantsHints: boolean): Outcome {
  const merged = withAllSkips(judgements);
  const failing = judgements.filter((judgement) => !hasPassed(judgement));
  const passing = judgements.filter((judgement) => !failing.includes(judgement));
  const inDoubt = new Set(failing.flatMap(({ files, outcome }) => [...files, ...filesSpokenOf(outcome)]));
  const cleared = new Set(passing.flatMap(({ files, outcome }) => [...files, ...outcome.settled.keys()]));
  for (const path of new Set([warm, ...judgements.map(({ outcome }) => outcome)].flatMap(filesSpokenOf))) {
    const isWarmHeard = inDoubt.has(path) || (failing.length > 0 && !cleared.has(path));
    const quick = saidOf(path, warm).filter(({ severity }) => isWarmHeard || (wantsHints && severity === 4));
    const own = judgements.flatMap(({ outcome }) => saidOf(path, outcome));
    const why = merged.skipped.get(path);
    const state = why?.state;
    const isRead = judgements.some(({ outcome }) => outcome.settled.has(path));
    const isFinal = state === "blocked" || state === "not checked" ? warm.settled.has(path) : isRead;
    const diagnostics = onceEach(own, quick);
    if (isFinal) merged.skipped.delete(path);
    // What the warm checker found still counts, and the answer is incomplete all the same.
    if (isFinal && state === "not checked") merged.alsoMissed = why;
    if (isFinal || diagnostics.length > 0) (isFinal ? merged.settled : merged.mentioned).set(path, diagnostics);
  }
  return merged;
}

/** Of a fault that both have, the warm checker's wording is kept, since it is what quick answers show. */
function onceEach(own: readonly Diagnostic[], quick: readonly Diagnostic[]): ToolDiagnostic[] {
  const graded = quick.map((diagnostic) => {
    const twin = own.find((other) => isSameFault(other, diagnostic));
    return twin ? { ...diagnostic, severity: twin.severity } : diagnostic;
  });
  const added = own.filter((diagnostic) => !quick.some((other) => isSameFault(other, diagnostic)));
  return [...graded, ...added.map(programOnly)];
}

function programOnly(diagnostic: Diagnostic): ToolDiagnostic {
  return { ...diagnostic, isProgramOnly: true };
}

/** For a program that answers in place of its warm checker, which might have missed any of these. */
export function markAsProgramOnly({ settled, mentioned }: Outcome): void {
  for (const lists of [settled, mentioned]) for (const [path, list] of lists) lists.set(path, list.map(programOnly));
}
