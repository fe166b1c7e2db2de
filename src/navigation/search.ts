/** Finds the one symbol that a target means. */

import { readSource } from "../base/files.ts";
import { nearest } from "../base/nearest.ts";
import { extensionOf, isInside, shown } from "../base/paths.ts";
import { splitLines } from "../base/text-file.ts";
import { TimedOut } from "../base/time.ts";
import { UserError } from "../base/user-error.ts";
import type { Client } from "../client/client.ts";
import { usualRecord } from "../client/launch.ts";
import type { Point } from "../codecs/shapes.ts";
import type { Project } from "../languages/language.ts";
import type { Layout } from "../workspace/layout.ts";
import type { Pool } from "../workspace/pool.ts";
import { type Declaration, Navigator, type Spot } from "./navigator.ts";
import type { Target } from "./target.ts";

/** Uses that are followed to their definitions when nothing declares the name. */
const MAX_USES = 30;
const MAX_CANDIDATES = 20;
const IDENTIFIER = /[\p{L}_$][\p{L}\p{N}_$]*/gu;

export interface Found {
  readonly project: Project;
  /** Where the name stands in its declaration. */
  readonly at: Spot;
  /** A place in the project from which the server knows the symbol. */
  readonly from: Spot;
  readonly declaration?: Declaration;
}

/** Where `name` stands as a whole word. */
function occurrences(text: string, name: string): Point[] {
  if (!text.includes(name)) return [];
  const word = new RegExp(
    `(?<![\\p{L}\\p{N}_$])${name.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&")}(?![\\p{L}\\p{N}_$])`,
    "gu",
  );
  return splitLines(text).flatMap((content, line) =>
    [...content.matchAll(word)].map((match): Point => [line, match.index]),
  );
}

export function projectOf(layout: Layout, file: string, folder: string): Project {
  const project = layout.plan.files.get(file)?.home;
  if (project) return project;
  throw new UserError(
    `${shown(folder, file)} is not a source file of any project here; lspz doctor lists the projects`,
  );
}

export interface Search {
  readonly pool: Pool;
  readonly layout: Layout;
  readonly folder: string;
  readonly signal: AbortSignal;
}

/** Runs `work` on a project's server, and closes what it opened so that later checks are as they were. */
export async function navigate<T>(
  { pool, layout, signal }: Search,
  project: Project,
  work: (navigator: Navigator) => Promise<T>,
): Promise<T> {
  try {
    return await pool.withServer(layout, project, signal, async (client: Client) => {
      const navigator = new Navigator(client);
      try {
        return await work(navigator);
      } finally {
        navigator.closeBorrowed();
      }
    });
  } catch (error) {
    if (!(error instanceof TimedOut)) throw error;
    throw new Error(`${usualRecord(project.server.records).name} timed out; try again, or raise --timeout`);
  }
}

/** The projects to search, each with the files of its own that its server reads. */
function searched({ layout, folder }: Search, file: string | undefined): [Project, readonly string[]][] {
  if (file) return [[projectOf(layout, file, folder), [file]]];
  return [...layout.plan.projects]
    .filter(([, { language }]) => !language.isLinter)
    .map(([project, { sources }]) => [
      project,
      sources.filter((path) => extensionOf(path) in usualRecord(project.server.records).extensions),
    ]);
}

/** Throws a `UserError` that lists the candidates if there are several, or the nearest names if there is none. */
export async function resolveTarget(search: Search, target: Target): Promise<Found> {
  const { folder } = search;
  const name = target.name ?? "";
  const found: Found[] = [];
  for (const [project, sources] of searched(search, target.file)) {
    const holders = sources.filter((path) => occurrences(readSource(path) ?? "", name).length > 0);
    if (holders.length === 0) continue;
    const inProject = await navigate(search, project, (navigator) => candidates(navigator, holders, target));
    found.push(...inProject.map((one) => ({ ...one, project })));
  }
  const outer = found.filter((one) => !one.declaration?.isLocal);
  const best = outer.length > 0 && target.line === undefined ? outer : found;
  if (best.length === 1) return best[0] as Found;
  throw new UserError(best.length === 0 ? await unknown(search, target) : ambiguous(best, target, folder));
}

async function candidates(
  navigator: Navigator,
  holders: readonly string[],
  target: Target,
): Promise<Omit<Found, "project">[]> {
  const name = target.name ?? "";
  const declared: Spot[] = [];
  // Every file that holds the word is asked: `workspace/symbol` is quicker, but servers cut its answer short in silence.
  for (const path of target.line === undefined ? holders : []) {
    for (const one of await navigator.declarations(path))
      if (one.name === name && isQualified(one, target)) declared.push(one);
  }
  const found = new Map<string, Omit<Found, "project">>();
  // Following each to its definition makes one symbol of an import and what it imports, and of a function's overloads.
  for (const from of declared.length > 0 ? declared : uses(holders, target)) {
    const definitions = await navigator.definitions(from);
    const isOwn = declared.length > 0 && (definitions.length === 0 || !(await navigator.isAlias(from, definitions)));
    const definition = isOwn ? from : definitions[0];
    if (!definition) continue;
    const declaration = await navigator.declarationAt(definition, name);
    const at = declaration ?? definition;
    const key =
      declaration && !declaration.isLocal ? `${at.path} ${declaration.overloadKey}` : `${at.path} ${at.point}`;
    if (!found.has(key) || isOwn)
      found.set(key, { at, from: isInside(navigator.client.root, at.path) && declaration ? at : from, declaration });
  }
  return [...found.values()];
}

/** Each qualifier is a container of the symbol, or a folder or file on its path, in order. */
function isQualified({ path, containers }: Declaration, { qualifiers }: Target): boolean {
  const scopes = [...path.replace(/\.\w+$/, "").split(/[\\/]/), ...containers];
  if (qualifiers.length > 0 && containers.length > 0 && containers.at(-1) !== qualifiers.at(-1)) return false;
  let next = 0;
  for (const scope of scopes) if (scope === qualifiers[next]) next++;
  return next === qualifiers.length;
}

function uses(holders: readonly string[], { name = "", line, qualifiers }: Target): Spot[] {
  const qualifier = qualifiers.at(-1);
  const spots = holders.flatMap((path) => {
    const text = readSource(path) ?? "";
    const lines = splitLines(text);
    const fits = ([row, column]: Point): boolean => {
      if (line !== undefined) return row === line;
      const before = (lines[row] ?? "").slice(0, column);
      return (
        !/^\s*(?:\/\/|#\s|\/?\*)/.test(before) &&
        (!qualifier || before.replace(/(?:\??\.|::|->)$/, "").endsWith(qualifier))
      );
    };
    return occurrences(text, name)
      .filter(fits)
      .map((point, index) => ({ spot: { path, point }, index }));
  });
  // Every file's first use comes before any file's second.
  return spots
    .sort((a, b) => a.index - b.index)
    .slice(0, MAX_USES)
    .map(({ spot }) => spot);
}

function ambiguous(found: readonly Found[], { text, name }: Target, folder: string): string {
  const lines = found.slice(0, MAX_CANDIDATES).map(({ at, declaration }) => {
    const what = declaration ? ` ${declaration.kind} ${[...declaration.containers, declaration.name].join(".")}` : "";
    return `${shown(folder, at.path)}:${at.point[0] + 1}:${name}${what}`;
  });
  if (found.length > lines.length)
    lines.push(`and ${found.length - lines.length} more; name a file or a class to narrow them`);
  return `"${text}" is ambiguous; use one of these ${found.length} targets:\n${lines.join("\n")}`;
}

async function unknown(search: Search, target: Target): Promise<string> {
  const { name = "", file, line } = target;
  const suggestions = new Set<string>();
  for (const [project, sources] of searched(search, file)) {
    const holderOf = new Map<string, string[]>();
    for (const path of sources) {
      for (const word of new Set(readSource(path)?.match(IDENTIFIER)))
        holderOf.get(word)?.push(path) ?? holderOf.set(word, [path]);
    }
    const near = nearest(name, holderOf.keys()).slice(0, 8);
    if (near.length === 0) continue;
    // Only words that the server knows as declarations are offered. If it is missing, that is not this target's fault.
    await navigate(search, project, async (navigator) => {
      for (const word of near) {
        for (const path of holderOf.get(word)?.slice(0, 20) ?? []) {
          for (const one of await navigator.declarations(path)) {
            if (one.name === word && !one.isLocal) suggestions.add([...one.containers.slice(-1), word].join("."));
          }
        }
      }
    }).catch(() => {});
  }
  const rows =
    file && line !== undefined ? [...new Set(occurrences(readSource(file) ?? "", name).map(([row]) => row + 1))] : [];
  const remedy =
    rows.length > 0 && !rows.includes((line ?? 0) + 1)
      ? `${name} stands on line ${rows.slice(0, 10).join(", ")}`
      : suggestions.size > 0
        ? `nearest: ${[...suggestions].slice(0, 5).join(", ")}`
        : "check the spelling, or give a file for its outline";
  return `no symbol "${target.text}"; ${remedy}`;
}
