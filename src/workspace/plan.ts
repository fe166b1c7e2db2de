/** Sorts a workspace's files into projects: one language under one root, which one server serves. */
import { existsSync, readdirSync, statSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { basename, dirname, extname, join, resolve } from "node:path";
import { ancestors, readOrEmpty } from "../base/files.ts";
import { isInside } from "../base/paths.ts";
import type { Language } from "../client/record.ts";
import type { Toolset } from "../languages/index.ts";
import { concerns, scan } from "./survey.ts";

export interface ProjectFiles {
  readonly toolset: Toolset;
  readonly root: string;
  /** The files to check. */
  readonly sources: string[];
  /** Every file under the root that can change an answer. */
  readonly watched: string[];
}

export interface Layout {
  readonly projects: readonly ProjectFiles[];
  /** Source files that belong to no project, with the language that they are in. */
  readonly strays: ReadonlyMap<string, Language>;
  readonly ignored: ReadonlySet<string>;
}

function hasMarker(folder: string, languages: readonly Language[]): boolean {
  return languages.some((language) => language.markers.some((marker) => existsSync(join(folder, marker))));
}

/** The workspace for someone who stands in `folder`: that folder, unless it is only a part of a project. */
export function workspaceAround(folder: string, languages: readonly Language[]): string {
  const children = readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isDirectory());
  if (children.some((child) => hasMarker(join(folder, child.name), languages))) return folder;
  for (const above of ancestors(folder)) {
    // A stray manifest in a folder that everything shares is nobody's project.
    if (above !== folder && (above === homedir() || above === tmpdir() || above === dirname(above))) break;
    if (hasMarker(above, languages)) return above;
    if (existsSync(join(above, ".git"))) break;
  }
  return folder;
}

/** `named` files are checked even if they are ignored. */
export function layOut(workspace: string, toolsets: readonly Toolset[], named: readonly string[] = []): Layout {
  const scanned = scan(workspace, (name) => toolsets.some(({ language }) => concerns(language, name)));
  const ignored = new Set(scanned.filter((file) => file.ignored).map((file) => file.path));
  const paths = scanned.map((file) => file.path);
  for (const path of named) {
    if (statSync(path, { throwIfNoEntry: false })?.isFile() && !paths.includes(path)) paths.push(path);
    // A folder that is ignored as a whole is checked when it is named. In any other, ignored files stay so.
    const inside = paths.filter((one) => isInside(path, one));
    if (inside.every((one) => ignored.has(one))) for (const one of inside) ignored.delete(one);
  }
  const present = new Set(paths);
  const rootFinders = new Map(toolsets.map((toolset) => [toolset, rootFinder(workspace, toolset.language, present)]));
  const sources = paths.flatMap((path) => {
    const extension = extname(path).toLowerCase();
    const toolset = ignored.has(path) ? undefined : toolsets.find(({ language }) => extension in language.extensions);
    return toolset ? [{ path, extension, toolset, root: rootFinders.get(toolset)?.(dirname(path)) }] : [];
  });
  const hasMainLanguage = sources.some(
    ({ root, toolset, extension }) => root || !toolset.language.incidental?.includes(extension),
  );
  const projects = new Map<string, ProjectFiles>();
  const strays = new Map<string, Language>();
  for (const { path, extension, toolset, root } of sources) {
    const { language } = toolset;
    const isIncidental = hasMainLanguage && language.incidental?.includes(extension) && !named.includes(path);
    if (root === undefined && (language.needsProject || isIncidental)) {
      strays.set(path, language);
      continue;
    }
    const key = `${toolsets.indexOf(toolset)} ${root ?? workspace}`;
    const project = projects.get(key) ?? { toolset, root: root ?? workspace, sources: [], watched: [] };
    project.sources.push(path);
    projects.set(key, project);
  }
  for (const { toolset, root, watched } of projects.values()) {
    for (const path of paths)
      if (isInside(root, path) && concerns(toolset.language, basename(path))) watched.push(path);
  }
  return { projects: [...projects.values()], strays, ignored };
}

/** For a folder: the nearest marker above it, or the outermost one that serves the projects below it. */
function rootFinder(
  workspace: string,
  language: Language,
  present: ReadonlySet<string>,
): (folder: string) => string | undefined {
  const roots = new Map<string, { root?: string; final?: boolean }>();
  const find = (folder: string): { root?: string; final?: boolean } => {
    let found = roots.get(folder);
    if (found) return found;
    found = folder === workspace || !isInside(workspace, folder) ? {} : find(dirname(folder));
    if (!found.final && language.markers.some((marker) => present.has(join(folder, marker)))) {
      found = { root: folder, final: language.servesNested?.(folder) };
    }
    roots.set(folder, found);
    return found;
  };
  return (folder) => find(folder).root;
}

/** Source files outside a project that it builds on: those that its manifests point at, and its siblings in a workspace. */
export function neighbours({ toolset: { language }, root, watched }: ProjectFiles): string[] {
  const folders = new Set<string>();
  for (const manifest of watched.filter((path) => language.markers.includes(basename(path)))) {
    for (const [path] of readOrEmpty(manifest).matchAll(/(?:\.\.\/)+[\w@][\w@./-]*/g))
      folders.add(resolve(dirname(manifest), path));
  }
  const umbrella = language.needsProject && ancestors(dirname(root)).find((folder) => language.servesNested?.(folder));
  if (umbrella) folders.add(umbrella);
  const files = [...folders]
    .filter((folder) => !isInside(root, folder))
    .flatMap((folder) => [folder, ...scan(folder, (name) => concerns(language, name), true).map((file) => file.path)]);
  return files.filter((path) => !isInside(root, path) && !isInside(path, root));
}
