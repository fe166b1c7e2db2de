/**
 * No other file can see into the body of a function whose return type is written out. After an edit in there, the
 * notes of other files' reports still point at the same declarations, which have at most moved.
 */
import type * as TS from "typescript";
import type { Report } from "./compiler.ts";

/** The body as it was, and how much longer it has become. */
export interface SealedEdit {
  readonly start: number;
  readonly end: number;
  readonly growth: number;
}

/** In JavaScript, an assignment in any function may declare a property. */
const TYPESCRIPT_FILE = /\.[cm]?tsx?$/;

/** Undefined unless the two texts differ only within one such body. */
export function sealedEditOf(ts: typeof TS, file: string, before: string, after: string): SealedEdit | undefined {
  if (!TYPESCRIPT_FILE.test(file)) return undefined;
  let first = 0;
  while (first < before.length && before[first] === after[first]) first++;
  const bodyIn = (text: string): TS.Node | undefined => {
    const source = ts.createSourceFile(file, text, ts.ScriptTarget.Latest);
    const search = (node: TS.Node): TS.Node | undefined => {
      if (first < node.pos || first >= node.end) return undefined;
      const body = ts.isFunctionLike(node) && node.type && "body" in node ? node.body : undefined;
      return body && ts.isBlock(body) && first >= body.statements.pos ? body : ts.forEachChild(node, search);
    };
    return search(source);
  };
  const [old, now] = [bodyIn(before), bodyIn(after)];
  const isRestTheSame = old && now && old.pos === now.pos && before.slice(old.end - 1) === after.slice(now.end - 1);
  return isRestTheSame ? { start: old.pos, end: old.end, growth: now.end - old.end } : undefined;
}

/** Undefined if the note begins or ends within the body. */
export function noteAfter({ start, end, growth }: SealedEdit, note: Report): Report | undefined {
  if ([note.start, note.end].some((offset) => offset > start && offset < end)) return undefined;
  const moved = (offset: number): number => (offset >= end ? offset + growth : offset);
  return { ...note, start: moved(note.start), end: moved(note.end) };
}
