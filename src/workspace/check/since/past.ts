/** The diagnostics that an earlier commit or another checkout has, as a baseline for the working tree's. */
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Context } from "../../../app/context.ts";
import { readOrEmpty } from "../../../base/files.ts";
import { isInside } from "../../../base/paths.ts";
import { reasonOf } from "../../../base/user-error.ts";
import { toolchainOf } from "../../../daemon/address.ts";
import { environmentKey } from "../../../io/environment.ts";
import { Baseline, type BaselineData, type Sources } from "../../report/baseline.ts";
import { readCached, writeCached } from "../../report/cache.ts";
import type { CheckResult } from "../result.ts";
import { type Asker, checkElsewhere, type OtherTree } from "./elsewhere.ts";
import type { Git } from "./git.ts";
import { installedState } from "./installed.ts";
import { changedSince } from "./revisions.ts";
import { withScratch } from "./scratch.ts";
import { type Borrowed, TreeCopy } from "./tree-copy.ts";

/** What a tool should have checked, and could not. */
export interface Unknown {
  readonly message: string;
  readonly tool?: string;
  /** Files, or the roots of whole projects. None stands for all. */
  readonly places: readonly string[];
}

/** Each file is under the path that it has in the working tree. */
export interface Past extends Borrowed {
  readonly data: BaselineData;
  readonly unknown: readonly Unknown[];
}

export const NOTHING: Past = { data: {}, unknown: [], generated: [], unbuilt: [], lacking: [] };

export function sourcesIn(tree: OtherTree): Sources {
  return { textOf: (path) => readOrEmpty(tree.placeOf(path)), exists: (path) => existsSync(tree.placeOf(path)) };
}

export function pastFrom(result: CheckResult, tree: OtherTree): Past {
  const baseline = new Baseline({}, sourcesIn(tree));
  baseline.note(result);
  const unknown = result.skipped.flatMap(({ why, paths, projects, tool }) =>
    why.state === "not checked" && why.cause !== "unreadable"
      ? [{ message: why.message, tool, places: projects ?? paths }]
      : [],
  );
  return { ...NOTHING, data: baseline.data, unknown };
}

export function covers({ tool, places }: Unknown, path: string, by: string | undefined): boolean {
  return (!tool || tool === by) && (places.length === 0 || places.some((place) => isInside(place, path)));
}

/** With `isBare`, the commit is checked without today's generated files. A failure is a past of which nothing is known. */
export async function pastOf(context: Context, git: Git, commit: string, asker: Asker, isBare = false): Promise<Past> {
  try {
    const key = await keyOf(context, git, [commit, asker.verifies, isBare]);
    const known = key === undefined ? undefined : (readCached(key) as Past | undefined);
    if (known?.data && known.lacking) return known;
    const past = await withScratch(context.workspace, async (scratch) => {
      const copy = new TreeCopy(git.top, scratch);
      const borrowed = await copy.make(git, commit, await changedSince(git, commit), context.workspace);
      if (isBare) for (const path of borrowed.generated) rmSync(copy.placeOf(path), { recursive: true, force: true });
      return { ...pastFrom(await checkElsewhere(context, copy, asker), copy), ...borrowed };
    });
    const isSettled = past.unknown.length + past.unbuilt.length + past.lacking.length === 0;
    if (key !== undefined && isSettled) writeCached(key, past);
    return past;
  } catch (error) {
    return { ...NOTHING, unknown: [{ message: reasonOf(error), places: [] }] };
  }
}

/** All that decides a past. Undefined if that cannot be told. */
async function keyOf(context: Context, git: Git, request: readonly unknown[]): Promise<string | undefined> {
  const { workspace, options } = context;
  const [ignored, sparse] = await Promise.all([git.ignored(), git.run("sparse-checkout", "list")]);
  const installed = installedState(ignored.map((name) => join(git.top, name)));
  const toolchain = [toolchainOf({ root: workspace, servers: options.servers }), environmentKey(process.env)];
  const settings = [context.layoutRequest, options.minSeverity === "hint"];
  return installed && JSON.stringify(["past", request, workspace, settings, toolchain, installed, sparse.out]);
}
