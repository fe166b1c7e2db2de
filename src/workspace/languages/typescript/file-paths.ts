/** Keeps true the paths that a script measures from its own file, and that are no imports. */
import { existsSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { occurrences } from "../../../base/words.ts";
import type { MoveContext } from "../moves/context.ts";
import { dottedStepsTo, keepPathTrue, splicePath, stepsTo } from "../moves/spelling.ts";
import { textBefore } from "../moves/surroundings.ts";
import type { Word } from "../syntax.ts";

const STRING = String.raw`(?:"[^"\n\\]*"|'[^'\n\\]*'|\`[^\`\n\\]*\`)`;
const STRINGS = String.raw`(?:${STRING}|\[\s*(?:${STRING}\s*,?\s*)+\])`;
/** Each has a path, or a list of them, in its first group. */
const MEASURED_FROM_FILE = [
  String.raw`\b(?:templateUrl|styleUrls?)\s*:\s*(${STRINGS})`,
  String.raw`\bnew\s+URL\(\s*(${STRING})\s*,\s*import\.meta\.url\b`,
  String.raw`\b(?:import\.meta\.glob(?:Eager)?|Astro\.glob|require\.context)\s*(?:<[^\n]*?>)?\(\s*(${STRINGS})`,
].map((source) => new RegExp(source, "dg"));
const JOINED = new RegExp(
  String.raw`\b(?:join|resolve)\(\s*(?:__dirname|import\.meta\.dir(?:name)?)\s*,\s*(${STRING}(?:\s*,\s*${STRING})*)\s*[,)]`,
  "dg",
);
/** These need only some file of the package. */
const ANY_FILE_WILL_DO =
  /\bcreateRequire\(\s*(?:import\.meta\.url|__filename)\s*\)|===?\s*import\.meta\.url\b|\bimport\.meta\.url\s*===?/g;
const CHEAP_SIGN = /(?:template|style)Url|import\.meta|__dirname|__filename|Astro\.glob|require\.context/;

export function followFilePaths(context: MoveContext, path: string): void {
  const text = context.text(path);
  if (!CHEAP_SIGN.test(text) || !(context.placeOf(path) !== path || text.includes(basename(context.from)))) return;
  const inCode = (pattern: RegExp): RegExpExecArray[] =>
    [...text.matchAll(pattern)].filter(({ index }) => !context.regionAt({ path, offset: index }));
  for (const { 0: whole, index } of inCode(ANY_FILE_WILL_DO)) context.confirm({ path, offset: index }, whole.length);
  for (const match of MEASURED_FROM_FILE.flatMap(inCode)) followListed(context, path, match);
  for (const match of inCode(JOINED)) followJoined(context, path, match);
}

function followListed(context: MoveContext, path: string, match: RegExpExecArray): void {
  const [start, end] = match.indices?.[1] ?? [0, 0];
  const isGlob = /^[\w.]*glob/.test(match[0]);
  let isKept = true;
  for (const { 0: quoted, index } of (match[1] as string).matchAll(new RegExp(STRING, "g"))) {
    const skipped = quoted[1] === "!" ? 2 : 1;
    const [word, written] = [
      { path, offset: start + index + skipped },
      quoted.slice(skipped, -1).replace(/\?[a-z].*/, ""),
    ];
    const target = resolve(dirname(path), written);
    const folder = dirname(context.placeOf(path));
    // A URL of a folder needs its last slash, unless it ends in dots.
    if (/^[./]*\.$/.test(written) && resolve(folder, written) !== context.placeOf(target)) {
      const text = `${dottedStepsTo(folder, context.placeOf(target))}/`;
      splicePath(context, path, { start: word.offset, end: word.offset + written.length, text });
    } else if (!isGlob || written.startsWith(".")) keepPathTrue(context, path, word.offset, written);
    isKept &&= context.isAccountedFor(word);
    const fixed = written.replace(/[^/]*[*{].*/, "");
    const isRespelt =
      written.startsWith(".") && resolve(folder, fixed) !== context.placeOf(resolve(dirname(path), fixed));
    if (isGlob && isRespelt) doubtKeys(context, { path, offset: match.index });
  }
  if (isKept) context.confirm({ path, offset: end }, match.index + match[0].length - end);
}

/** The keys of a glob's result are the paths as its pattern spells them, so only its values are sure to be the same. */
function doubtKeys(context: MoveContext, call: Word): void {
  const takesValues = (word: Word): boolean => /\bObject\.values\(\s*(?:await\s+)?$/.test(textBefore(context, word));
  if (takesValues(call) || context.text(call.path).startsWith("Astro", call.offset)) return;
  const before = textBefore(context, call);
  const declared = /(export\s+)?const\s+([\w$]+)\s*(?::[^=]*)?=\s*$/d.exec(before);
  if (!declared) {
    context.doubt(call);
    return;
  }
  const [name, own] = [declared[2] as string, call.offset - before.length + (declared.indices?.[2]?.[0] as number)];
  const files = declared[1] ? context.sources.filter((path) => context.text(path).includes(name)) : [call.path];
  for (const path of files)
    for (const offset of occurrences(context.mask(path), name)) {
      const isImport = /\bimport\s*\{[^{}]*$/.test(textBefore(context, { path, offset }));
      if (!(path === call.path && offset === own) && !isImport && !takesValues({ path, offset }))
        context.doubt({ path, offset });
    }
}

/** `join(__dirname, "..", "data")` */
function followJoined(context: MoveContext, path: string, match: RegExpExecArray): void {
  const [start, end] = match.indices?.[1] ?? [0, 0];
  const steps = [...(match[1] as string).matchAll(new RegExp(STRING, "g"))].map(([quoted]) => quoted.slice(1, -1));
  const target = resolve(dirname(path), ...steps);
  if (!existsSync(target) || context.isOldOutput?.(target) || steps.some((step) => step.startsWith("/"))) return;
  const [folder, after] = [dirname(context.placeOf(path)), context.placeOf(target)];
  context.confirm({ path, offset: match.index }, start - match.index);
  const text = steps[0]?.startsWith("./") ? dottedStepsTo(folder, after) : stepsTo(folder, after) || ".";
  const quote = (match[1] as string)[0] as string;
  if (resolve(folder, ...steps) === after) context.confirm({ path, offset: start }, end - start);
  else if ((match[1] as string).endsWith(quote)) splicePath(context, path, { start: start + 1, end: end - 1, text });
  else context.doubt({ path, offset: start });
}
