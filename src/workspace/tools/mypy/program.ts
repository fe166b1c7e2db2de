/** mypy's own command, with its cache outside the project. */

import { writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { remembered } from "../../../base/groups.ts";
import { Turns } from "../../../base/time.ts";
import type { Environment } from "../../../io/commands.ts";
import type { PythonProject } from "../../languages/python/index.ts";
import type { Checker, CheckerSpec } from "../checker.ts";
import type { Command, Run } from "../command.ts";
import { commandSpec } from "../command-checker.ts";
import { sitePackages } from "../python-commands.ts";
import { cacheOf, dropCache, keepCache, readyCache } from "./cache.ts";
import { CRASH, readMypy } from "./output.ts";
import type { Setup } from "./setup.ts";
import { mypyStandby } from "./standby.ts";

/** A plugin is the project's code, and Python would leave its compiled form there. */
export const MYPY_VARIABLES: Environment = {
  PYTHONDONTWRITEBYTECODE: "1",
  PYTHONIOENCODING: "utf-8",
  MYPY_FORCE_COLOR: undefined,
};
/** More targets than this are passed in a file. */
const MAX_TARGETS = 200;

function commandOf(setup: Setup): Command {
  const { flags, targets, reports } = setup;
  const isLong = targets.length > MAX_TARGETS && !targets.some((target) => /[\r\n]/.test(target));
  const argsFor = (run: Run): string[] => [
    ...["-v", `--cache-dir=${cacheOf(run)}`, ...flags],
    ...reports.map((name) => `--${name}=${join(run.scratch, name)}`),
    ...(isLong ? [`@${join(run.scratch, "targets")}`] : targets),
  ];
  return {
    args: argsFor,
    prepare(run) {
      readyCache(run);
      if (isLong) writeFileSync(join(run.scratch, "targets"), targets.join("\n"));
    },
    env: () => MYPY_VARIABLES,
    columns: "bytes",
    async read(first, run) {
      // It crashes on a cache that is damaged.
      const mustRepeat = CRASH.test(first.stdout + first.stderr);
      if (mustRepeat) dropCache(run);
      const reading = readMypy(mustRepeat ? await run.ask(argsFor(run)) : first, setup);
      keepCache(
        run,
        reading.loaded.map((path) => resolve(run.folder, path)),
      );
      // A package that it did not find may be installed later, in a folder from which it has read nothing.
      const searched = run.task.projects.flatMap((project) => (project as Partial<PythonProject>).importPath ?? []);
      return { ...reading, reads: [...(reading.reads ?? []), ...searched, ...sitePackages("mypy", run)] };
    },
    isReused: true,
    standby: mypyStandby,
  };
}

/** Quick answers need the command too. Sharing one checker lets either reuse the other's run, and the cache has one writer. */
const shared = new Map<string, Checker>();

export function mypyProgram(setup: Setup): CheckerSpec {
  const spec = commandSpec(commandOf(setup), "mypy", `mypy ${Bun.hash(JSON.stringify(setup))}`);
  return { ...spec, create: (log) => remembered(shared, spec.key, () => inTurns(spec.create(log))) };
}

function inTurns(checker: Checker): Checker {
  const turns = new Turns();
  return {
    get pids() {
      return checker.pids;
    },
    check: (job, verdicts, signal) => turns.take(signal, () => checker.check(job, verdicts, signal)),
    describe: (project) => checker.describe(project),
    stop: () => checker.stop(),
  };
}
