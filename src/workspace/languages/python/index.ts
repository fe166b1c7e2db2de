/** A Python project is the folder in which its owners would run their type checker. */

import { dirname } from "node:path";
import { ancestors, canonical, innermost, isInside } from "../../../base/paths.ts";
import { findPrograms } from "../../../io/programs.ts";
import { launches } from "../../lsp/launch.ts";
import type { ServerRecord } from "../../lsp/record.ts";
import { NO_DEPENDENCIES } from "../../verdicts.ts";
import { foldersAround, type Language, type Project, type Site } from "../language.ts";
import { configIn, extraPathsOf, isBasedConfig } from "./config.ts";
import { CONVENTIONS } from "./conventions.ts";
import {
  hasOwnEnvironment,
  installedNames,
  interpreterOf,
  linkedFolders,
  normalName,
  packageFolders,
} from "./environments.ts";
import { IMPORTS } from "./imports.ts";
import { dependenciesIn, hasMember } from "./manifests.ts";
import { move } from "./move.ts";
import { pyreflyServer, tyServer } from "./other-servers.ts";
import { basedpyright, pyright, withOwnDefaults } from "./pyright.ts";
import { readinessOf } from "./readiness.ts";
import { SYNTAX } from "./syntax.ts";

const MANIFESTS = [
  "pyproject.toml",
  "pyrightconfig.json",
  "setup.py",
  "setup.cfg",
  "ty.toml",
  "pyrefly.toml",
  "mypy.ini",
  ".mypy.ini",
];
/** These also lie in folders such as `docs` and `tests`, so inside a project they need an environment to count. */
const WEAK_MARKERS = ["requirements.txt", "Pipfile"];
const CHECKERS = ["pyright", "basedpyright", "ty", "pyrefly", "mypy"];

export const PYTHON: Language = {
  name: "Python",
  extensions: [".py", ".pyi", ".ipynb"],
  markers: MANIFESTS,
  servers: [basedpyright, pyright, tyServer, pyreflyServer],
  runsUnchecked: true,
  syntax: SYNTAX,
  move,
  conventions: CONVENTIONS,
  imports: IMPORTS,
  programs: ["python3", "python", "node"],
  variables: /^(?:VIRTUAL_ENV|CONDA_PREFIX|PYTHON(?:PATH|HOME))$/,
  async findProjects(site) {
    const roots = await findRoots(site);
    return Promise.all(roots.map((root) => projectAt(root, roots, site, this.servers)));
  },
};

export interface PythonProject extends Project {
  /** The distributions and modules in its environment. */
  readonly installed: ReadonlySet<string>;
  /** The folders in which its Python looks for packages. */
  readonly importPath: readonly string[];
}

interface Root {
  readonly root: string;
  readonly isNested?: boolean;
  readonly hasNoManifest?: boolean;
  readonly lacksPackages?: boolean;
}

async function findRoots(site: Site): Promise<Root[]> {
  const { workspace, disk } = site;
  const strong = new Set(site.named(MANIFESTS).map(dirname));
  const marked = new Set([workspace, ...strong, ...site.named(WEAK_MARKERS).map(dirname)]);
  const hasWeakMarker = site.named(WEAK_MARKERS).some((path) => dirname(path) === workspace);
  // pyright looks for its config above the folder where it is run, too.
  const governs = (folder: string): boolean =>
    configIn(folder, disk) !== undefined || hasMember(folder, workspace, disk);
  const top = hasOwnEnvironment(workspace, disk)
    ? workspace
    : (foldersAround(workspace, disk).find(governs) ?? workspace);
  const hasNoManifest =
    top === workspace && !strong.has(workspace) && !hasWeakMarker && !hasOwnEnvironment(workspace, disk);
  const roots: Root[] = [{ root: top, hasNoManifest }];
  for (const folder of [...marked].filter((path) => path !== workspace).sort((a, b) => a.length - b.length)) {
    const outer = innermost(roots, folder) as Root;
    const isApart = hasOwnEnvironment(folder, disk);
    if (outer.hasNoManifest) {
      roots.push({ root: folder });
      continue;
    }
    if (!strong.has(folder) && !isApart) continue;
    const isMember = hasMember(outer.root, folder, disk);
    const [hasConfig, isGoverned] = [folder, outer.root].map((path) => configIn(path, disk) !== undefined);
    if (isMember && !isApart && (isGoverned || !hasConfig)) continue;
    const lacksPackages = !isMember && (await lacksDependencies(folder, site));
    // With no settings of its own, it is judged by the config above it, as that config's own command would.
    if (isGoverned && !hasConfig && !isApart && !lacksPackages) continue;
    roots.push({ root: folder, isNested: outer.isNested || !isMember, lacksPackages });
  }
  return roots;
}

async function lacksDependencies(folder: string, site: Site): Promise<boolean> {
  const needed = dependenciesIn(folder, site.disk);
  const installed = needed.length > 0 ? installedNames(await packageFolders(folder, site), site.disk) : undefined;
  return needed.some((name) => !installed?.has(normalName(name)));
}

async function projectAt(
  own: Root,
  all: readonly Root[],
  site: Site,
  servers: readonly ServerRecord[],
): Promise<PythonProject> {
  const { root, isNested, hasNoManifest, lacksPackages } = own;
  const { workspace, disk } = site;
  const place = { root, workspace };
  // Asking the disk makes the plan follow an environment that is made later.
  for (const folder of ancestors(root)) hasOwnEnvironment(folder, disk);
  const config = configIn(root, disk);
  const mayReachOut = all.length > 1 && !lacksPackages;
  const packages = await packageFolders(root, site);
  const linked = linkedFolders(packages, disk);
  const searched = mayReachOut ? [...extraPathsOf(config, disk), ...linked] : [];
  const usual = servers.filter((record) => !record.isOptional);
  const based = isBasedConfig(config, disk) ? withOwnDefaults(usual) : [];
  const isBased = launches(based, workspace, [root]).length > 0;
  const pyrights = isBased ? based : usual;
  const [launch] = launches(pyrights, workspace, [root]);
  const others = servers.filter(({ isOptional, name }) => isOptional && findPrograms(name, place).length > 0);
  const other = others.find(({ name }) => name in site.users) ?? (launch ? undefined : others[0]);
  const installed = installedNames(packages, disk);
  return {
    root,
    config,
    installed,
    importPath: [...packages, ...linked],
    kind: isNested ? "nested" : hasNoManifest ? "no manifest" : "main",
    checkers: CHECKERS,
    environment: interpreterOf(place) ?? findPrograms("python3", place)[0],
    skip: () => (lacksPackages ? NO_DEPENDENCIES : undefined),
    whyNotReady: await readinessOf(root, site, installed),
    server: other
      ? { key: `${other.name} ${root}`, records: [other] }
      : {
          key: `python ${isBased} ${launch && canonical(launch.command[0] as string)} ${interpreterOf(place)}`,
          records: pyrights,
          reaches: searched.filter((folder) => !isInside(root, folder)),
        },
  };
}
