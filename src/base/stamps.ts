/** Tells what changed on disk between two looks, with no watcher that could lag. */
import { readFileSync, statSync } from "node:fs";
import type { Change } from "../client/record.ts";
import { digest } from "./folders.ts";

/** File systems keep time no finer than this, so within it an edit can leave every time as it was. */
const CLOCK_GRAIN_MS = 2500;

interface Stamp {
  readonly times: string;
  readonly modified: number;
  /** Of the content, while the file is too recent for its times to be trusted. */
  readonly hash?: string;
}

export interface StampedChange extends Change {
  /** It changed but kept its modification time, which fools the servers' own caches. */
  readonly disguised?: boolean;
}

function hashOf(path: string): string {
  try {
    return digest(readFileSync(path));
  } catch {
    return "";
  }
}

function stampOf(path: string): Stamp | undefined {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) return undefined;
    const { mtimeMs, ctimeMs, size, ino } = stats;
    const isRecent = stats.isFile() && Date.now() - ctimeMs < CLOCK_GRAIN_MS;
    return {
      times: `${mtimeMs} ${ctimeMs} ${size} ${ino}`,
      modified: mtimeMs,
      hash: isRecent ? hashOf(path) : undefined,
    };
  } catch {
    return undefined;
  }
}

export class Stamps {
  #stamps = new Map<string, Stamp>();

  /** Starts to follow paths as they are now, without calling them new. */
  add(paths: Iterable<string>, known: Set<string>): void {
    for (const path of paths) {
      const stamp = known.has(path) ? undefined : stampOf(path);
      known.add(path);
      if (stamp) this.#stamps.set(path, stamp);
    }
  }

  /** Looks at `paths` and returns how they differ from the last look. */
  look(paths: Iterable<string>): StampedChange[] {
    const before = this.#stamps;
    this.#stamps = new Map();
    const changes: StampedChange[] = [];
    for (const path of paths) {
      const [old, stamp] = [before.get(path), stampOf(path)];
      if (!stamp) continue;
      this.#stamps.set(path, stamp);
      if (!old) changes.push({ path, kind: "created" });
      else if (old.times !== stamp.times || (old.hash !== undefined && old.hash !== (stamp.hash ?? hashOf(path)))) {
        changes.push({ path, kind: "changed", disguised: old.modified === stamp.modified });
      }
    }
    for (const path of before.keys()) if (!this.#stamps.has(path)) changes.push({ path, kind: "deleted" });
    return changes;
  }
}
