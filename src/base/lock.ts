/** A lock between processes, which one that was killed does not keep. */
import { rmSync, statSync, writeFileSync } from "node:fs";
import { readOrEmpty } from "./files.ts";

export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** False if another process holds it. It is released by removing the file, and counts as abandoned after `maxAgeMs`. */
export function takeLock(path: string, maxAgeMs: number): boolean {
  try {
    writeFileSync(path, String(process.pid), { flag: "wx" });
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
    const holder = Number(readOrEmpty(path));
    const age = Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Date.now());
    if ((holder > 0 && !isRunning(holder)) || age > maxAgeMs) rmSync(path, { force: true });
    return false;
  }
}
