/** Walks a workspace for the files that matter, honouring .gitignore. */
import { type Dirent, existsSync, readdirSync, statSync } from "node:fs";
import { extname, join, sep } from "node:path";
import ignore, { type Ignore } from "ignore";
import { ancestors, readOrEmpty } from "../base/files.ts";
import type { Language } from "../client/record.ts";

export interface ScannedFile {
  readonly path: string;
  /** Ignored or hidden: not checked, but watched, since generated code can change the answer for the rest. */
  readonly ignored: boolean;
}

interface Rules {
  /** With a separator at its end. */
  readonly folder: string;
  readonly patterns: Ignore;
}

const NEVER_ENTERED = new Set([".git", ".hg", ".svn", ".jj", "node_modules", "__pycache__", "site-packages"]);
/** A folder that holds one of these is a Python environment, or a cache such as cargo's `target`. */
const NOT_SOURCE_MARKS = new Set(["pyvenv.cfg", "conda-meta", "CACHEDIR.TAG"]);
/** Ignored folders can be huge, so each one gets this many entries and no more. */
const IGNORED_BUDGET = 5000;

export function concerns(language: Language, name: string): boolean {
  const extension = extname(name).toLowerCase();
  if (extension in language.extensions || language.inputs?.includes(extension)) return true;
  return language.markers.includes(name) || language.configs?.test(name) === true;
}

/** With `allIgnored`, the whole folder is treated as an ignored one. */
export function scan(root: string, wanted: (name: string) => boolean, allIgnored = false): ScannedFile[] {
  const files: ScannedFile[] = [];
  const walk = (folder: string, inherited: readonly Rules[], budget: { left: number } | undefined): void => {
    const entries = entriesOf(folder);
    if (folder !== root && entries.some((entry) => isForeignMark(folder, entry))) return;
    if (budget) budget.left -= entries.length;
    const hasRules = !budget && entries.some((entry) => entry.name === ".gitignore");
    const rules = hasRules ? [rulesOf(folder, ".gitignore"), ...inherited] : inherited;
    for (const entry of entries) {
      const path = join(folder, entry.name);
      if (entry.isDirectory()) {
        if (NEVER_ENTERED.has(entry.name) || (budget && budget.left < 0)) continue;
        const ignored = !budget && (entry.name.startsWith(".") || isIgnored(rules, path + sep));
        walk(path, rules, ignored ? { left: IGNORED_BUDGET } : budget);
      } else if (wanted(entry.name) && (entry.isFile() || isLinkToFile(entry, path))) {
        files.push({ path, ignored: budget !== undefined || isIgnored(rules, path) });
      }
    }
  };
  walk(root, rulesAbove(root), allIgnored ? { left: IGNORED_BUDGET } : undefined);
  return files;
}

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
  } catch {
    return [];
  }
}

function isLinkToFile(entry: Dirent, path: string): boolean {
  return entry.isSymbolicLink() && existsSync(path) && statSync(path).isFile();
}

function isForeignMark(folder: string, entry: Dirent): boolean {
  if (NOT_SOURCE_MARKS.has(entry.name)) return true;
  return (
    entry.name === ".git" && entry.isFile() && /[\\/]worktrees[\\/][^\\/]+\s*$/.test(readOrEmpty(join(folder, ".git")))
  );
}

function rulesOf(folder: string, file: string): Rules {
  const patterns = ignore({ allowRelativePaths: true, ignorecase: process.platform !== "linux" });
  return { folder: join(folder, sep), patterns: patterns.add(readOrEmpty(join(folder, file))) };
}

/** The repository's rules from above the root, unless they ignore the root itself: it was asked for. */
function rulesAbove(root: string): Rules[] {
  const folders = ancestors(root);
  const top = folders.findIndex((folder) => existsSync(join(folder, ".git")));
  if (top < 0) return [];
  const rules = folders.slice(1, top + 1).map((folder) => rulesOf(folder, ".gitignore"));
  rules.push(rulesOf(folders[top] as string, join(".git", "info", "exclude")));
  return rules.filter((one) => one.folder === join(root, sep) || !isIgnored([one], root + sep));
}

/** The nearest file with a rule that matches decides. */
function isIgnored(rules: readonly Rules[], path: string): boolean {
  for (const { folder, patterns } of rules) {
    const { ignored, unignored } = patterns.test(path.slice(folder.length).replaceAll(sep, "/"));
    if (ignored || unignored) return ignored;
  }
  return false;
}
