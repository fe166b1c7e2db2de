/** Baselines on disk. They are a cache: one that is lost or damaged only makes old diagnostics new again. */
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { cacheFolder, digest } from "../base/folders.ts";
import { Baseline, type BaselineData } from "./baseline.ts";

const KEEP_MS = 30 * 24 * 60 * 60 * 1000;

function fileOf(workspace: string, reader: string): string {
  return join(cacheFolder(), "baselines", `${digest(workspace)}-${digest(reader)}.json`);
}

export function loadBaseline(workspace: string, reader: string): Baseline | undefined {
  try {
    const data = JSON.parse(readFileSync(fileOf(workspace, reader), "utf8")) as BaselineData;
    const isWhole = Object.values(data).every(
      ({ lines, seen }) => Array.isArray(lines) && seen.every((one) => one.key),
    );
    return isWhole && typeof data === "object" && !Array.isArray(data) ? new Baseline(data) : undefined;
  } catch {
    return undefined;
  }
}

/** Throws if the cache cannot be written. */
export function saveBaseline(workspace: string, reader: string, baseline: Baseline): void {
  const file = fileOf(workspace, reader);
  const folder = dirname(file);
  if (!existsSync(file)) {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    // Each conversation leaves one behind, so a new one clears away those that have long been unused.
    for (const old of readdirSync(folder).map((name) => join(folder, name))) {
      if (Date.now() - (statSync(old, { throwIfNoEntry: false })?.mtimeMs ?? 0) > KEEP_MS) rmSync(old, { force: true });
    }
  }
  writeFileSync(`${file}.${process.pid}`, JSON.stringify(baseline.data));
  renameSync(`${file}.${process.pid}`, file);
}
