/** What the rest of lspz asks of a language: its projects, and for each a server and the tools that can check it. */

import { join } from "node:path";
import type { Diagnostic } from "vscode-languageserver-protocol";
import type { Disk } from "../../base/disk.ts";
import { isSharedFolder } from "../../base/folders.ts";
import { remembered } from "../../base/groups.ts";
import { ancestors } from "../../base/paths.ts";
import type { Commands } from "../../io/commands.ts";
import type { ServerRecord } from "../lsp/record.ts";
import type { Skip } from "../verdicts.ts";
import type { ImportRules } from "./imports.ts";
import type { MoveContext } from "./moves/context.ts";
import type { Convention } from "./moves/conventions.ts";
import type { Syntax } from "./syntax.ts";
import type { UserServers } from "./user-servers.ts";

export interface Language {
  readonly name: string;
  /** The extensions of its source files. */
  readonly extensions: readonly string[];
  /** The names of files that make a folder a project's root. */
  readonly markers: readonly string[];
  /** Its servers. Of two that are found in the same place, the earlier is used. */
  readonly servers: readonly ServerRecord[];
  /** It stands for a server that the user has configured. */
  readonly isUsers?: boolean;
  /** Such a server runs beside a file's language, and not in its place. */
  readonly isLinter?: boolean;
  /** Its code runs whether or not a type checker passes it, so a project may do without one. */
  readonly runsUnchecked?: boolean;
  /** Programs besides its servers, and variables, that decide its answers. If any differs, a separate daemon is used. */
  readonly programs?: readonly string[];
  readonly variables?: RegExp;
  /** Whether a file with no project around it is a helper of other languages' projects more often than not. */
  readonly isHelperScript?: (path: string) => boolean;
  readonly syntax?: Syntax;
  /** Rewrites what imports a file or folder that is to be moved. Without it, the language's server is asked to. */
  move?(context: MoveContext): Promise<void> | void;
  /** What its frameworks and tools take from a file's path. */
  readonly conventions?: readonly Convention[];
  readonly imports?: ImportRules;
  /** A source file goes to the project with the deepest root around it. Called only if `sources` has any. */
  findProjects(site: Site, sources: readonly string[]): Project[] | Promise<Project[]>;
}

/** What a language may look at to find its projects. The answer is reused until something read from `disk` changes. */
export interface Site {
  readonly workspace: string;
  readonly disk: Disk;
  readonly users: UserServers;
  readonly commands: Commands;
  /** The workspace's files of these names, outermost first. Ignored files count only with `evenIgnored`. */
  named(names: readonly string[], evenIgnored?: boolean): string[];
}

export interface Project {
  readonly root: string;
  /** The file that its checker takes its settings from. */
  readonly config?: string;
  /** Where its dependencies are installed, for `doctor`. */
  readonly environment?: string;
  readonly kind: ProjectKind;
  /** The folder of its manifest, in a language where several projects can share one. */
  readonly packageRoot?: string;
  /** The names of the tools that can judge it. With nothing declared, the first that is installed does. */
  readonly checkers: readonly string[];
  /** Files that are no sources, and that its checker reads with the sources beside them. */
  readonly templates?: RegExp;
  /** Why no checker is run on a file, if that is known beforehand. */
  readonly skip?: (path: string) => Skip | undefined;
  /** Asked after each check, since a missing package matters only where something needs it. */
  readonly whyNotReady?: (signs: Signs) => NotReady | undefined;
  /** For `symbol` and the edits. `NO_SERVER` where it has none. */
  readonly server: ServerSpec;
  /** Set on the stand-in that `standIn` makes for a project. */
  readonly original?: Project;
}

/**
 * | Kind | Meaning |
 * | --- | --- |
 * | main | The workspace's own project, or a member of one |
 * | nested | It lies inside another project, which does not list it |
 * | no manifest | It only gathers the files that no real project holds |
 */
export type ProjectKind = "main" | "nested" | "no manifest";

export interface ProjectError {
  readonly path: string;
  readonly diagnostic: Diagnostic;
}

/** What one checker made of a project. */
export interface Signs {
  readonly errors: readonly ProjectError[];
  /** The checker is missing, or gave no answer. */
  readonly hasFailed: boolean;
  /** What the gate installs for the checker, as written, and the files that the checker has read. */
  readonly gate?: { readonly requirements: readonly string[]; readonly files: readonly string[] };
}

export interface NotReady {
  /** The cause, and the command that readies the project. */
  readonly message: string;
  /** Whether an error follows from it. No error is shown in a file that has one of those. */
  explains?(error: ProjectError): boolean;
  /** It lacks only what a step of its own generates, which a gate that leaves the project out need never run. */
  readonly lacksOwnStep?: boolean;
  /** All that the checker said holds, and the answer is incomplete all the same. */
  readonly keepsFindings?: boolean;
}

export const NO_SERVER: ServerSpec = { key: "none", records: [] };

export interface ServerSpec {
  /** Projects with the same key share one server. */
  readonly key: string;
  readonly records: readonly ServerRecord[];
  /** The folder to give the server, if not the project's root. */
  readonly folder?: string;
  /** Other folders whose files the project uses. */
  readonly reaches?: readonly string[];
  /** The same server set up for another build, such as one with every feature on, for code that this one leaves out. */
  readonly otherBuild?: readonly ServerRecord[];
  /** A second server, for those of the project's files that the first cannot read. */
  readonly beside?: readonly ServerRecord[];
  /** It also reports on files that the project's own command would never read. */
  readonly isIndiscriminate?: boolean;
}

const standIns = new WeakMap<Project, Map<string, Project>>();

/** The project as one of its further servers sees it, if it has that one. */
export function standIn(project: Project, which: "otherBuild" | "beside"): Project | undefined {
  const { key, [which]: records, folder, reaches } = project.server;
  if (!records) return undefined;
  if (!standIns.has(project)) standIns.set(project, new Map());
  const server = { key: `${key} ${which}`, records, folder: which === "beside" ? project.root : folder, reaches };
  return remembered(standIns.get(project) as Map<string, Project>, which, () => ({
    ...project,
    original: project,
    server,
  }));
}

export function otherBuildOf(project: Project): Project | undefined {
  return standIn(project, "otherBuild");
}

/** Whether this is the stand-in that `otherBuildOf` gives. */
export function isOtherBuild(project: Project): boolean {
  return project.original !== undefined && project === otherBuildOf(project.original);
}

/** The folders from `folder` up to its repository's top. Outside a repository, up to but not including a shared one. */
export function foldersAround(folder: string, disk: Disk): string[] {
  const all = ancestors(folder);
  const top = all.findIndex((above) => disk.kind(join(above, ".git")) !== undefined);
  const shared = all.findIndex((above) => above !== folder && isSharedFolder(above));
  return all.slice(0, top >= 0 ? top + 1 : shared >= 0 ? shared : undefined);
}
