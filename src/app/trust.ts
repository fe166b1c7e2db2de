/**
 * The folders whose tools a hook may run unasked. They are the user's decision, so they are kept beside the user's
 * config and not in the cache. Each has a file of its own, so that commands which run side by side need no lock.
 */
import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import { checkoutAround, checkoutsOf } from "../base/checkouts.ts";
import { readOrEmpty } from "../base/files.ts";
import { userConfigFiles } from "../base/folders.ts";
import type { Log } from "../base/log.ts";
import { ancestors, canonical, isInside } from "../base/paths.ts";
import { reasonOf } from "../base/user-error.ts";

export function trustStore(): string {
  return join(dirname(userConfigFiles(process.env)[0] as string), "trusted");
}

/** The hash is a strong one, or a folder could be named so as to collide with a trusted one. */
function recordOf(folder: string): string {
  return join(trustStore(), Bun.SHA256.hash(folder, "hex"));
}

/** The folders whose trust extends to `folder`: itself and those above it, in each checkout of its repository. */
export function coveringFolders(folder: string): string[] {
  const real = canonical(folder);
  const top = checkoutAround(real);
  const twins = top ? checkoutsOf(top).map((checkout) => join(checkout, relative(top, real))) : [];
  return [...new Set([real, ...twins].flatMap(ancestors))];
}

/** The trusted folder that makes this one trusted, if there is one. */
export function trustedThrough(folder: string): string | undefined {
  return coveringFolders(folder).find((covering) => existsSync(recordOf(covering)));
}

/** Whether everything that the user downloads may end up below this folder. */
export function holdsEverything(folder: string): boolean {
  return [homedir(), tmpdir()].some((shared) => isInside(folder, canonical(shared)));
}

/** What someone who works in `folder` means to trust: its repository, or without one the folder itself. */
export function repositoryOrFolder(folder: string): string {
  const real = canonical(folder);
  const top = checkoutAround(real);
  return top && !holdsEverything(top) ? top : real;
}

export function trust(folder: string): void {
  mkdirSync(trustStore(), { recursive: true, mode: 0o700 });
  writeFileSync(recordOf(folder), folder, { mode: 0o600 });
}

/** Takes back the trust in a folder and in those below it, and gives the ones that had it. */
export function distrust(folder: string): string[] {
  const store = trustStore();
  const stored = existsSync(store) ? readdirSync(store).map((name) => readOrEmpty(join(store, name))) : [];
  const removed = [...new Set([folder, ...stored])].filter(
    (path) => isInside(folder, path) && existsSync(recordOf(path)),
  );
  for (const path of removed) rmSync(recordOf(path));
  return removed;
}

/** For a command with which the user has chosen to run a folder's tools. It never fails that command. */
export function trustByUse(folder: string, log: Log): void {
  try {
    const chosen = repositoryOrFolder(folder);
    if (!holdsEverything(chosen) && !trustedThrough(chosen)) trust(chosen);
  } catch (error) {
    log.debug(`cannot record in ${trustStore()} that ${folder} is trusted: ${reasonOf(error)}`);
  }
}
