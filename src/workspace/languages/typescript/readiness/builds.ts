/** Packages of the workspace whose types are those of their build, which may be missing or older than the source. */
import { dirname, join, relative, resolve, sep } from "node:path";
import { treeOf } from "../../../../base/disk.ts";
import { readOrEmpty } from "../../../../base/files.ts";
import { ancestors, isInside, shown } from "../../../../base/paths.ts";
import { someOf } from "../../../../base/words.ts";
import type { Site } from "../../language.ts";
import { configFamily, listingOf, optionsOf, pathsOf } from "../configs.ts";
import { type Manifest, manifestIn } from "../packages.ts";
import {
  isOfPackage,
  lastModified,
  missingModule,
  modifiedAt,
  type ProjectFacts,
  type ReadinessTest,
} from "./facts.ts";
import { scriptCommand } from "./package-manager.ts";

export interface BuiltPackage {
  readonly name: string;
  readonly root: string;
  /** The conditions in its `exports`. */
  readonly conditions: readonly string[];
  state(): "missing" | "stale" | "fresh";
}

const MAX_NAMES = 3;
const NOT_BUILT = /\.(?:test|spec|stories|config)\.\w+$|[\\/](?:__tests__|tests?)[\\/]/;

/** Every key and every string in a value. */
function wordsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return Object.entries(value ?? {}).flatMap(([key, inner]) => [key, ...wordsIn(inner)]);
}

/** The package's top folders that its types are in, such as `dist`, and in which the repository has no source. */
function outputsOf(root: string, manifest: Partial<Manifest>, sources: readonly string[]): string[] {
  const entries = [manifest.exports, manifest.types, manifest.typings, manifest.main].flatMap(wordsIn);
  const declarations = entries.filter((entry) => /\.d\.[cm]?ts$/.test(entry));
  const typed = declarations.length > 0 ? declarations : entries.filter((entry) => /\.[cm]?js$/.test(entry));
  const tops = new Set(typed.map((entry) => join(root, relative(root, resolve(root, entry)).split(sep)[0] as string)));
  return [...tops].filter((top) => !top.includes("*") && !sources.some((path) => isInside(top, path)));
}

function builtPackage(root: string, everySource: readonly string[], { disk }: Site): BuiltPackage[] {
  const manifest = manifestIn(root, disk);
  const { name, scripts, exports } = manifest;
  if (typeof name !== "string" || !scripts) return [];
  const own = everySource.filter((path) => isInside(root, path));
  const outputs = outputsOf(root, manifest, own);
  if (outputs.length === 0) return [];
  const config = ["tsconfig.build.json", "tsconfig.json"]
    .map((file) => join(root, file))
    .find((path) => disk.isFile(path));
  const listings = (config ? configFamily(config, disk) : []).map((member) => listingOf(member, disk));
  const inSrc = own.filter((path) => isInside(join(root, "src"), path));
  const sources = (inSrc.length > 0 ? inSrc : own).filter(
    (path) => !NOT_BUILT.test(path.slice(root.length)) && (!config || listings.some(({ has }) => has(path))),
  );
  const named = config && pathsOf(config, disk, ({ compilerOptions }) => compilerOptions?.tsBuildInfoFile);
  const records = named || (config ? [config.replace(/json$/, "tsbuildinfo")] : []);
  let known: ReturnType<BuiltPackage["state"]> | undefined;
  const state = (): ReturnType<BuiltPackage["state"]> => {
    // Every project of one check asks in the same turn.
    if (known === undefined) queueMicrotask(() => (known = undefined));
    known ??= stateOf(sources, outputs, records);
    return known;
  };
  return [{ name, root, conditions: wordsIn(exports), state }];
}

/** `records` are where the compiler may keep its notes of the last build. */
function stateOf(sources: readonly string[], outputs: readonly string[], records: readonly string[]) {
  const built = outputs.flatMap((output) => [
    ...treeOf(output).files,
    ...(/\.[cm]?[jt]s$/.test(output) ? [output] : []),
  ]);
  const builtAt = lastModified(built.filter((path) => !path.endsWith(".tsbuildinfo")));
  if (builtAt === 0) return "missing";
  const newer = sources.filter((path) => modifiedAt(path) > builtAt);
  if (newer.length === 0) return "fresh";
  // An incremental build leaves alone the output that would be the same, and notes the hash of each source.
  const notes = [...records, ...built.filter((path) => path.endsWith(".tsbuildinfo"))]
    .map((path) => ({ text: readOrEmpty(path), at: modifiedAt(path) }))
    .filter(({ text }) => text.includes('"fileInfos"') && !text.includes('"affectedFilesPendingEmit"'));
  const isNoted = (path: string): boolean => {
    const hash = Bun.SHA256.hash(readOrEmpty(path), "hex");
    return notes.some(({ text, at }) => at >= modifiedAt(path) || text.includes(hash));
  };
  return newer.every(isNoted) ? "fresh" : "stale";
}

export function builtPackagesIn(site: Site, sources: readonly string[]): BuiltPackage[] {
  const roots = site.named(["package.json"]).map(dirname);
  return roots.length > 1 ? roots.flatMap((root) => builtPackage(root, sources, site)) : [];
}

/** Those that the project would read through their builds: not by a reference, by `paths` or by a condition of its own. */
function readThroughBuilds({ root, config }: ProjectFacts, built: readonly BuiltPackage[], { disk }: Site) {
  const family = config ? configFamily(config, disk) : [];
  const options = family.map((member) => optionsOf(member, disk));
  const aliases = options.flatMap(({ paths }) => Object.keys(paths ?? {})).filter((alias) => alias !== "*");
  const conditions = options.flatMap(({ customConditions }) => customConditions ?? []);
  const isLinked = ({ name, root: folder }: BuiltPackage): boolean =>
    ancestors(root).some((above) => disk.target(join(above, "node_modules", name)) === folder);
  return built.filter(
    (other) =>
      !isInside(other.root, root) &&
      !family.some((member) => isInside(other.root, member)) &&
      !aliases.some(
        (alias) => alias === other.name || (alias.endsWith("*") && other.name.startsWith(alias.slice(0, -1))),
      ) &&
      !other.conditions.some((condition) => conditions.includes(condition)) &&
      isLinked(other),
  );
}

export function staleBuilds(project: ProjectFacts, built: readonly BuiltPackage[], site: Site): ReadinessTest {
  const used = built.length > 0 ? readThroughBuilds(project, built, site) : [];
  const imports = (path: string, { name }: BuiltPackage): boolean => {
    const text = readOrEmpty(path);
    return [`"${name}"`, `'${name}'`, `"${name}/`, `'${name}/`].some((spelling) => text.includes(spelling));
  };
  return ({ errors }) => {
    const unready = used.filter((other) =>
      // Without a build, `exports` may lead on to the source.
      other.state() === "missing"
        ? errors.some((error) => isOfPackage(missingModule(error), other.name))
        : other.state() === "stale" && project.sources.some((path) => imports(path, other)),
    );
    const [first] = unready;
    if (!first) return undefined;
    const folders = someOf(
      unready.map(({ root }) => shown(site.workspace, root)),
      MAX_NAMES,
    );
    return {
      message: `the build of ${folders} is missing or older than its source; run ${scriptCommand("build", first.root, site)} there`,
      explains: ({ path }) => unready.some((other) => imports(path, other)),
    };
  };
}
