/** Tells what changed on disk between two looks, with no watcher that could lag. */
import { readdirSync, readFileSync, type Stats, statSync } from "node:fs";
import { hashOf } from "./hash.ts";

/** File systems keep time no finer than this, so within it an edit can leave every time as it was. */
const CLOCK_GRAIN_MS = 2500;

export interface FileEvent {
  readonly path: string;
  readonly kind: "created" | "changed" | "deleted";
  /** It changed but kept its modification time, which fools the servers' own caches. */
  readonly disguised?: boolean;
}

/** What `stat` says of a path at one moment. */
export interface Stamp {
  readonly stats: Pick<Stats, "mtimeMs" | "ctimeMs" | "size" | "ino">;
  readonly isFolder: boolean;
  /** It had only just changed, so a later change may show the same times. */
  readonly isRecent: boolean;
}

/** Undefined where there is nothing. */
export function stampOf(path: string): Stamp | undefined {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats || !(stats.isFile() || stats.isDirectory())) return undefined;
    const { mtimeMs, ctimeMs, size, ino } = stats;
    const isRecent = Date.now() - ctimeMs < CLOCK_GRAIN_MS;
    return { stats: { mtimeMs, ctimeMs, size, ino }, isFolder: stats.isDirectory(), isRecent };
  } catch {
    return undefined;
  }
}

function haveSameTimes({ stats: a }: Stamp, { stats: b }: Stamp): boolean {
  return a.mtimeMs === b.mtimeMs && a.ctimeMs === b.ctimeMs && a.size === b.size && a.ino === b.ino;
}

/** True only if the stamps alone prove it. */
export function isSurelyUnchanged(before: Stamp | undefined, now: Stamp | undefined): boolean {
  return before && now ? !before.isRecent && haveSameTimes(before, now) : before === now;
}

interface Seen {
  readonly stamp: Stamp | undefined;
  /** A digest of a folder's names, or of a file that was too recent for its times to be trusted. */
  readonly content?: string;
}

function contentOf(path: string, isFolder: boolean): string {
  try {
    // Python writes this cache beside whatever it runs, and no checker reads it.
    const names = (): string[] => readdirSync(path).filter((name) => name !== "__pycache__");
    return hashOf(isFolder ? names().sort().join("/") : readFileSync(path));
  } catch {
    return "";
  }
}

function see(path: string, stamp: Stamp | undefined): Seen {
  return { stamp, content: stamp && (stamp.isFolder || stamp.isRecent) ? contentOf(path, stamp.isFolder) : undefined };
}

/** Follows files, the names in folders, and paths where there is nothing yet. */
export class Stamps {
  readonly #seen = new Map<string, Seen>();
  readonly #changedWhileRead = new Set<string>();

  /**
   * Starts to follow paths as they are now. `readSince` is for paths that another program has read already: one that
   * changed after that time may have been read in its old state, and so counts as changed at the next look.
   */
  follow(paths: Iterable<string>, readSince = Number.POSITIVE_INFINITY): void {
    for (const path of paths) {
      if (this.#seen.has(path)) continue;
      const stamp = stampOf(path);
      this.#seen.set(path, see(path, stamp));
      if (stamp && !stamp.isFolder && stamp.stats.ctimeMs > readSince) this.#changedWhileRead.add(path);
    }
  }

  has(path: string): boolean {
    return this.#seen.has(path);
  }

  forget(path: string): void {
    this.#seen.delete(path);
  }

  /** How the paths differ from the last look. */
  look(): FileEvent[] {
    const changes: FileEvent[] = [];
    for (const [path, before] of this.#seen) {
      const stamp = stampOf(path);
      const isSuspect = this.#changedWhileRead.delete(path);
      if (!isSuspect && isSurelyUnchanged(before.stamp, stamp)) continue;
      const now = see(path, stamp);
      this.#seen.set(path, now);
      if (!stamp || !before.stamp) {
        changes.push({ path, kind: stamp ? "created" : "deleted" });
        continue;
      }
      const hasNewTimes = !stamp.isFolder && !haveSameTimes(before.stamp, stamp);
      if (isSuspect || hasNewTimes || before.content !== (now.content ?? contentOf(path, stamp.isFolder)))
        changes.push({ path, kind: "changed", disguised: before.stamp.stats.mtimeMs === stamp.stats.mtimeMs });
    }
    return changes;
  }
}
