/**
 * Rewrites the paths that lead to what moves. A relative one is worked out here, so that it is also fixed in files
 * that no server reads. For any other, such as an alias, the server says where it leads.
 */
import { existsSync, statSync } from "node:fs";
import { basename, dirname, join, resolve, sep } from "node:path";
import { grouped } from "../../../base/groups.ts";
import { isInside } from "../../../base/paths.ts";
import type { MoveContext } from "../moves/context.ts";
import { followPathsTo } from "../moves/paths-to.ts";
import { dottedStepsTo, keepPathTrue, splicePath, stepsTo } from "../moves/spelling.ts";
import { SCRIPT_ENDING, Tree, withoutScriptEnding } from "../moves/tree.ts";
import type { Word } from "../syntax.ts";
import { followFilePaths } from "./file-paths.ts";
import { followManifests, type GivenName, renamedOutputs } from "./manifest-paths.ts";

/** What may be an import, or a call that takes a module's path, such as a test's mock. The parser says whether it is. */
const SPECIFIER =
  /(?:\b(?:from|import|module)\s*|\b(?:import|require|(?:require|import\.meta)\.resolve|(?:do)?(?:[uU]n)?[mM]ock(?:Module|\.module)?|(?:import|require)(?:Actual|Mock))\s*(?:<[^\n]*?>)?\(\s*(?:\/\*.*?\*\/\s*)*|<reference path=)(["'`])((?:(?!\1|\$\{)[^\n?])+)(?:\?[^"'`\n]*)?\1/dg;
/** Node and browsers read a specifier as a URL. */
const SPECIAL_IN_URL = /[#%]/g;
const ENDINGS = [".ts", ".tsx", ".d.ts", ".js", ".jsx", ".mts", ".cts", ".mjs", ".cjs", ".json", ".vue"];

interface Specifier extends Word {
  readonly written: string;
  /** Where the word before it begins, such as `from`. */
  readonly start: number;
}

/** An alias stands for a folder. */
interface Alias {
  readonly prefix: string;
  readonly folder: string;
}

export async function move(asked: MoveContext): Promise<void> {
  const tree = new Tree(asked);
  moveCompanions(asked, tree);
  const built = renamedOutputs(asked, tree);
  const outputs = [...built.values()].flat();
  const stems = new Set(outputs.map(({ from }) => withoutScriptEnding(from)));
  const context: MoveContext = { ...asked, isOldOutput: (path) => stems.has(withoutScriptEnding(path)) };
  const names = followManifests(context, built);
  const given = grouped(names, ({ before }) => withoutScriptEnding(before));
  const files = new Set(context.files);
  const moved = context.files.filter((path) => context.placeOf(path) !== path);
  const words = new Set(
    [context.from, ...moved].flatMap((path) => [stemOf(path), stemOf(path) === "index" ? basename(dirname(path)) : ""]),
  );
  words.delete("");
  const bare: Specifier[] = [];
  for (const path of context.sources) {
    followFilePaths(context, path);
    for (const specifier of specifiersIn(context, path)) {
      const { written } = specifier;
      const name = given.get(withoutScriptEnding(written))?.find(({ scope }) => isInside(scope, path));
      const isNamed = written
        .split("/")
        .some((step, at, steps) => (at > 0 || steps.length === 1) && words.has(stemOf(step)));
      // A path of dots alone leads to an index file without naming it.
      const mayChange =
        context.placeOf(path) !== path || isNamed || (words.has("index") && /(?:^|\/)\.*$/.test(written));
      if (!(name || mayChange) || !isImport(context, specifier)) continue;
      if (name) rename(context, specifier, name);
      else if (written.startsWith(".")) respell(context, specifier, fileAt(resolve(dirname(path), written), files));
      else if (isNamed) bare.push(specifier);
    }
  }
  await followAliases(context, bare, files, moved);
  for (const output of outputs) followPathsTo(context, tree, output);
  warnOfRival(context, tree);
}

/** What tools find by the name of the file that moves: its declarations, its snapshots and its mock. */
function moveCompanions(context: MoveContext, tree: Tree): void {
  if (!SCRIPT_ENDING.test(context.from) || !tree.isFile(context.from)) return;
  const companionsOf = (path: string): string[] => [
    path.replace(/\.([cm]?)jsx?$/, ".d.$1ts"),
    join(dirname(path), "__snapshots__", `${basename(path)}.snap`),
    join(dirname(path), "__mocks__", basename(path)),
  ];
  const places = companionsOf(context.to);
  for (const [at, path] of companionsOf(context.from).entries())
    if (path !== context.from && places[at] !== context.to && tree.isFile(path))
      context.moveToo(path, places[at] as string);
}

/** `./a` can mean `a.ts`, `a.js` or `a/index.ts`, so a second of those may take the first one's imports. */
function warnOfRival(context: MoveContext, tree: Tree): void {
  const stem = withoutScriptEnding(context.to);
  const names = tree.isFolder(context.from) || SCRIPT_ENDING.test(context.to) ? formsOf(context.to) : [];
  const isRival = (path: string): boolean =>
    SCRIPT_ENDING.test(path) &&
    !/\.d\.[cm]?ts$/.test(path) &&
    context.placeOf(path) === path &&
    formsOf(path).some((form) => names.includes(form));
  const rival = context.files.find((path) => path.startsWith(dirname(dirname(stem))) && isRival(path));
  if (rival)
    context.warn(
      `an import without an ending may now mean either ${context.name(context.to)} or ${context.name(rival)}`,
    );
}

function rename(context: MoveContext, { path, offset, written }: Specifier, { before, after }: GivenName): void {
  const text = withoutScriptEnding(after) + written.slice(withoutScriptEnding(before).length);
  if (text === written) context.confirm({ path, offset }, written.length);
  else splicePath(context, path, { start: offset, end: offset + written.length, text }, SPECIAL_IN_URL);
}

async function followAliases(
  context: MoveContext,
  bare: readonly Specifier[],
  files: ReadonlySet<string>,
  moved: readonly string[],
): Promise<void> {
  const targets = (await context.definitionsOf(bare)).map(
    (list, at) => list.find(({ path }) => path !== bare[at]?.path)?.path,
  );
  const aliases = bare.flatMap(({ written }, at) => aliasOf(written, targets[at]) ?? []);
  for (const [at, specifier] of bare.entries()) {
    const { written } = specifier;
    // What the server could not follow may go by an alias that it did follow elsewhere, or be an asset.
    const guesses = aliases.flatMap(
      ({ prefix, folder }) =>
        (written.startsWith(prefix) && fileAt(join(folder, written.slice(prefix.length)), files)) || [],
    );
    const target = targets[at] ?? (new Set(guesses).size === 1 ? guesses[0] : undefined);
    const tail = withoutEnding(written).split("/").slice(1).join("/") || written;
    const alias = target && context.placeOf(target) !== target ? aliasOf(written, target) : undefined;
    if (alias) respell(context, specifier, target, alias);
    else if (target !== undefined) context.confirm(specifier, written.length);
    else if (moved.some((path) => formsOf(path).some((form) => form.endsWith(`/${tail}`)))) context.doubt(specifier);
  }
}

function stemOf(path: string): string {
  return withoutEnding(basename(path));
}

function withoutEnding(path: string): string {
  return path.replace(SCRIPT_ENDING.test(path) ? SCRIPT_ENDING : /\.(?:json|vue|svelte|astro|css|svg|png)$/, "");
}

/** The ways to name a file, without an ending: by its own name, and for an index file by its folder's. */
function formsOf(path: string): string[] {
  return [withoutEnding(path), ...(stemOf(path) === "index" ? [dirname(path)] : [])].map((form) =>
    form.replaceAll(sep, "/"),
  );
}

function specifiersIn(context: MoveContext, path: string): Specifier[] {
  return [...context.text(path).matchAll(SPECIFIER)].map(({ 2: written = "", index: start, indices }) => {
    return { path, start, offset: indices?.[2]?.[0] as number, written };
  });
}

/** Types are imported in comments too, but an import inside a string is only text. */
function isImport(context: MoveContext, { path, start }: Specifier): boolean {
  const region = context.regionAt({ path, offset: start });
  if (region?.kind !== "comment") return region === undefined;
  const text = context.text(path);
  const [comment, call] = [text.slice(region.start, start), text.slice(start, start + 20)];
  if (comment.startsWith("///")) return call.startsWith("<reference");
  return comment.startsWith("/**") && (/^import\s*\(/.test(call) || /@import\b[^@"']*$/.test(comment));
}

/** The file that a path leads to, which may leave out its ending, or give that of the JavaScript that it compiles to. */
function fileAt(path: string, files: ReadonlySet<string>): string | undefined {
  const stem = path.replace(/\.[cm]?jsx?$/, "");
  const candidates = [
    path,
    ...ENDINGS.map((ending) => stem + ending),
    ...ENDINGS.map((ending) => join(path, `index${ending}`)),
  ];
  return (
    candidates.find((candidate) => files.has(candidate)) ??
    candidates.find((candidate) => statSync(candidate, { throwIfNoEntry: false })?.isFile())
  );
}

/** What the beginning of a specifier stands for, going by how much of its end is the end of the target's path. */
function aliasOf(written: string, target: string | undefined): Alias | undefined {
  const steps = withoutEnding(written).split("/");
  for (const form of target ? formsOf(target) : []) {
    const theirs = form.split("/");
    let shared = 0;
    while (shared < steps.length && steps.at(-1 - shared) === theirs.at(-1 - shared)) shared++;
    // A package that is named after its folder is still found by its name.
    const folder = (count: number): string => resolve(theirs.slice(0, -count).join("/"));
    while (
      shared > 0 &&
      !existsSync(join(folder(shared), "package.json")) &&
      existsSync(join(folder(shared), steps.at(-shared) ?? "", "package.json"))
    )
      shared--;
    if (shared > 0)
      return {
        prefix: steps
          .slice(0, -shared)
          .map((step) => `${step}/`)
          .join(""),
        folder: folder(shared),
      };
  }
  return undefined;
}

/** Writes the path to the target's new place in the style of the old one. */
function respell(
  context: MoveContext,
  { path, offset, written }: Specifier,
  target: string | undefined,
  alias?: Alias,
): void {
  if (target === undefined || context.isOldOutput?.(target)) {
    if (context.placeOf(path) !== path) keepPathTrue(context, path, offset, written);
    return;
  }
  context.confirm({ path, offset }, written.length);
  const after = context.placeOf(target);
  if (after === target && context.placeOf(path) === path) return;
  const ending = written.slice(withoutEnding(written).length);
  const byFolder = stemOf(target) === "index" && stemOf(written) !== "index" && stemOf(after) === "index";
  const isExact = basename(written) === basename(target);
  const goal = byFolder ? dirname(after) : isExact ? after : withoutEnding(after) + ending;
  const base = alias && context.placeOf(alias.folder);
  const isAliased = base !== undefined && isInside(base, goal) && goal !== base;
  const steps = isAliased
    ? `${alias?.prefix}${stepsTo(base, goal)}`
    : dottedStepsTo(dirname(context.placeOf(path)), goal);
  const text = byFolder && written.endsWith("/") ? `${steps}/` : steps;
  const isStillTrue = !alias && resolve(dirname(context.placeOf(path)), written) === goal;
  if (text !== written && !isStillTrue)
    splicePath(context, path, { start: offset, end: offset + written.length, text }, SPECIAL_IN_URL);
}
