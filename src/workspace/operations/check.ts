/** The diagnostics of a workspace, for what is on disk now: survey, plan, run, result. */

import { basename, dirname } from "node:path";
import { addTo, remembered, withFirst } from "../../base/groups.ts";
import { isInside } from "../../base/paths.ts";
import { plural } from "../../base/words.ts";
import type { Layout, LayoutRequest } from "../check/layout.ts";
import { withholdEchoes } from "../check/readiness.ts";
import { type CheckResult, resultOf } from "../check/result.ts";
import { type Running, runParts } from "../check/run.ts";
import type { Outcome } from "../check/runner.ts";
import type { Project } from "../languages/language.ts";
import type { Changes } from "../tools/changes.ts";
import type { Part } from "../tools/checker.ts";
import type { Task } from "../tools/tool.ts";
import { leftOut } from "../verdicts.ts";
import type { Call } from "./call.ts";

export interface CheckRequest extends LayoutRequest {
  readonly wantsHints?: boolean;
  /** Each tool's own program is to confirm the answer. */
  readonly verifies?: boolean;
}

const PROGRESS_MS = 400;

export async function check(request: CheckRequest, call: Call): Promise<CheckResult> {
  const layout = await call.pool.layouts.current(request);
  const named = (request.paths ?? []).map((path) => (isManifest(path, layout) ? dirname(path) : path));
  if (named.length === 0) await call.pool.keepOnly(layout);
  const isAsked = (path: string): boolean => named.length === 0 || named.some((place) => isInside(place, path));
  const scope = [...layout.plan.files.keys()].filter(isAsked);
  const parts = partsOf(layout, scope, named.length === 0);
  const result = { ...(await checkParts(layout, { named, scope, parts }, request, call)), notRun: notRunIn(layout) };
  const paths = layout.survey.unreadable.filter(isAsked);
  const why = leftOut("a folder that cannot be read", "make it readable");
  return paths.length === 0 ? result : { ...result, skipped: [...result.skipped, { why, paths }] };
}

/** Naming a manifest asks about its whole project. */
function isManifest(path: string, { plan }: Layout): boolean {
  if (plan.files.get(path)?.owner || plan.files.get(path)?.skip) return false;
  return [...plan.projects].some(([project, { language }]) => {
    const isConfig = language.servers.some((record) => record.configs?.test(basename(path)));
    const isPart = isConfig || project.templates?.test(path) || language.markers.includes(basename(path));
    return isInside(project.root, path) && isPart;
  });
}

/** The gate's linters that were not asked for, and its checks that lspz does not know or has no project for. */
function notRunIn({ plan, gate, workspace }: Layout): string[] {
  const planned = new Set([...plan.tasks, ...plan.unwanted].map(({ tool }) => tool.name));
  const unplaced = gate.commands.filter(({ tool, folder }) => !planned.has(tool) && isInside(workspace, folder));
  const isRun = (name: string): boolean =>
    plan.tasks.some(({ tool }) => (tool.foldersIn && tool.name === name) || name.startsWith(`${tool.name} in `));
  const unknown = gate.unknown.map(({ name }) => name).filter((name) => !isRun(name));
  return [
    ...new Set([...plan.unwanted.map(({ tool }) => tool.name), ...unplaced.map(({ command }) => command), ...unknown]),
  ];
}

/** The files in scope under each task and project that judges them, the main projects' first. */
function partsOf({ plan, workspace }: Layout, scope: readonly string[], isWhole: boolean): Part[] {
  const filesOf = new Map<Task, Map<Project, string[]>>();
  for (const path of scope) {
    const { tasks = [], owner } = plan.files.get(path) ?? {};
    for (const task of tasks) {
      const project = owner && task.projects.includes(owner) ? owner : (task.projects[0] as Project);
      addTo(
        remembered(filesOf, task, () => new Map()),
        project,
        path,
      );
    }
  }
  // A declared command may read only files that other projects own, or that are no sources.
  const isIdle = (task: Task): boolean =>
    task.basis === "command" && isInside(workspace, task.folder) && !filesOf.has(task);
  const isWantedWhole = ({ projects }: Task): boolean => projects.every((project) => !plan.projects.has(project));
  for (const task of plan.tasks.filter((other) => isWhole && isIdle(other) && isWantedWhole(other)))
    filesOf.set(task, new Map([[task.projects[0] as Project, []]]));
  const parts = [...filesOf].flatMap(([task, own]) => [...own].map(([project, files]) => ({ task, project, files })));
  return withFirst(parts, ({ project }) => project.kind !== "nested");
}

export async function checkParts(
  layout: Layout,
  { named, scope, parts }: { named: readonly string[]; scope: readonly string[]; parts: readonly Part[] },
  { wantsHints = false, verifies = false }: CheckRequest,
  { pool, deadline, progress, env }: Call,
): Promise<CheckResult> {
  const { workspace, plan, surveyed, isExcluded } = layout;
  let changes: Changes | undefined;
  const underWay = new Set<() => string>();
  const running: Running = {
    pool,
    deadline,
    verifies,
    job: {
      workspace,
      isWhole: named.length === 0,
      wantsHints,
      expectsMore: pool.isKept && env.CI === undefined,
      env,
      surveyed,
      isPlanned: (path) => plan.files.has(path),
      changes: () => (changes ??= pool.changesIn(layout)),
      withServer: (project, signal, work) => pool.withServer(layout, project, signal, work),
    },
    onJob(name, own, outcome, ended) {
      const describe = (): string => describeJob(name, own, outcome);
      underWay.add(describe);
      void ended.then(() => underWay.delete(describe));
    },
  };
  const ticker = setInterval(() => progress([...underWay].map((describe) => describe()).join("; ")), PROGRESS_MS);
  const runs = await runParts(parts, running).finally(() => clearInterval(ticker));
  withholdEchoes(runs, parts, plan.files);
  return resultOf({ workspace, named, sources: plan.files, scope, kinds: layout.survey.files, isExcluded, runs });
}

function describeJob(name: string, parts: readonly Part[], outcome: Outcome): string {
  const files = [...new Set(parts.flatMap((part) => part.files))];
  const done = files.filter((path) => outcome.settled.has(path) || outcome.skipped.has(path));
  return `${name}: ${done.length} of ${plural(files.length, "file")}`;
}
