/** What the disk answered to one question, in a form that can be stored and asked again, also on another machine. */
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { readSource } from "./files.ts";
import { hashOf } from "./hash.ts";
import { canonical } from "./paths.ts";
import { stampOf } from "./stamps.ts";

/**
 * | Question | Its answer, which is empty where there is nothing |
 * | --- | --- |
 * | text | A digest of the file as `readSource` decodes it |
 * | bytes | A digest of the file as it is |
 * | kind | "file" or "folder" |
 * | entries | The folder's entries, as `spellEntries` writes them |
 * | target | The path with its links resolved, if it has any |
 */
export type Question = "text" | "bytes" | "kind" | "entries" | "target";
export type Fact = readonly [question: Question, path: string, answer: string];

export type Kind = "file" | "folder" | undefined;

export interface FolderEntry {
  readonly name: string;
  /** For a link, the kind of its target. */
  readonly kind: Kind;
  readonly isLink: boolean;
}

export function kindAt(path: string): Kind {
  const stamp = stampOf(path);
  return stamp && (stamp.isFolder ? "folder" : "file");
}

/** In order of name. Undefined if the folder cannot be listed. */
export function entriesIn(folder: string, kindOf = kindAt): FolderEntry[] | undefined {
  try {
    const entries = readdirSync(folder, { withFileTypes: true }).map((entry): FolderEntry => {
      const { name } = entry;
      if (entry.isSymbolicLink()) return { name, kind: kindOf(join(folder, name)), isLink: true };
      return { name, kind: entry.isDirectory() ? "folder" : entry.isFile() ? "file" : undefined, isLink: false };
    });
    return entries.sort((a, b) => (a.name < b.name ? -1 : 1));
  } catch {
    return undefined;
  }
}

const KINDS = [undefined, "file", "folder"] as const;

/** Each is a digit and a name. `.git` is left out: it is a folder in one checkout and a file in the next. */
export function spellEntries(entries: readonly FolderEntry[] | undefined): string {
  const spell = ({ name, kind, isLink }: FolderEntry): string => `${KINDS.indexOf(kind) + (isLink ? 3 : 0)}${name}`;
  return entries ? JSON.stringify(entries.filter(({ name }) => name !== ".git").map(spell)) : "";
}

export function parseEntries(spelt: string): FolderEntry[] | undefined {
  const parse = (word: string): FolderEntry => {
    const digit = Number(word[0]);
    return { name: word.slice(1), kind: KINDS[digit % 3], isLink: digit >= 3 };
  };
  return spelt ? (JSON.parse(spelt) as string[]).map(parse) : undefined;
}

export function readBytes(path: string): Buffer | undefined {
  return kindAt(path) === "file" ? readFileSync(path) : undefined;
}

/** Throws if a file's bytes cannot be read. */
export function answerNow(question: Question, path: string): string {
  if (question === "text") return hashOf(readSource(path));
  if (question === "bytes") return hashOf(readBytes(path));
  if (question === "entries") return spellEntries(entriesIn(path));
  if (question === "kind") return kindAt(path) ?? "";
  const target = canonical(path);
  return target === path ? "" : target;
}
