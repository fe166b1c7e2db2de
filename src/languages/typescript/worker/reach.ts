/** Which files of a program have to be checked again after a change, and which surely need not. */
import { addTo } from "../../../base/groups.ts";
import { isInstalled } from "../../../base/paths.ts";
import { type Program, UNRESOLVED } from "./compiler.ts";

/** The part of a program that tells how its files depend on each other. */
export type Graph = Pick<Program, "files" | "importsOf" | "augmentedBy">;

export interface Shift {
  readonly before: Graph;
  readonly after: Graph;
  /** Files whose declarations are, or may be, different. */
  readonly redeclared: readonly string[];
  /** Imports may lead elsewhere, since files have come or gone. */
  readonly isReshaped: boolean;
}

/** The files to check again, the nearest to the change first. */
export function reachOf({ before, after, redeclared, isReshaped }: Shift): string[] | "all" {
  const isSame = before.files.length === after.files.length && before.files.every((file, i) => file === after.files[i]);
  if (isSame && !isReshaped && redeclared.length === 0) return [];
  const [old, current] = [new Set(before.files), new Set(after.files)];
  const added = after.files.filter((file) => !old.has(file));
  const removed = before.files.filter((file) => !current.has(file));
  const hasOtherPackages = [...added, ...removed].some(isInstalled);
  const compared = isReshaped
    ? after.files.filter((file) => old.has(file) && (hasOtherPackages || !isInstalled(file)))
    : [];
  const redirected = compared.filter((file) => before.importsOf(file).join("\n") !== after.importsOf(file).join("\n"));

  const reached = new Set([...redeclared, ...redirected].filter((file) => current.has(file)));
  const spread = (graph: Graph, file: string): boolean => {
    const augmented = graph.augmentedBy(file);
    if (augmented !== "all") for (const target of augmented) if (current.has(target)) reached.add(target);
    return augmented !== "all";
  };
  if (![...redeclared, ...removed].every((file) => spread(before, file))) return "all";
  if (!added.every((file) => spread(after, file))) return "all";
  const importers = reached.size > 0 ? importersIn(after) : new Map<string, string[]>();
  for (const file of reached) {
    if (!spread(after, file)) return "all";
    for (const importer of importers.get(file) ?? []) reached.add(importer);
  }
  // An import that still leads nowhere may now fail for another reason.
  const unresolved = compared.filter((file) => after.importsOf(file).some((name) => name.startsWith(UNRESOLVED)));
  return [...new Set([...reached, ...unresolved])];
}

function importersIn(graph: Graph): Map<string, string[]> {
  const importers = new Map<string, string[]>();
  for (const file of graph.files) for (const imported of graph.importsOf(file)) addTo(importers, imported, file);
  return importers;
}

const PRIVATE_MEMBER = /^\s*private (?:(?:static|readonly|abstract|get|set|accessor|async) )*([\w$]+)/gm;

/**
 * Declarations leave out the types of private members, yet `object["name"]` may use one from another file, as tests
 * like to do. This matches the text of a file that might.
 */
export function privateAccess(declarations: string): RegExp | undefined {
  const names = [...declarations.matchAll(PRIVATE_MEMBER)].map(([, name = ""]) => name.replaceAll("$", "\\$"));
  return names.length > 0 ? new RegExp(`\\[\\s*["'\`](?:${names.join("|")})["'\`]\\s*\\]`) : undefined;
}
