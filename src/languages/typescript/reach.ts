/** Which files an edit can reach in a TypeScript program, so that the rest need not be checked again. */
import { readOrEmpty } from "../../base/files.ts";

const IS_MODULE = /^(?:export\s|import\s[^=]*?["'])/m;
const AUGMENTS = /\bdeclare\s+(?:global|module)\b|\bexport\s+as\s+namespace\b|<reference\s/;

/** Whether a file can affect files that do not import it. In doubt, it can. */
export function reachesAll(path: string): boolean {
  const text = readOrEmpty(path);
  return /\.d\.[cm]?ts$|\.[cm]?jsx?$/.test(path) || !IS_MODULE.test(text) || AUGMENTS.test(text);
}

/** The edited files and all that import them, directly or not; undefined if that may be any file. */
export async function reachOf(
  edited: Iterable<string>,
  importersOf: (path: string) => Promise<string[]>,
): Promise<Set<string> | undefined> {
  const reached = new Set(edited);
  for (let frontier = [...reached]; frontier.length > 0; ) {
    if (frontier.some(reachesAll)) return undefined;
    const importers = new Set((await Promise.all(frontier.map(importersOf))).flat());
    frontier = [...importers].filter((path) => !reached.has(path));
    for (const path of frontier) reached.add(path);
  }
  return reached;
}
