/** The settled diagnostics of a workspace, for what is on disk now. */
import { existsSync } from "node:fs";
import { basename, extname } from "node:path";
import type { Diagnostic } from "vscode-languageserver-protocol";
import { forEachInFlight } from "../base/batches.ts";
import { isInside, shown } from "../base/paths.ts";
import type { Collected } from "../client/session.ts";
import { distinct } from "../workspace/distinct.ts";
import type { Layout, ProjectFiles } from "../workspace/plan.ts";
import type { Pool } from "../workspace/pool.ts";

/** Servers that start at once compete for the same cores and memory. */
const PROJECTS_AT_ONCE = 4;

export interface CheckRequest {
  /** Absolute. None means the whole workspace. */
  readonly paths: readonly string[];
  readonly wantsHints?: boolean;
}

export interface CheckResult {
  /** Only files that have any, in order of path. */
  readonly files: readonly { readonly path: string; readonly diagnostics: readonly Diagnostic[] }[];
  /** The files whose diagnostics are final. */
  readonly settled: readonly string[];
  /** How many of those are source files. */
  readonly checked: number;
  /** How many source files the projects' own configs leave out. */
  readonly excluded: number;
  /** The severity of each diagnostic about a file outside the workspace or ignored in it. */
  readonly foreign: readonly number[];
  /** Why the answer is incomplete. */
  readonly problems: readonly string[];
}

interface Job {
  readonly files: ProjectFiles;
  readonly scope: readonly string[];
  collected?: Collected;
}

export const NOTHING_TO_CHECK = "no source file that a known server reads";

/** With `only`, the other projects are passed over. */
export async function check(
  pool: Pool,
  { paths, wantsHints = false }: CheckRequest,
  deadline: number,
  only?: ProjectFiles,
): Promise<CheckResult> {
  const layout = await pool.layout(paths);
  const jobs = layout.projects
    .filter((files) => !only || (files.root === only.root && files.toolset === only.toolset))
    .map((files): Job => ({ files, scope: scopeIn(files, paths) }))
    .filter((job) => job.scope.length > 0);
  const collect = async (job: Job): Promise<void> => {
    job.collected = await pool.project(job.files).collect(job.files, job.scope, wantsHints, deadline);
  };
  await forEachInFlight(jobs, collect, PROJECTS_AT_ONCE);
  return merge(jobs, paths, pool.root, layout);
}

function isNamed(paths: readonly string[], path: string): boolean {
  return paths.length === 0 || paths.some((named) => isInside(named, path));
}

/** Naming a manifest asks about its whole project. */
function scopeIn({ sources, watched, toolset }: ProjectFiles, paths: readonly string[]): string[] {
  const namesManifest = paths.some((path) => toolset.language.configs?.test(basename(path)) && watched.includes(path));
  return namesManifest ? sources : sources.filter((path) => isNamed(paths, path));
}

function merge(jobs: readonly Job[], paths: readonly string[], workspace: string, layout: Layout): CheckResult {
  const inScope = (path: string): boolean => isNamed(paths, path);
  const ownerOf = new Map(layout.projects.flatMap((files) => files.sources.map((path) => [path, files] as const)));
  const found = new Map<string, Diagnostic[]>();
  const settled = new Set<string>();
  const excluded = new Set([...layout.strays.keys()].filter(inScope));
  const foreign: number[] = [];
  const problems = new Set<string>();
  for (const { files, scope, collected } of jobs) {
    if (!collected) continue;
    if (collected.problem) problems.add(collected.problem);
    const asked = new Set(scope);
    for (const [path, list] of [...collected.settled, ...collected.unsettled]) {
      const owner = ownerOf.get(path);
      if (!isOurs(path, workspace, layout, owner !== undefined))
        foreign.push(...distinct(list ?? []).map((one) => one.severity ?? 1));
      else if (owner ? !asked.has(path) : !inScope(path) || !existsSync(path)) continue;
      else if (list === null) excluded.add(path);
      else {
        if (collected.settled.has(path) && (owner ?? files) === files) settled.add(path);
        if (list.length > 0) found.set(path, distinct([...(found.get(path) ?? []), ...list]));
      }
    }
  }
  const checked = [...settled].filter((path) => ownerOf.has(path)).length;
  if (problems.size === 0)
    for (const problem of uncheckable(paths, workspace, layout, settled, excluded, checked)) problems.add(problem);
  const files = [...found].sort(([a], [b]) => (a < b ? -1 : 1)).map(([path, diagnostics]) => ({ path, diagnostics }));
  return { files, settled: [...settled], checked, excluded: excluded.size, foreign, problems: [...problems] };
}

/** A source file of a project, or a manifest beside them; not a dependency, another worktree or an ignored file. */
function isOurs(path: string, workspace: string, layout: Layout, isSource: boolean): boolean {
  if (isSource) return true;
  const isManifest = layout.projects.some(
    ({ watched, toolset }) => !(extname(path) in toolset.language.extensions) && watched.includes(path),
  );
  return isManifest && isInside(workspace, path) && !layout.ignored.has(path);
}

/** Silence is never clean: what was asked for by name and could not be checked, or a scope with nothing in it. */
function uncheckable(
  paths: readonly string[],
  workspace: string,
  layout: Layout,
  settled: ReadonlySet<string>,
  excluded: ReadonlySet<string>,
  checked: number,
): string[] {
  const why = (path: string): string => {
    const language = layout.strays.get(path);
    return language
      ? `no ${language.markers.join(" or ")} at or above it; add one`
      : "the project's own config leaves it out";
  };
  const named = paths.filter((path) => excluded.has(path) && !settled.has(path));
  const unchecked = named.length > 0 || checked > 0 ? named : [...excluded].slice(0, 1);
  if (unchecked.length > 0) return unchecked.map((path) => `${shown(workspace, path)} was not checked: ${why(path)}`);
  const where = paths.length > 0 ? paths.map((path) => shown(workspace, path)).join(", ") : workspace;
  return checked > 0 ? [] : [`${NOTHING_TO_CHECK} in ${where}; other servers go under [servers] in your config`];
}
