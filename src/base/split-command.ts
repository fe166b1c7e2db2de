import { UserError } from "./user-error.ts";

/** Splits a command line at spaces, honouring quotes. No shell runs, so nothing is expanded. */
export function splitCommand(line: string): string[] {
  const words: string[] = [];
  let inWord = false;
  // A backslash escapes only a space or a quote, so that Windows paths need no doubling.
  for (const [piece, double, single, escaped] of line.matchAll(/"((?:\\"|[^"])*)"|'([^']*)'|\\([ "'])|[\s\S]/g)) {
    if (piece === '"' || piece === "'") throw new UserError(`the command ${line} has an unclosed ${piece}; close it`);
    const isSpace = /^\s$/.test(piece);
    if (!isSpace)
      words.push((inWord ? words.pop() : "") + (double?.replaceAll('\\"', '"') ?? single ?? escaped ?? piece));
    inWord = !isSpace;
  }
  return words;
}
