/** Gitignore patterns. */
import { join, sep } from "node:path";
import ignore, { type Ignore } from "ignore";

export interface Rules {
  /** With a separator at its end. */
  readonly folder: string;
  readonly patterns: Ignore;
}

export function patternsOf(text: string | readonly string[]): Ignore {
  return ignore({ allowRelativePaths: true, ignorecase: process.platform !== "linux" }).add(text);
}

/** The nearest file with a rule that matches decides. */
export function isIgnored(rules: readonly Rules[], path: string): boolean {
  for (const { folder, patterns } of rules) {
    const { ignored, unignored } = patterns.test(path.slice(folder.length).replaceAll(sep, "/"));
    if (ignored || unignored) return ignored;
  }
  return false;
}

/** Gitignore patterns, and the folder that they are measured from. */
export interface Exclusion {
  readonly folder: string;
  readonly patterns: readonly string[];
}

export function excluder(exclusions: readonly Exclusion[]): (path: string) => boolean {
  const all = exclusions.map(({ folder, patterns }) => ({ folder: join(folder, sep), patterns: patternsOf(patterns) }));
  return (path) => all.some((rules) => path.startsWith(rules.folder) && isIgnored([rules], path));
}
