/** The third step of a check: asks each task's warm checker, its own program, or both. */

import { grouped } from "../../base/groups.ts";
import type { CheckerSpec, Job, Part } from "../tools/checker.ts";
import type { Task } from "../tools/tool.ts";
import { failure } from "../verdicts.ts";
import type { Pool } from "./pool.ts";
import { showsUnready } from "./readiness.ts";
import type { Run } from "./result.ts";
import { emptyOutcome, type Outcome, verdictsInto } from "./runner.ts";
import { disagreeing, hasPassed, isComplete, type Judgement, markAsProgramOnly, mergeVerdicts } from "./verdict.ts";

export interface Running {
  readonly pool: Pool;
  /** What all the jobs of this check share. */
  readonly job: Omit<Job, "parts">;
  readonly verifies: boolean;
  readonly deadline: number;
  /** Is told of each job as it starts, with the promise of its end. */
  onJob(name: string, parts: readonly Part[], outcome: Outcome, ended: Promise<void>): void;
}

/** How long a warm checker may take to start behind a verified answer. */
const WARMING_MS = 15 * 60_000;

const tasksOf = (parts: readonly Part[]): Task[] => [...new Set(parts.map(({ task }) => task))];

export async function runParts(parts: readonly Part[], running: Running): Promise<Run[]> {
  const isWarm = ({ task, files }: Part): boolean =>
    task.warm !== undefined && files.length > 0 && !running.pool.overruled.has(task.key);
  const sharing = grouped(parts.filter(isWarm), ({ task }) => `${task.tool.name} ${task.warm?.key}`);
  const alone = grouped(
    parts.filter((part) => !isWarm(part)),
    ({ task }) => task,
  );
  const runs = await Promise.all([
    ...[...sharing.values()].map((shared) => {
      const canVerify = running.verifies && shared.every(({ task }) => task.program);
      return canVerify ? verifiedRun(shared, running) : quickRun(shared, running);
    }),
    ...[...alone.values()].map(async (own): Promise<Run[]> => {
      const { task, outcome } = await askProgram(own, running);
      if (running.pool.overruled.has(task.key)) markAsProgramOnly(outcome);
      return [{ tasks: [task], outcome, isVerified: running.verifies && isComplete(outcome) }];
    }),
  ]);
  return runs.flat();
}

async function ask(spec: CheckerSpec, parts: readonly Part[], running: Running): Promise<Outcome> {
  const outcome = emptyOutcome();
  const ended = running.pool.run(spec, { ...running.job, parts }, outcome, running.deadline);
  running.onJob(spec.name, parts, outcome, ended);
  await ended;
  return outcome;
}

function askWarm(parts: readonly Part[], running: Running): Promise<Outcome> {
  running.pool.behind.hurry(tasksOf(parts));
  return ask(parts[0]?.task.warm as CheckerSpec, parts, running);
}

/** `parts` are those of one task. */
async function askProgram(parts: readonly Part[], running: Running): Promise<Judgement> {
  const task = parts[0]?.task as Task;
  const { name, install } = task.tool;
  const outcome = task.program
    ? await ask(task.program, parts, running)
    : { ...emptyOutcome(), rest: failure(`${name} was not found; to get it: ${install}`, "missing") };
  return { task, outcome, files: parts.flatMap((part) => part.files) };
}

function askPrograms(parts: readonly Part[], running: Running): Promise<Judgement[]> {
  return Promise.all([...grouped(parts, ({ task }) => task).values()].map((own) => askProgram(own, running)));
}

async function recall(spec: CheckerSpec | undefined, parts: readonly Part[], { pool, job }: Running) {
  const outcome = emptyOutcome();
  const recalling = spec && pool.checkerOf(spec, job.env).recall?.({ ...job, parts }, verdictsInto(outcome));
  // Whatever is wrong is reported when the checker is really asked.
  return (await recalling?.catch(() => false)) ? outcome : undefined;
}

/** A pass of each program, where that comes much sooner than the first answer of the warm checker would. */
async function soonerPass(parts: readonly Part[], running: Running): Promise<Outcome | undefined> {
  const { pool, job } = running;
  const isLarge = ([task, own]: [Task, Part[]]): boolean =>
    own.reduce((sum, { files }) => sum + files.length, 0) >= (task.warm?.slowToStartFrom ?? Number.POSITIVE_INFINITY);
  const isCold = (): boolean => !pool.isRunning(parts[0]?.task.warm as CheckerSpec, job.env);
  if (!job.isWhole || job.wantsHints || ![...grouped(parts, ({ task }) => task)].every(isLarge) || !isCold())
    return undefined;
  const judgements = await askPrograms(parts, running);
  return judgements.every(hasPassed) ? mergeVerdicts(judgements, emptyOutcome(), false) : undefined;
}

/** Until the warm checker is ready: its own stored answer, or else a stored pass of each program. */
async function storedAnswer(parts: readonly Part[], running: Running): Promise<Outcome | undefined> {
  const { pool, job } = running;
  const warm = parts[0]?.task.warm as CheckerSpec;
  if (!pool.behind.has(tasksOf(parts)) && pool.isRunning(warm, job.env)) return undefined;
  const own = await recall(warm, parts, running);
  if (own || job.wantsHints) return own;
  const judgements: Judgement[] = [];
  for (const [task, ofTask] of grouped(parts, (part) => part.task)) {
    const outcome = await recall(task.program, ofTask, running);
    const judgement = outcome && { task, outcome, files: ofTask.flatMap((part) => part.files) };
    if (!judgement || !hasPassed(judgement)) return undefined;
    judgements.push(judgement);
  }
  return mergeVerdicts(judgements, emptyOutcome(), false);
}

/** Has the warm checker go over the parts behind an answer that is being given, where a later check can gain by it. */
function warmBehind(
  parts: readonly Part[],
  running: Running,
  onEnd: (outcome: Outcome, behind: Running) => unknown,
): void {
  const { pool, job } = running;
  if (!job.expectsMore && !(pool.isKept && pool.isRunning(parts[0]?.task.warm as CheckerSpec, job.env))) return;
  const behind = { ...running, deadline: Date.now() + WARMING_MS, onJob() {} };
  pool.behind.add(tasksOf(parts), () =>
    askWarm(parts, behind)
      .then((outcome) => onEnd(outcome, behind))
      .then(() => pool.keepWithinBudget()),
  );
}

async function quickRun(parts: readonly Part[], running: Running): Promise<Run[]> {
  const tasks = tasksOf(parts);
  const early = (await storedAnswer(parts, running)) ?? (await soonerPass(parts, running));
  if (early) {
    if (!running.pool.behind.has(tasks)) warmBehind(parts, running, () => {});
    return [{ tasks, outcome: early }];
  }
  const outcome = await askWarm(parts, running);
  // A comparison that was under way behind an earlier answer may have gone against the warm checker just now.
  if (outcome.rest === undefined) await Promise.all(running.pool.behind.hurry(tasks));
  return tasks.some(({ key }) => running.pool.overruled.has(key)) ? runParts(parts, running) : [{ tasks, outcome }];
}

/**
 * A warm checker would only compete with a program that runs and passes, so then it is compared behind the answer. It
 * is waited for where the program failed, and where the program's answer is an earlier one. A program that failed last
 * time is likely to fail again, so then the two work side by side.
 */
async function verifiedRun(parts: readonly Part[], running: Running): Promise<Run[]> {
  const { pool, job } = running;
  const tasks = tasksOf(parts);
  const moment = job.changes().now;
  const isStarting = pool.behind.has(tasks);
  const isRunning = !isStarting && pool.isRunning(tasks[0]?.warm as CheckerSpec, job.env);
  const beside = isRunning && tasks.some(({ key }) => pool.failing.has(key)) ? askWarm(parts, running) : undefined;
  let judgements = await askPrograms(parts, running);
  for (const judgement of judgements) pool.failing[hasPassed(judgement) ? "delete" : "add"](judgement.task.key);
  const isReused = judgements.some(({ outcome }) => outcome.isReused);
  const isNeeded = job.wantsHints || !judgements.every(hasPassed) || (isRunning && isReused);
  const warm = isNeeded ? await (beside ?? askWarm(parts, running)) : emptyOutcome();
  // The warm checker may have seen a change that the program's record of its inputs missed.
  if (isNeeded && disagreeing(judgements, warm, job.isWhole).some(({ outcome }) => outcome.isReused))
    judgements = await askPrograms(parts, { ...running, job: { ...job, mustRun: true } });
  const compare = (quick: Outcome): void => {
    // Each stumbles in its own way over what is not installed, and the answer names that cause in place of both.
    const differing = disagreeing(judgements, quick, job.isWhole).filter(
      ({ task, outcome }) => !(showsUnready(task, outcome) && showsUnready(task, quick)),
    );
    // An edit between the two runs would explain any difference.
    if (differing.length === 0 || !pool.isUnchangedSince(moment)) return;
    for (const { task } of differing) pool.overrule(task);
    pool.checkerOf(tasks[0]?.warm as CheckerSpec, job.env).forget?.();
  };
  // By then something outside the workspace may have changed, such as a package, and with it the program's answer.
  const compareLater = async (quick: Outcome, behind: Running): Promise<void> => {
    if (disagreeing(judgements, quick, job.isWhole).length === 0 || !pool.isUnchangedSince(moment)) return;
    judgements = await askPrograms(parts, behind);
    compare(quick);
  };
  if (isNeeded && warm.rest === undefined) compare(warm);
  else if (beside) pool.behind.add(tasks, () => beside.then(compare));
  else if (!isStarting) warmBehind(parts, running, compareLater);
  const isVerified = judgements.every(({ outcome }) => isComplete(outcome));
  return [{ tasks, isVerified, outcome: mergeVerdicts(judgements, warm, job.wantsHints) }];
}
