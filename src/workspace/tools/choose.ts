/** Who judges each project: the commands that it runs, else the tools that it has configs for, else an installed one. */

import { relative, resolve, sep } from "node:path";
import { grouped } from "../../base/groups.ts";
import { innermost, isInside } from "../../base/paths.ts";
import { findPrograms } from "../../io/programs.ts";
import { foldersAround, type Language, NO_SERVER, type Project, type Site } from "../languages/language.ts";
import { leftOut, type Skip } from "../verdicts.ts";
import { commandSpec } from "./command-checker.ts";
import type { Gate, GateCommand, Origin } from "./gate/types.ts";
import { markedFolders, markerIn } from "./markers.ts";
import { shortCommandLine } from "./python-commands.ts";
import { type Basis, type Invocation, isOfKind, judgesFolder, type Role, type Task, type Tool } from "./tool.ts";

export interface Choosing {
  readonly site: Site;
  readonly tools: readonly Tool[];
  readonly gate: Gate;
  readonly projects: ReadonlyMap<Project, { readonly language: Language; readonly sources: readonly string[] }>;
  /** Those, and the projects that have no source of their own. */
  readonly allProjects: readonly Project[];
  /** Every file that git does not ignore. */
  readonly files: readonly string[];
  /** Paths that the user named. Their projects are checked even if the gate leaves them out. */
  readonly named: readonly string[];
}

export interface Choice {
  /** Linters are among them, whether or not they are wanted. */
  readonly tasks: readonly Task[];
  /** The projects that no checker is to judge, each with the reason. */
  readonly unjudged: ReadonlyMap<Project, Skip>;
}

const NOT_IN_GATE = leftOut("not in the project's check", "name it, or add its command to tools under [check]");
const FIXTURE = leftOut("test fixture", "name it to check it");
const FIXTURE_FOLDER = /^_*(?:fixtures?|testdata)_*$/;

export function chooseTasks(choosing: Choosing): Choice {
  const { site, tools, gate, projects } = choosing;
  const declared = gate.commands.flatMap((command) => declaredInvocation(command, choosing) ?? []);
  const judged = new Set(declared.flatMap((task) => (task.role === "checker" ? task.projects : [])));
  const unjudged = new Map<Project, Skip>();
  const others: Invocation[] = [];
  for (const [project, { language }] of projects) {
    if (judged.has(project)) continue;
    const why = whyUnjudged(project, judged, choosing);
    if (why) unjudged.set(project, why);
    else others.push(...undeclaredCheckers(project, language, choosing));
  }
  const joined = [...grouped(others, ({ tool }) => tool)].flatMap(
    ([tool, own]) => tool.joined?.(own, choosing.allProjects, site) ?? own,
  );
  const linters = tools
    .filter((tool) => tool.role === "linter")
    .flatMap((tool) => (tool.foldersIn ? [] : markedRuns(tool, declared, choosing)));
  const placed = tools.flatMap((tool) =>
    [...(tool.foldersIn?.(site) ?? [])]
      .filter(([folder]) => hasFilesFor(tool, folder, choosing))
      .map(([folder, origin]) =>
        bareInvocation({
          tool,
          role: roleOf(tool),
          basis: "config",
          origin,
          folder,
          projects: [folderProject(folder)],
        }),
      ),
  );
  return { tasks: [...declared, ...joined, ...linters, ...placed].map((task) => resolved(task, site)), unjudged };
}

function declaredInvocation(command: GateCommand, { site, tools, allProjects }: Choosing): Invocation | undefined {
  const tool = tools.find(({ name }) => name === command.tool);
  // With its config or its targets unknown, the tool's own config is a better guide than the rest of the line.
  if (!tool || command.hasUnknownFiles) return undefined;
  const { folder, flags, passed, targets, env, origin } = command;
  const suited = allProjects.filter((project) => project.checkers.includes(tool.buildsOn ?? tool.name));
  const own = judgesFolder(tool)
    ? [folderProject(folder)]
    : (tool.projectsOf ?? projectsAtTargets)(command, suited, site);
  if (own.length === 0) return undefined;
  return {
    tool,
    role: roleOf(tool),
    basis: "command",
    origin,
    declared: command,
    folder,
    flags,
    passed,
    targets,
    env,
    projects: own,
  };
}

/** The project that each target is in, and the main projects that it holds. With no target, the same for its folder. */
function projectsAtTargets(
  { folder, targets }: Pick<GateCommand, "folder" | "targets">,
  projects: readonly Project[],
): Project[] {
  const places = targets.length > 0 ? targets.map((target) => resolve(folder, target)) : [folder];
  const around = new Set(places.map((place) => innermost(projects, place)));
  const isHeld = ({ kind, root }: Project): boolean =>
    kind !== "nested" && places.some((place) => isInside(place, root));
  return projects.filter((project) => around.has(project) || isHeld(project));
}

function roleOf({ role }: Tool): Role {
  return role === "formatter" ? "linter" : role;
}

function hasFilesFor(tool: Tool, folder: string, { files }: Choosing): boolean {
  return files.some((path) => isInside(folder, path) && isOfKind(path, tool, folder));
}

function folderProject(root: string): Project {
  return { root, kind: "main", checkers: [], server: NO_SERVER };
}

/** For a project that no declared command reaches. Undefined if it is to be checked all the same. */
function whyUnjudged(project: Project, judged: ReadonlySet<Project>, choosing: Choosing): Skip | undefined {
  const { site, projects, named } = choosing;
  const { root, kind } = project;
  if (named.some((path) => innermost(projects.keys(), path)?.root === root || isInside(path, root))) return undefined;
  const sizeOf = (some: Project): number => projects.get(some)?.sources.length ?? 0;
  const kin = [...judged].filter((other) => other.checkers.some((name) => project.checkers.includes(name)));
  if (kind === "nested") {
    if (kin.some((other) => other.kind !== "nested" || isInside(other.root, root))) return NOT_IN_GATE;
    const folders = relative(site.workspace, root).split(sep);
    return folders.some((name) => FIXTURE_FOLDER.test(name)) ? FIXTURE : undefined;
  }
  // Its package has said how it is checked, and this is only another config in it.
  const isPartOf = (other: Project): boolean => other.packageRoot === project.packageRoot && isInside(other.root, root);
  if (project.packageRoot !== undefined && kin.some(isPartOf)) return NOT_IN_GATE;
  // The top of a monorepo has a few files of its own, and a config that is only there to be extended.
  const members = kin.filter((other) => other.kind === "main" && isInside(root, other.root));
  return members.reduce((sum, member) => sum + sizeOf(member), 0) > sizeOf(project) ? NOT_IN_GATE : undefined;
}

function undeclaredCheckers(project: Project, language: Language, { site, tools, gate }: Choosing): Invocation[] {
  const { root, config, kind } = project;
  const suited = project.checkers.flatMap((name) => tools.find((tool) => tool.name === name) ?? []);
  const role = language.isLinter ? "linter" : "checker";
  const invoke = (tool: Tool, basis: Basis, origin?: Origin): Invocation =>
    bareInvocation({ tool, role, basis, origin, folder: root, projects: [project] });
  const isChosen = ({ name }: Tool): boolean => name in site.users;
  const isReplaced = gate.settingFolders.some((folder) => isInside(folder, root));
  const folders = isReplaced ? [] : kind === "nested" ? [root] : foldersAround(root, site.disk);
  const marked = suited.flatMap((tool) => {
    const origin = tool.role === "checker" ? markerIn(folders, tool, site.disk) : undefined;
    return origin ? [invoke(tool, "config", origin)] : [];
  });
  const depthOf = ({ origin }: Invocation): number => origin?.file.split(sep).length ?? 0;
  const nearest = marked.filter((task) => marked.every((other) => depthOf(other) <= depthOf(task)));
  if (nearest.some(({ tool }) => isChosen(tool))) return nearest.filter(({ tool }) => isChosen(tool));
  if (nearest.length > 0) return nearest;
  const [first] = suited;
  if (!first) return [];
  if (!first.markers && config !== undefined) return [invoke(first, "config", { file: config, line: 1 })];
  const chosen = suited.find(isChosen);
  if (chosen) return [invoke(chosen, "config")];
  const standIn = invoke(suited.find((tool) => isInstalled(tool, project, site)) ?? first, "default");
  return [{ ...standIn, isBeyondGate: language.runsUnchecked && gate.hasOwnCi }];
}

function isInstalled(tool: Tool, project: Project, site: Site): boolean {
  const place = { root: project.root, workspace: site.workspace };
  return tool.isInstalled?.(project, site) ?? findPrograms(tool.name, place).length > 0;
}

/** A linter's config declares it, except where the project runs linters of that kind of file by its own commands. */
function markedRuns(tool: Tool, declared: readonly Invocation[], choosing: Choosing): Invocation[] {
  const { site, gate, projects } = choosing;
  const isKin = (other: Tool): boolean => other.extensions.some((extension) => tool.extensions.includes(extension));
  const isAskedFor = tool.markers !== undefined && tool.name in site.users;
  const rivals = declared.filter(
    (task) => task.tool === tool || (!isAskedFor && task.tool.role === "linter" && isKin(task.tool)),
  );
  const isSpokenFor = (folder: string): boolean =>
    gate.settingFolders.some((set) => !isAskedFor && isInside(set, folder)) ||
    rivals.some((task) => isInside(task.folder, folder) || (task.tool === tool && isInside(folder, task.folder)));
  const folders: Map<string, Origin | undefined> = markedFolders(tool, site);
  if (isAskedFor && folders.size === 0) folders.set(site.workspace, undefined);
  return [...folders]
    .filter(([folder]) => !isSpokenFor(folder) && hasFilesFor(tool, folder, choosing))
    .flatMap(([folder, origin]) => {
      const suited = [...projects.keys()].filter(({ checkers }) => checkers.includes(tool.buildsOn ?? ""));
      const own = judgesFolder(tool) ? [folderProject(folder)] : projectsAtTargets({ folder, targets: [] }, suited);
      return own.map((project) =>
        bareInvocation({ tool, role: "linter", basis: "config", origin, folder: project.root, projects: [project] }),
      );
    });
}

function bareInvocation(own: Omit<Invocation, "flags" | "passed" | "targets" | "env"> & { role: Role }): Invocation {
  return { ...own, flags: [], passed: [], targets: [], env: {} };
}

function resolved(invocation: Invocation, site: Site): Task {
  const { tool, folder, flags, passed, targets, env, basis, declared } = invocation;
  const { name, command } = tool;
  const key = JSON.stringify([name, declared?.command, folder, flags, passed, targets, env, basis]);
  const after = passed.length > 0 ? ["--", ...passed] : [];
  return {
    ...invocation,
    key,
    commandLine:
      tool.commandLine?.(invocation, site) ??
      [shortCommandLine(declared?.command ?? name, invocation), ...after].join(" "),
    program: typeof command === "function" ? command(invocation, site) : command && commandSpec(command, name, key),
    warm: tool.warm?.(invocation, site),
    skip: tool.skips?.(invocation, site),
    unseen: tool.unseen?.(invocation, site) ?? [],
  };
}
