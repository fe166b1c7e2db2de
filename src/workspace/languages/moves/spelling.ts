/** Paths as source files and manifests spell them, for the languages that import by path. */

import { existsSync } from "node:fs";
import { dirname, isAbsolute, relative, resolve, sep } from "node:path";
import type { Splice } from "../../../base/positions.ts";
import { UserError } from "../../../base/user-error.ts";
import type { MoveContext } from "./context.ts";

/** From one folder to a path, with forward slashes. */
export function stepsTo(folder: string, path: string): string {
  return relative(folder, path).replaceAll(sep, "/");
}

/** The same, beginning with a dot, so that it cannot be taken for the name of a package. */
export function dottedStepsTo(folder: string, path: string): string {
  const steps = stepsTo(folder, path);
  return steps === "" ? "." : /^\.\.(?:\/|$)/.test(steps) ? steps : `./${steps}`;
}

/** What ends a string, an include or a comment, or is an escape, a glob or a placeholder there, in some language. */
const SPECIAL_IN_QUOTES = /["`\\<>*?\p{Cc}\u2028\u2029]|\$\{/gu;
const SPECIAL_UNQUOTED = /[^\p{L}\p{N}._~+@/-]/gu;

/** `what` is the part of the new name that `file` cannot hold. */
export function refuseName(context: MoveContext, file: string, what: string): never {
  throw new UserError(`${context.name(file)} would have to spell ${what}; choose another name. Nothing was changed`);
}

/**
 * Puts a path in the place of another, or refuses the move if it brings in a character that would mean something else
 * there. It is not escaped, since tools that read imports, and a later move, would not all follow it then.
 */
export function splicePath(context: MoveContext, file: string, splice: Splice, alsoSpecial?: RegExp): void {
  const source = context.text(file);
  const [opening, old] = [source[splice.start - 1] ?? "", source.slice(splice.start, splice.end)];
  const patterns = [
    /["'`<]/.test(opening) ? SPECIAL_IN_QUOTES : SPECIAL_UNQUOTED,
    opening === "'" && /'/g,
    alsoSpecial,
  ];
  const found = patterns.flatMap((pattern) => (pattern && splice.text.match(pattern)) || []);
  const special = found.find((character) => !old.includes(character));
  if (special)
    refuseName(context, file, `a path with ${JSON.stringify(special)} in it, which means something else there`);
  context.splice(file, splice);
}

/** The steps of a path before the first that has a wildcard or an interpolation. */
export function fixedPartOf(written: string): string {
  return written.replace(/(?:^|\/)[^/]*[*?{].*$|\/(?:\.{3})?$/, "");
}

/**
 * Keeps a path that stands in a file, and is measured from that file's folder, leading to the same thing. It may end
 * in a glob. `offset` is where it begins, and it must hold no escapes. `base` is for one measured from another folder.
 */
export function keepPathTrue(context: MoveContext, file: string, offset: number, written: string, base?: string): void {
  const fixed = fixedPartOf(written);
  const target = resolve(base ?? dirname(file), fixed);
  const [folder, after] = [base ? context.placeOf(base) : dirname(context.placeOf(file)), context.placeOf(target)];
  if (fixed === "" || isAbsolute(fixed) || !existsSync(target) || context.isOldOutput?.(target)) return;
  const text = fixed.startsWith(".") ? dottedStepsTo(folder, after) : stepsTo(folder, after) || ".";
  if (resolve(folder, fixed) === after) context.confirm({ path: file, offset }, fixed.length);
  else splicePath(context, file, { start: offset, end: offset + fixed.length, text });
}
