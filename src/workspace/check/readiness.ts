/** A project that is not ready is said to be so in one line, in place of the errors that only follow from that. */

import { grouped } from "../../base/groups.ts";
import { innermost, isInside } from "../../base/paths.ts";
import type { Project, ProjectError } from "../languages/language.ts";
import type { Part } from "../tools/checker.ts";
import type { Task } from "../tools/tool.ts";
import { failure, leftOut, NO_DEPENDENCIES, type Skip } from "../verdicts.ts";
import type { Placement } from "./plan.ts";
import type { Run } from "./result.ts";
import { errorsIn, type Outcome } from "./runner.ts";

/** More errors than this, in a project that is not ready, are more likely its echoes than faults of their own. */
const MAX_OTHER_ERRORS = 15;

const requirementsOf = (tasks: readonly Task[]): string[] =>
  tasks.flatMap(({ declared }) => declared?.requirements ?? []);

/** Whether the outcome shows that none of the task's projects is ready. */
export function showsUnready(task: Task, outcome: Outcome): boolean {
  const all = errorsIn(outcome);
  const gate = { requirements: requirementsOf([task]), files: [] };
  return task.projects.every(({ root, whyNotReady }) => {
    const unready = whyNotReady?.({ errors: all.filter(({ path }) => isInside(root, path)), hasFailed: false, gate });
    return unready !== undefined && !unready.keepsFindings;
  });
}

/** Changes the outcomes of the checkers' runs. */
export function withholdEchoes(
  runs: readonly Run[],
  parts: readonly Part[],
  sources: ReadonlyMap<string, Placement>,
): void {
  const partsOf = grouped(parts, ({ task }) => task);
  const declared = [...partsOf.keys()].filter(({ basis, role }) => basis === "command" && role === "checker");
  const isAround = ({ tool, folder }: Task, { checkers, root }: Project): boolean =>
    checkers.includes(tool.name) && isInside(folder, root);
  for (const { tasks, outcome } of runs.filter((run) => run.tasks[0]?.role === "checker")) {
    const byProject = grouped(
      tasks.flatMap((task) => partsOf.get(task) ?? []),
      ({ project }) => project,
    );
    if (![...byProject.keys()].some((project) => project.whyNotReady)) continue;
    const errorsOf = grouped(
      errorsIn(outcome),
      ({ path }) => sources.get(path)?.owner ?? innermost(byProject.keys(), path),
    );
    for (const [project, own] of byProject) {
      const files = own.flatMap((part) => part.files);
      const isOutsideGate =
        own.every(({ task }) => task.basis !== "command") && declared.some((task) => isAround(task, project));
      const requirements = requirementsOf(own.map(({ task }) => task));
      withhold(outcome, { project, files, requirements, isOutsideGate }, errorsOf.get(project) ?? []);
    }
  }
  withholdLintEchoes(runs);
}

/** A linter that follows imports, as pylint does, fails on the same missing packages as the checker. */
function withholdLintEchoes(runs: readonly Run[]): void {
  const whyUnready = (path: string): Skip | undefined =>
    runs
      .map(({ outcome }) => outcome.skipped.get(path))
      .find((why) => why?.state === "not checked" && why.cause === "not ready");
  for (const { tasks, outcome } of runs.filter((run) => run.tasks[0]?.role === "linter")) {
    const causes = tasks[0]?.tool.causes;
    for (const [path, diagnostics] of outcome.settled) {
      const why = diagnostics.some(({ code }) => causes?.test(String(code))) ? whyUnready(path) : undefined;
      if (!why) continue;
      outcome.settled.delete(path);
      outcome.mentioned.delete(path);
      outcome.skipped.set(path, why);
    }
  }
}

interface Judged {
  readonly project: Project;
  readonly files: readonly string[];
  readonly requirements: readonly string[];
  /** A project around it declares a check, which does not take it in. */
  readonly isOutsideGate: boolean;
}

function withhold(outcome: Outcome, judged: Judged, errors: readonly ProjectError[]): void {
  const { project, files, requirements, isOutsideGate } = judged;
  const whyUnsettled = (path: string) =>
    outcome.settled.has(path) ? undefined : (outcome.skipped.get(path) ?? outcome.rest);
  const hasFailed = files.map(whyUnsettled).some((why) => why?.state === "not checked" && why.cause !== "timeout");
  const gate = { requirements, files: files.filter((path) => outcome.settled.has(path)) };
  const unready = project.whyNotReady?.({ errors, hasFailed, gate });
  if (!unready) return;
  if (unready.keepsFindings) {
    if (project.kind !== "nested") outcome.alsoMissed ??= failure(unready.message, "unreadable");
    return;
  }
  const spoilt = new Set(errors.filter((error) => unready.explains?.(error)).map(({ path }) => path));
  const rest = errors.filter(({ path }) => !spoilt.has(path));
  const isAside = project.kind === "nested" || (isOutsideGate && unready.lacksOwnStep === true);
  const kept = new Set(isAside || rest.length > MAX_OTHER_ERRORS ? [] : rest.map(({ path }) => path));
  const aside = unready.lacksOwnStep ? leftOut("types not generated", unready.message) : NO_DEPENDENCIES;
  const why = isAside ? aside : failure(unready.message, "not ready");
  for (const path of [...files, ...errors.map((error) => error.path)]) {
    if (kept.has(path) || whyUnsettled(path)?.state === "left out") continue;
    outcome.settled.delete(path);
    outcome.mentioned.delete(path);
    outcome.skipped.set(path, why);
  }
  // With an error in every file, none is left to carry the reason.
  if (!isAside && files.every((path) => kept.has(path))) outcome.alsoMissed = why;
}
