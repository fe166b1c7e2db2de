/** What a language knows of the uses that its server does not: those in strings, templates, examples and macros. */
import type { Splice } from "../../base/positions.ts";
import type { Grammar, Node } from "./parsing/parsers.ts";
import type { Region } from "./parsing/regions.ts";
import type { Word } from "./syntax.ts";

export interface Span {
  readonly start: number;
  readonly end: number;
}

/** The symbol whose uses are sought, and the workspace's text. */
export interface UseContext {
  readonly name: string;
  readonly declared: Word;
  /** The names of what it is declared in, outermost first. */
  readonly containers: readonly string[];
  /** A function's parameter or variable. */
  readonly isLocal: boolean;
  readonly isMember: boolean;
  /** A type whose name the running program can know. */
  readonly isClass: boolean;
  readonly files: readonly string[];
  isInOwnLanguage(path: string): boolean;
  /** Whether this place is known to be the symbol's. */
  isOurs(word: Word): boolean;
  /** Wherever a name stands as a whole word. */
  placesOf(name: string): readonly Word[];
  text(path: string): string;
  regions(path: string): readonly Region[];
  regionAt(word: Word): Region | undefined;
  /** The innermost node there. Undefined in a file that is not in the symbol's language. */
  nodeAt(word: Word): Node | undefined;
}

/** A place is a use of the symbol, another symbol, prose, or in doubt and so unverified. */
export type Verdict = "use" | "other" | "prose" | "doubt";

/** A place put as code that a server can follow. The server is shown the file with this splice; nothing is written. */
export interface Probe {
  readonly path: string;
  readonly splice: Splice;
  /** Where the name stands in the splice's text. */
  readonly at: number;
}

/** A place that is a use if its probes lead to the symbol, and another symbol if they lead elsewhere. */
export interface Question {
  readonly probes: readonly Probe[];
  /** If none leads anywhere. In doubt by default. */
  readonly otherwise?: Verdict;
  /** If one leads to a declaration in the probe itself. Another symbol by default. */
  readonly ifSelfContained?: Verdict;
  /** The part of the file that has names of its own, one of which could capture the use once it is renamed. */
  readonly scope?: Span;
}

export type Reading = Verdict | Question;

export interface UseRules {
  /** Undefined for a file that holds its code among other things. */
  grammarOf(path: string): Grammar | undefined;
  /** Whether the name at this node declares a field, a method or the like. */
  isMember(name: Node): boolean;
  /** Whether a place outside its function can name this local, as a keyword argument does. */
  mayNameLocal?(word: Word, context: UseContext): boolean;
  /** Whether the name at this node declares a parameter that a call can name. */
  isKeyword?(name: Node): boolean;
  /** Pairs of places that a tool connects by their name alone. */
  links?(context: UseContext): [Word, Word][];
  /** For a place in a comment, a string or a document. Undefined leaves it to the rules that all languages share. */
  readText(word: Word, context: UseContext): Reading | undefined;
  /** For code that its server leads nowhere from, or with `isOwnDefinition` only to itself. */
  readCode?(word: Word, context: UseContext, isOwnDefinition: boolean): Reading | undefined;
  /** Why the program would behave differently under the new name, though every use is renamed. */
  whyNameMatters?(newName: string, context: UseContext): string | undefined;
  /** A place that has the new name already, and that a tool would then connect with the symbol. */
  clashOf?(newName: string, context: UseContext): Word | undefined;
  /** The changes to other names that a tool connects with the symbol, because its name is a part of them. */
  derivedNames?(newName: string, context: UseContext): { path: string; splice: Splice }[];
  /**
   * For a name that is no member. In a file that never spells it, uses with the same answer here mean the same, so one
   * can be asked about for all. Undefined where a name may come into scope unspelt.
   */
  lookupOf?(use: Node): string | undefined;
  /** A type meets an interface without saying so, and a program can ask whether it does while it runs. */
  readonly hasImplicitInterfaces?: boolean;
}

/** Marks the name in a probe's code while that is being put together. */
export const MARK = "\0";

/** The probe that puts `code`, in which `MARK` stands before the name, at an offset or in place of a span. */
export function probeOf(path: string, place: number | Span, code: string): Probe {
  const { start, end } = typeof place === "number" ? { start: place, end: place } : place;
  return { path, splice: { start, end, text: code.replace(MARK, "") }, at: code.indexOf(MARK) };
}

/** The probe that asks about a word where it stands. */
export function probeAt({ path, offset }: Word): Probe {
  return probeOf(path, offset, MARK);
}

/** A span's text, with `MARK` at the offset if that is in it. */
export function markedSlice(text: string, { start, end }: Span, offset: number): string {
  return start <= offset && offset < end
    ? text.slice(start, offset) + MARK + text.slice(offset, end)
    : text.slice(start, end);
}

export function spanOf(node: Node): Span {
  return { start: node.startIndex, end: node.endIndex };
}

/** The lines of a span, without their ends. */
export function linesIn(text: string, { start, end }: Span): Span[] {
  return [...text.slice(start, end).matchAll(/^.*$/gm)]
    .filter(({ index }) => !text.startsWith("\r\n", start + index - 1))
    .map(({ 0: line, index }) => ({ start: start + index, end: start + index + line.length }));
}

/** The node itself, or the nearest around it, of one of these types. */
export function closest(node: Node | null | undefined, ...types: string[]): Node | undefined {
  let around = node;
  while (around && !types.includes(around.type)) around = around.parent;
  return around ?? undefined;
}

/** Whether a node is this field of a parent of one of these types. */
export function isField(node: Node, field: string, ...parents: string[]): boolean {
  return parents.includes(node.parent?.type ?? "") && node.parent?.childForFieldName(field)?.id === node.id;
}

const NEARBY = 200;

/** The rest of a word's line on either side of it, cut short in a minified file. */
export function aroundWord(
  { path, offset }: Word,
  { name, text }: Pick<UseContext, "name" | "text">,
): [string, string] {
  const [source, end] = [text(path), offset + name.length];
  const before = source.slice(Math.max(0, offset - NEARBY), offset);
  return [before.slice(before.lastIndexOf("\n") + 1), source.slice(end, end + NEARBY).replace(/[\r\n][\s\S]*/, "")];
}

export function isWholeString(word: Word, context: UseContext): boolean {
  const region = context.regionAt(word);
  return region?.kind === "string" && region.end - region.start === context.name.length;
}

/** Whether a file is written for people, unlike a manifest, a config file or a template. */
export function isProseFile(path: string): boolean {
  return /\.(?:md|markdown|mdx|rst|txt|adoc|org|tex|pot?|\d)$|[\\/][A-Z][A-Z_-]+$/.test(path);
}
