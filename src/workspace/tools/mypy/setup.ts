/** The arguments that a mypy task is run with, by the command and by dmypy alike. */

import { dirname, join, resolve } from "node:path";
import type { Disk } from "../../../base/disk.ts";
import { looseToml } from "../../../base/manifests.ts";
import { canonical, isInside } from "../../../base/paths.ts";
import { splitLines } from "../../../base/text-file.ts";
import { findPrograms } from "../../../io/programs.ts";
import { foldersAround, type Site } from "../../languages/language.ts";
import { interpreterOf } from "../../languages/python/environments.ts";
import type { PythonProject } from "../../languages/python/index.ts";
import { packagesAmong } from "../../languages/python/readiness.ts";
import type { GateCommand } from "../gate/types.ts";
import { markerIn } from "../markers.ts";
import { asOperand } from "../python-commands.ts";
import type { Invocation } from "../tool.ts";
import { exclusionsIn } from "./default-targets.ts";

export interface Setup {
  readonly folder: string;
  readonly program?: string;
  readonly config?: string;
  /** pre-commit runs it in an environment of its own. */
  readonly isIsolated: boolean;
  /** What one would type after `mypy`. */
  readonly typed: Pick<Invocation, "flags" | "targets">;
  readonly flags: readonly string[];
  readonly targets: readonly string[];
  readonly env: Invocation["env"];
  readonly basis: Invocation["basis"];
  /** The kinds of report that its config has it write. */
  readonly reports: readonly string[];
}

/** Text, since mypy has JSON only from 1.11. The last two undo a config that has it install stubs. */
const PLAIN_OUTPUT = [
  ...["--show-column-numbers", "--show-error-end", "--show-error-codes", "--hide-error-context", "--no-pretty"],
  ...["--no-color-output", "--error-summary", "--soft-error-limit=-1", "--no-install-types", "--interactive"],
];
/** Recent versions of mypy refuse to check for an older Python 3. */
const OLDEST_MINOR = 10;

/** The names of the settings in mypy's own section. */
function settingsIn(config: string | undefined, disk: Disk): Set<string> {
  const text = config && disk.text(config);
  if (!text) return new Set();
  if (config.endsWith(".toml"))
    return new Set(Object.keys(looseToml<{ tool: { mypy?: object } }>(text).tool?.mypy ?? {}));
  const section = text.split(/^(?=\[)/m).find((part) => part.startsWith("[mypy]")) ?? "";
  return new Set(splitLines(section).flatMap((line) => /^\s*(\w+)\s*[=:]/.exec(line)?.[1] ?? []));
}

/** Whether pre-commit installs anything beside mypy for the hook. */
function hasHookPackages({ requirements }: GateCommand): boolean {
  return requirements.some((name) => !/^mypy(?![\w-])/.test(name));
}

/** With no virtual environment: the Python on PATH, if that has packages which the gate installs for mypy. */
function pythonWithGatePackages({ declared, projects }: Invocation): string | undefined {
  const { environment, installed } = (projects[0] ?? {}) as Partial<PythonProject>;
  return packagesAmong(declared?.requirements ?? []).some((name) => installed?.has(name)) ? environment : undefined;
}

/** mypy looks for packages, and takes its version of Python, where it is installed itself. */
function environmentFlags(task: Invocation, site: Site, program: string | undefined, hasVersion: boolean): string[] {
  if (task.declared?.isIsolated && !hasHookPackages(task.declared)) return ["--no-site-packages"];
  const python = interpreterOf({ root: task.folder, workspace: site.workspace }) ?? pythonWithGatePackages(task);
  const environment = python && dirname(dirname(python));
  if (!environment || (program && isInside(canonical(environment), canonical(program)))) return [];
  const minor = /^version(?:_info)? *= *3\.(\d+)/m.exec(site.disk.text(join(environment, "pyvenv.cfg")) ?? "")?.[1];
  const version = !hasVersion && Number(minor) >= OLDEST_MINOR ? [`--python-version=3.${minor}`] : [];
  return [`--python-executable=${python}`, ...version];
}

const setups = new WeakMap<Invocation, Setup>();

export function setupOf(task: Invocation, site: Site): Setup {
  if (!setups.has(task)) setups.set(task, makeSetup(task, site));
  return setups.get(task) as Setup;
}

function makeSetup(task: Invocation, site: Site): Setup {
  const { folder, flags, tool, env, basis } = task;
  const { disk, workspace } = site;
  const named = flags.findLast((flag) => flag.startsWith("--config-file="))?.slice("--config-file=".length);
  const config = named ? resolve(folder, named) : markerIn(foldersAround(folder, disk), tool, disk)?.file;
  const settings = settingsIn(config, disk);
  // The paths in a config are taken from where mypy runs, so those of one further up mean nothing here.
  const isInherited = basis !== "command" && config !== undefined && dirname(config) !== folder;
  const hasTargets =
    task.targets.length > 0 ||
    flags.some((flag) => /^--(?:package|module)=/.test(flag)) ||
    (!isInherited && ["files", "packages", "modules"].some((name) => settings.has(name)));
  const own = [...(isInherited ? [`--config-file=${config}`] : []), ...flags];
  const targets = hasTargets ? task.targets : ["."];
  const excluded = hasTargets ? [] : exclusionsIn(folder, disk, settings.has("explicit_package_bases"));
  const [program] = findPrograms("mypy", { root: folder, workspace });
  const hasVersion = settings.has("python_version") || flags.some((flag) => flag.startsWith("--python-version="));
  return {
    folder,
    program,
    config,
    env,
    basis,
    isIsolated: task.declared?.isIsolated === true,
    typed: { flags: [...own, ...excluded.map((pattern) => `--exclude='${pattern}'`)], targets },
    flags: [
      ...environmentFlags(task, site, program, hasVersion),
      ...own,
      ...excluded.map((pattern) => `--exclude=${pattern}`),
      ...PLAIN_OUTPUT,
    ],
    targets: targets.map(asOperand),
    reports: [...settings].filter((name) => /_report$|^junit_xml$/.test(name)).map((name) => name.replaceAll("_", "-")),
  };
}
