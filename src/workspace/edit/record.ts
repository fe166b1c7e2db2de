/** What `undo` needs to know of an edit. It is stored with relative paths, so that it holds wherever the checkout goes. */
import { existsSync, lstatSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { checkoutAround } from "../../base/checkouts.ts";
import { isInside } from "../../base/paths.ts";
import { bytesAt, foldersToMake } from "../../base/write-files.ts";
import type { Change } from "./change.ts";
import { isBookkeeping } from "./journal.ts";

const VERSION = 1;

export interface EditRecord extends Omit<Change, "carried"> {
  readonly time: number;
  /** The folders that the edit makes, outermost first. */
  readonly folders: readonly string[];
  /** The files that move and are not written, each with its `digestOf`. */
  readonly carried: readonly Fact[];
  /** The checkout, and each one within it that the edit reaches, with its `headOf`. */
  readonly heads: readonly Fact[];
}

interface Fact {
  readonly path: string;
  readonly value: string;
}

export function digestOf(path: string): string {
  return Bun.SHA256.hash(String(bytesAt(path)), "base64");
}

/** The commit and the branch that are checked out around a folder. Empty where git knows of none. */
export function headOf(folder: string): string {
  if (!existsSync(folder) || !checkoutAround(folder) || !Bun.which("git")) return "";
  // A git hook's variables would name the repository that runs the hook.
  const env = { ...process.env, GIT_DIR: undefined, GIT_WORK_TREE: undefined };
  const ask = (...args: string[]): string =>
    Bun.spawnSync(["git", ...args, "--quiet", "HEAD"], { cwd: folder, env }).stdout.toString();
  return ask("rev-parse", "--verify") + ask("symbolic-ref");
}

/** Made before anything is written. */
export function recordOf(top: string, change: Change): EditRecord {
  const { moves, carried = [] } = change;
  const modeOf = (path: string): number | undefined => lstatSync(path, { throwIfNoEntry: false })?.mode;
  const writes = change.writes.map((write) => ({ ...write, mode: modeOf(write.path) }));
  const written = new Set(writes.map(({ path }) => path));
  const moved = [...new Set([...moves.map(({ from }) => from), ...carried])].filter((path) => !written.has(path));
  const parents = new Set([...written, ...moved].map(dirname));
  const checkouts = new Set([top, ...[...parents].map((folder) => checkoutAround(folder) ?? top)]);
  return {
    time: Date.now(),
    writes,
    moves,
    folders: foldersToMake(change),
    carried: moved.map((path) => ({ path, value: digestOf(path) })),
    heads: [...checkouts].filter((path) => isInside(top, path)).map((path) => ({ path, value: headOf(path) })),
  };
}

function withPaths(record: EditRecord, convert: (path: string) => string): EditRecord {
  const placed = <Item extends { readonly path: string }>(item: Item): Item => ({ ...item, path: convert(item.path) });
  return {
    time: record.time,
    writes: record.writes.map(placed),
    moves: record.moves.map(({ from, to }) => ({ from: convert(from), to: convert(to) })),
    folders: record.folders.map(convert),
    carried: record.carried.map(placed),
    heads: record.heads.map(placed),
  };
}

export function encodeRecord(top: string, record: EditRecord): string {
  return JSON.stringify({ version: VERSION, ...withPaths(record, (path) => relative(top, path)) });
}

/** Undefined for one that is damaged, is of another version, or names a path that no edit may change. */
export function decodeRecord(top: string, text: string): EditRecord | undefined {
  const placeOf = (name: string): string => {
    if (!isInside(top, join(top, name)) || isBookkeeping(name)) throw new Error(`${name} is out of bounds`);
    return join(top, name);
  };
  try {
    const stored = JSON.parse(text);
    return stored.version === VERSION ? withPaths(stored, placeOf) : undefined;
  } catch {
    return undefined;
  }
}
