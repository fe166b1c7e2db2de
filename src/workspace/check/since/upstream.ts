/**
 * A project whose CI runs no type checker has accepted whatever one would say of its main branch. So of the checker
 * that stands in there, only the errors that came later count.
 */
import { join } from "node:path";
import type { Context } from "../../../app/context.ts";
import { checkoutAround } from "../../../base/checkouts.ts";
import { isInside } from "../../../base/paths.ts";
import { reasonOf } from "../../../base/user-error.ts";
import { Baseline } from "../../report/baseline.ts";
import type { ToolDiagnostic } from "../../tools/tool.ts";
import type { CheckResult } from "../result.ts";
import type { Asker } from "./elsewhere.ts";
import { Git } from "./git.ts";
import { changedSince, mergeBase } from "./revisions.ts";

const MAIN_BRANCHES = ["HEAD", "main", "master"].map((name) => `refs/remotes/origin/${name}`);
const WARNING = 2;

/** A check with nothing to compare with. Wherever the main branch cannot be read, every error counts. */
export async function checkAsProject(context: Context, paths: readonly string[], asker: Asker): Promise<CheckResult> {
  const result = await context.check(paths, asker, asker.verifies);
  const top = checkoutAround(context.workspace);
  if (
    top === undefined ||
    !result.files.some(({ diagnostics }) => diagnostics.some(({ isBeyondGate }) => isBeyondGate))
  )
    return result;
  return withOldAsWarnings(result, context, new Git(top, asker.deadline), asker).catch((error) => {
    context.options.log.debug(`cannot compare with the main branch: ${reasonOf(error)}`);
    return result;
  });
}

async function withOldAsWarnings(result: CheckResult, context: Context, git: Git, asker: Asker): Promise<CheckResult> {
  const format = "--format=%(if)%(symref)%(then)%(symref:short)%(else)%(refname:short)%(end)";
  const branch = (await git.output("for-each-ref", "--count=1", format, ...MAIN_BRANCHES)).trim();
  const commit = branch && (await mergeBase(git, `refs/remotes/${branch}`));
  if (!commit) return result;
  const [changed, ignored] = await Promise.all([changedSince(git, commit), git.ignored()]);
  // While the working tree is that commit, nothing in it is new.
  const past = changed.length > 0 ? await (await import("./past.ts")).pastOf(context, git, commit, asker) : undefined;
  const comparison = past && new Baseline(past.data).compare(result, 1);
  const isNew = (diagnostic: ToolDiagnostic): boolean =>
    comparison !== undefined && (comparison.fresh.has(diagnostic) || comparison.uncovered.has(diagnostic));
  const isInRepository = (path: string): boolean =>
    isInside(git.top, path) && !ignored.some((name) => isInside(join(git.top, name), path));
  const old = new Set(
    result.files
      .filter(({ path }) => isInRepository(path))
      .flatMap(({ diagnostics }) => diagnostics.filter((diagnostic) => diagnostic.isBeyondGate && !isNew(diagnostic))),
  );
  const files = result.files.map((file) => ({
    ...file,
    diagnostics: file.diagnostics.map(
      (diagnostic): ToolDiagnostic =>
        old.has(diagnostic) ? { ...diagnostic, severity: WARNING, isUnasked: true } : diagnostic,
    ),
  }));
  return old.size === 0 ? result : { ...result, files, accepted: { branch, count: old.size } };
}
