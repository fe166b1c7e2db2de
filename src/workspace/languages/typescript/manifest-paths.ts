/** Keeps the paths in package.json and tsconfig.json true, and tells which names they give to what moves. */
import { basename, dirname, join, relative, resolve } from "node:path";
import { visit } from "jsonc-parser";
import { Disk } from "../../../base/disk.ts";
import { looseJson } from "../../../base/manifests.ts";
import { commonAncestor, isInside } from "../../../base/paths.ts";
import { someOf } from "../../../base/words.ts";
import type { MoveContext } from "../moves/context.ts";
import type { Target } from "../moves/paths-to.ts";
import { fixedPartOf, keepPathTrue, stepsTo } from "../moves/spelling.ts";
import { SCRIPT_ENDING, type Tree, withoutScriptEnding } from "../moves/tree.ts";
import { listingOf, optionsOf, pathsOf } from "./configs.ts";
import type { Manifest } from "./packages.ts";

const MANIFEST = /^(?:package|[tj]sconfig.*|jsr|deno)\.jsonc?$/;
const ENTRY_KEYS = ["main", "module", "types", "typings", "browser", "bin", "exports", "imports"];
const PATH_KEYS = new Set([
  ...ENTRY_KEYS,
  ..."files workspaces include exclude extends path paths rootDir rootDirs baseUrl typeRoots".split(" "),
]);
/** Their keys are the names that code imports. */
const NAMING_KEYS = ["exports", "imports", "paths"];
const BUILD_CONFIGS = ["tsconfig.build.json", "tsconfig.json"];
const MAX_NAMES = 3;

/** A string in a manifest. `name` is what it is imported as, if its setting gives it one. */
interface ManifestPath {
  readonly setting: string;
  readonly name: string | undefined;
  readonly value: string;
  readonly offset: number;
}

/** A name that a manifest gives to a file that moves, and what it is afterwards. `scope` holds those who can use it. */
export interface GivenName {
  readonly before: string;
  readonly after: string;
  readonly scope: string;
}

/** By each package's manifest, the files of its build that will have other names. */
export function renamedOutputs(context: MoveContext, tree: Tree): Map<string, Target[]> {
  const disk = new Disk();
  const manifests = context.files.filter(
    (path) => basename(path) === "package.json" && isInside(dirname(path), dirname(context.from)),
  );
  return new Map(manifests.map((path) => [path, outputsOf(context, tree, disk, path, entriesOf(context, path))]));
}

export function followManifests(context: MoveContext, outputs: ReadonlyMap<string, readonly Target[]>): GivenName[] {
  const disk = new Disk();
  const moves = context.files.flatMap((from) =>
    context.placeOf(from) === from ? [] : { from, to: context.placeOf(from) },
  );
  return context.files
    .filter((path) => MANIFEST.test(basename(path)))
    .flatMap((path) => {
      const entries = entriesOf(context, path);
      const [baseUrl] = pathsOf(path, disk, ({ compilerOptions }) => compilerOptions?.baseUrl) ?? [];
      for (const { setting, value, offset } of entries) {
        keepPathTrue(context, path, offset, value, setting === "paths" ? baseUrl : undefined);
        // The check that follows tells of a file that a tsconfig no longer has, and `givenNames` of the others.
        if (/^[tj]sconfig/.test(basename(path)) || NAMING_KEYS.includes(setting))
          if (value.includes("*")) context.confirm({ path, offset: offset + value.indexOf("*") }, 1);
      }
      return givenNames(context, path, entries, [...moves, ...(outputs.get(path) ?? [])], baseUrl);
    });
}

function entriesOf(context: MoveContext, path: string): ManifestPath[] {
  const entries: ManifestPath[] = [];
  const settingOf = (keys: readonly (string | number)[]): [setting: string, inner: string | undefined] => {
    const [first = "", second = "", third] = keys.filter((key) => typeof key === "string");
    if (first === "compilerOptions") return [["types", "module"].includes(second) ? "" : second, third];
    return first === "references" || first === "publishConfig" ? [second, third] : [first, second];
  };
  visit(context.text(path), {
    onObjectProperty(_name, offset, length, _line, _column, keysOf) {
      if (NAMING_KEYS.includes(settingOf(keysOf())[0])) context.confirm({ path, offset }, length);
    },
    onLiteralValue(value, offset, _length, _line, _column, keysOf) {
      const [setting, inner] = settingOf(keysOf());
      if (typeof value === "string" && !value.includes("\\") && PATH_KEYS.has(setting))
        entries.push({ setting, name: NAMING_KEYS.includes(setting) ? inner : undefined, value, offset: offset + 1 });
    },
  });
  return entries;
}

/** What the package's build makes of its sources, wherever that will be another file. */
function outputsOf(
  context: MoveContext,
  tree: Tree,
  disk: Disk,
  manifest: string,
  entries: readonly ManifestPath[],
): Target[] {
  const root = dirname(manifest);
  const scripts = Object.values(looseJson<Manifest>(context.text(manifest)).scripts ?? {});
  const config = BUILD_CONFIGS.map((name) => join(root, name)).find((path) => tree.isFile(path));
  const isSource = (path: string): boolean =>
    isInside(root, path) && SCRIPT_ENDING.test(path) && !/\.d\.[cm]?ts$/.test(path);
  const emits =
    config &&
    !optionsOf(config, disk).noEmit &&
    scripts.some((line) => /\b(?:tsc|tsgo|nest build)\b(?!.*--noEmit)/.test(line));
  const compiled = emits ? compiledBy(context, disk, config, context.files.filter(isSource)) : [];
  const folders = entries
    .filter(({ setting }) => ENTRY_KEYS.includes(setting))
    .map(({ value }) => resolve(root, value.includes("*") ? fixedPartOf(value) : dirname(value)))
    .flatMap((folder) => [folder, join(root, stepsTo(root, folder).split("/")[0] as string)]);
  const unknown = [...new Set(folders)].filter(
    (folder) => !tree.isFolder(folder) && !compiled.some(({ from }) => isInside(folder, from)),
  );
  // A bundler usually names each output after its entry, without the folder of the sources.
  const bundled = context.files
    .filter((path) => isSource(path) && context.placeOf(path) !== path)
    .flatMap((path) =>
      unknown.flatMap((folder): Target[] => {
        const [from, to] = [path, context.placeOf(path)].map((place) =>
          join(folder, stepsTo(root, place).replace(/^[^/]+\//, "")),
        ) as [string, string];
        return from === to ? [] : [{ from, to, built: "by a bundler" }];
      }),
    );
  return [...compiled, ...bundled];
}

function compiledBy(context: MoveContext, disk: Disk, config: string, scripts: readonly string[]): Target[] {
  const setting = (name: string): string[] =>
    pathsOf(config, disk, ({ compilerOptions }) => compilerOptions?.[name]) ?? [];
  const { composite, allowJs } = optionsOf(config, disk);
  const { has } = listingOf(config, disk);
  const sources = scripts.filter((path) => has(path) && (allowJs || /\.[cm]?tsx?$/.test(path)));
  if (sources.length === 0) return [];
  // Without `rootDir`, the output mirrors the deepest folder that holds every source, which a move can change.
  const given = setting("rootDir")[0] ?? (composite ? dirname(config) : undefined);
  const before = given ?? commonAncestor(sources.map(dirname));
  const after = given ? context.placeOf(given) : commonAncestor(sources.map((path) => dirname(context.placeOf(path))));
  return [...setting("outDir"), ...setting("declarationDir")].flatMap((folder) =>
    sources.flatMap((path): Target[] => {
      const [from, to] = [join(folder, relative(before, path)), join(folder, relative(after, context.placeOf(path)))];
      return from === to ? [] : [{ from, to, built: isInside(folder, to) ? "by a compiler" : "by a bundler" }];
    }),
  );
}

function givenNames(
  context: MoveContext,
  manifest: string,
  entries: readonly ManifestPath[],
  moves: readonly Target[],
  baseUrl: string | undefined,
): GivenName[] {
  const own = looseJson<Manifest & { private: boolean }>(context.text(manifest));
  const changed = new Set<string>();
  const names = entries.flatMap(({ setting, name, value, offset }) => {
    const isExport = setting === "exports";
    if (name === undefined || (isExport && !name.startsWith("."))) return [];
    const key = isExport ? `${own.name}${name.slice(1)}` : name;
    const scope = isExport ? context.workspace : dirname(manifest);
    const pattern = resolve((setting === "paths" && baseUrl) || dirname(manifest), value);
    return moves.flatMap(({ from, to }): GivenName[] => {
      const star = starOf(pattern, from);
      if (star === undefined || (setting === "paths" && key.includes("*"))) return [];
      const newStar = pattern.includes("*") ? starOf(context.placeOf(pattern), to) : star;
      if (newStar === undefined) context.doubt({ path: manifest, offset });
      const [before, after] = [star, newStar ?? star].map((part) => key.replace("*", () => part)) as [string, string];
      // A catch-all promises no more than a package without `exports` does.
      if (before !== after && isExport && !own.private && value !== "./*") changed.add(before);
      return [{ before, after, scope }];
    });
  });
  if (changed.size > 0)
    context.warn(
      `${context.name(manifest)} no longer exports ${someOf([...changed], MAX_NAMES)}, which the package's users may import`,
    );
  return names;
}

/** What the pattern's `*` stands for, if it matches. It is empty where the pattern has none. */
function starOf(pattern: string, path: string): string | undefined {
  const [lead = "", tail] = pattern.split("*");
  if (tail === undefined) return withoutScriptEnding(pattern) === withoutScriptEnding(path) ? "" : undefined;
  const isScript = SCRIPT_ENDING.test(tail);
  const [end, whole] = isScript ? [withoutScriptEnding(tail), withoutScriptEnding(path)] : [tail, path];
  return whole.startsWith(lead) && whole.endsWith(end)
    ? whole.slice(lead.length, whole.length - end.length).replaceAll("\\", "/")
    : undefined;
}
