/** Tells an import of a package that is declared and not installed from a mistake in the code. */

import { join, relative } from "node:path";
import type { Disk } from "../../../base/disk.ts";
import { readOrEmpty } from "../../../base/files.ts";
import { remembered } from "../../../base/groups.ts";
import { looseToml, stringsIn } from "../../../base/manifests.ts";
import { splitLines } from "../../../base/text-file.ts";
import { foldersAround, type Project, type ProjectError, type Site } from "../language.ts";
import { loadParsers } from "../parsing/parsers.ts";
import { masked } from "../parsing/regions.ts";
import { normalName } from "./environments.ts";
import { importsIn } from "./import-statements.ts";
import { dependenciesIn, namesIn, pyprojectIn } from "./manifests.ts";
import { SYNTAX } from "./syntax.ts";

/** The codes that pyright, mypy, ty and pyrefly give an import that leads nowhere. */
export const IMPORT_FAULT =
  /^(?:reportMissing(?:Imports|ModuleSource)|import(?:-not-found|-untyped|-error)?|unresolved-import|missing-(?:import|source))$/;
/** All that strict pyright says of such an import where the config has turned its report off. */
const UNKNOWN_TYPE = /^report(?:Unknown|Untyped)/;
const QUOTED_MODULE = /["'`]([\w.]+)["'`]/;
const IMPORTED_MODULE = /(?<=^[ \t]*(?:from|import) )\w+/gm;
const CHECKER = /^(?:mypy|(?:based)?pyright|ty|pyrefly)$/;
const MAX_NAMED = 3;

/** Well-known modules that are not named after their distribution. */
const DISTRIBUTIONS: ReadonlyMap<string, string> = new Map(
  Object.entries({
    attr: "attrs",
    bs4: "beautifulsoup4",
    cv2: "opencv",
    git: "gitpython",
    pil: "pillow",
    pkg_resources: "setuptools",
    rest_framework: "djangorestframework",
    skimage: "scikit_image",
    sklearn: "scikit_learn",
    _pytest: "pytest",
  }),
);

const LOCKS: Readonly<Record<string, string>> = {
  "uv.lock": "uv sync",
  "poetry.lock": "poetry install",
  "pdm.lock": "pdm install",
};

/** The install command of the project's package manager, if it has one. */
function managerOf(root: string, disk: Disk): string | undefined {
  for (const folder of foldersAround(root, disk))
    for (const [name, command] of Object.entries(LOCKS)) if (disk.isFile(join(folder, name))) return command;
  const { tool } = pyprojectIn(root, disk);
  return LOCKS[`${(["uv", "poetry", "pdm"] as const).find((name) => tool?.[name])}.lock`];
}

function groupCommand(manager: string | undefined, group: string): string {
  const isUsual = group === "dev" || manager !== "uv sync";
  return manager && isUsual ? manager : `${manager ?? "pip install"} --group ${group}`;
}

function extraCommand(manager: string | undefined, extra: string): string {
  if (!manager) return `pip install -e '.[${extra}]'`;
  return `${manager} ${{ "uv sync": "--extra", "pdm install": "--group" }[manager] ?? "--extras"} ${extra}`;
}

/** The names of the distributions that a project declares, each with the command that installs it. */
function declaredIn(root: string, disk: Disk): Map<string, string> {
  const { project, tool, "dependency-groups": groups } = pyprojectIn(root, disk);
  const manager = managerOf(root, disk);
  const declared = new Map<string, string>();
  const add = (names: readonly string[], command: string): void => {
    for (const name of names) remembered(declared, normalName(name), () => command);
  };
  for (const { name } of (disk.entries(root) ?? []).filter((entry) =>
    /^(?:\w+-)?requirements.*\.txt$/.test(entry.name),
  ))
    add(namesIn(splitLines(disk.text(join(root, name)) ?? "")), manager ?? `pip install -r ${name}`);
  add(dependenciesIn(root, disk), manager ?? "pip install -e .");
  for (const [name, list] of Object.entries({ ...tool?.pdm?.["dev-dependencies"], ...groups }))
    add(namesIn(stringsIn(list)), groupCommand(manager, name));
  add(namesIn(stringsIn(tool?.uv?.["dev-dependencies"])), "uv sync");
  for (const [name, group] of Object.entries(tool?.poetry?.group ?? {}))
    add(Object.keys(group?.dependencies ?? {}), `poetry install --with ${name}`);
  for (const [name, list] of Object.entries(project?.["optional-dependencies"] ?? {}))
    add(namesIn(stringsIn(list)), extraCommand(manager, name));
  const { packages, "dev-packages": forDevelopment } = looseToml<Record<string, object>>(
    disk.text(join(root, "Pipfile")),
  );
  add(Object.keys({ ...packages, ...forDevelopment }), "pipenv install --dev");
  if (typeof project?.name === "string") declared.delete(normalName(project.name));
  return declared;
}

/** Whether a distribution of this name would, by the usual conventions, bring the module or its stubs. */
function provides(distribution: string, module: string): boolean {
  const own = normalName(module.split(".")[0] ?? "");
  const bare = distribution.replace(/^types_|_stubs$/, "");
  const names = [
    bare,
    bare.replace(/^(?:python_|py|django_)/, ""),
    bare.replace(/_?(?:py|python|binary|python_headless)$/, ""),
  ];
  return [own, DISTRIBUTIONS.get(own), normalName(module)].some((name) => name && names.includes(name));
}

function modulesImportedBy(path: string): string[] {
  const text = readOrEmpty(path);
  const statements = importsIn(masked(text, SYNTAX.regions(text, path)));
  return statements.flatMap(({ source, names }) => (source ? [source.text] : names.map(({ name }) => name)));
}

/** The distributions that a pre-commit hook or a tox environment installs beside its checker. */
export function packagesAmong(requirements: readonly string[]): string[] {
  return namesIn(requirements)
    .map(normalName)
    .filter((name) => !CHECKER.test(name));
}

/** Those of the distributions that one of the files imports. */
function importedAmong(distributions: readonly string[], files: readonly string[]): string[] {
  if (distributions.length === 0) return [];
  const modules = [...new Set(files.flatMap((path) => readOrEmpty(path).match(IMPORTED_MODULE) ?? []))];
  return distributions.filter((name) => modules.some((module) => provides(name, module)));
}

export async function readinessOf(
  root: string,
  site: Site,
  installed: ReadonlySet<string>,
): Promise<Project["whyNotReady"]> {
  const declared = declaredIn(root, site.disk);
  const undone = [...declared.keys()].filter((name) => !installed.has(name));
  if (undone.length > 0) await loadParsers();
  const pip = managerOf(root, site.disk) === "uv sync" ? "uv pip" : "pip";
  const messageFor = (wanted: readonly string[]): string => {
    const names = wanted.slice(0, MAX_NAMED).join(", ") + (wanted.length > MAX_NAMED ? ", …" : "");
    const others = wanted.filter((name) => !declared.has(name));
    const commands = new Set(wanted.map((name) => declared.get(name) ?? `${pip} install ${others.join(" ")}`));
    const where = root === site.workspace ? "" : ` in ${relative(site.workspace, root)}`;
    return `declared packages are not installed (${names}); run ${[...commands].join(" && ")}${where}`;
  };
  return ({ errors, gate: { requirements = [], files = [] } = {} }) => {
    const ofGate = packagesAmong(requirements).filter((name) => !installed.has(name));
    const missing = [...undone, ...ofGate];
    if (missing.length === 0) return undefined;
    const imports = new Map<string, string[]>();
    const wantedBy = ({ path, diagnostic: { code, message } }: ProjectError): string[] => {
      const modules = IMPORT_FAULT.test(String(code))
        ? [QUOTED_MODULE.exec(String(message))?.[1] ?? ""]
        : undone.length > 0 && UNKNOWN_TYPE.test(String(code))
          ? remembered(imports, path, () => modulesImportedBy(path))
          : [];
      return missing.filter((name) => modules.some((module) => provides(name, module)));
    };
    const failedOn = errors.flatMap(wantedBy);
    // A checker that is told to ignore missing imports says nothing of these, and misses errors that the gate would find.
    const wanted = [...new Set([...failedOn, ...importedAmong(ofGate, files)])].sort();
    if (wanted.length === 0) return undefined;
    const explains = (error: ProjectError): boolean => wantedBy(error).length > 0;
    return { message: messageFor(wanted), explains, keepsFindings: failedOn.length === 0 };
  };
}
