/** Where a workspace's daemon listens. */

import { lstatSync, mkdirSync, readdirSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, delimiter, dirname, join } from "node:path";
import { digest } from "../base/folders.ts";
import { stampOf } from "../base/stamps.ts";
import { environmentKey } from "../io/environment.ts";
import type { UserServers } from "../workspace/languages/user-servers.ts";
import { landmarksOf } from "./landmarks.ts";

/** What a daemon is started with. */
export interface DaemonSpec {
  readonly root: string;
  readonly servers: UserServers;
}

/** A socket's path may be about 100 bytes at most. */
const MAX_FOLDER_LENGTH = 68;

/** Throws unless the folder is this user's alone: whoever can connect can read the projects, and run their tools. */
function socketFolder(): string {
  const uid = process.getuid?.();
  if (uid === undefined) throw new Error("this system has no Unix sockets");
  const choices = [process.env.XDG_RUNTIME_DIR, tmpdir(), "/tmp"].flatMap((base) =>
    base ? [join(base, `lspz-${uid}`)] : [],
  );
  const folder = choices.find((choice) => Buffer.byteLength(choice) <= MAX_FOLDER_LENGTH) as string;
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const stats = lstatSync(folder);
  if (stats.isDirectory() && stats.uid === uid && (stats.mode & 0o077) === 0) return folder;
  throw new Error(`${folder} is not a folder that only you can enter; remove it`);
}

const IS_COMPILED = /\$bunfs|~BUN/.test(Bun.main);

/** The command that runs this same lspz. */
export function selfCommand(): string[] {
  return IS_COMPILED
    ? [process.execPath]
    : [
        process.execPath,
        "--no-env-file",
        `--config=${join(import.meta.dir, "..", "..", "bin", "bunfig.toml")}`,
        Bun.main,
      ];
}

function buildId(): string {
  const sources = dirname(import.meta.dir);
  const files = IS_COMPILED
    ? [process.execPath]
    : readdirSync(sources, { recursive: true }).map((name) => join(sources, String(name)));
  return files
    .map((path) => statSync(path))
    .map(({ size, mtimeMs }) => `${size} ${mtimeMs}`)
    .join();
}

/** The programs that PATH leads to. Its other entries, and those that are searched before it anyway, do not matter. */
function programsOnPath(root: string, names: readonly string[]): unknown[] {
  const isOwnTools = (folder: string): boolean =>
    basename(folder) === ".bin" && basename(dirname(folder)) === "node_modules" && dirname(dirname(folder)) === root;
  const PATH = (process.env.PATH ?? "")
    .split(delimiter)
    .filter((folder) => !isOwnTools(folder))
    .join(delimiter);
  return names
    .map((name) => Bun.which(name, { PATH, cwd: root }))
    .map((path) => [path, path && stampOf(path)?.stats.mtimeMs]);
}

/** A digest of all outside the workspace that decides a check's answer. */
export function toolchainOf({ root, servers }: DaemonSpec): string {
  const { variables, hasOwnServer, programs } = landmarksOf(servers);
  const pattern = new RegExp(variables);
  const read = Object.entries(process.env).filter(([name]) => pattern.test(name));
  const others = hasOwnServer ? environmentKey(process.env) : undefined;
  const identity = [buildId(), servers, read.sort(), others, programsOnPath(root, programs)];
  return digest(JSON.stringify(identity));
}

/** A different build, config or toolchain gets a daemon of its own, so that none gives another's answer. */
export function socketOf(spec: DaemonSpec): string {
  return join(socketFolder(), `${digest(spec.root)}-${toolchainOf(spec)}.sock`);
}

/** The sockets of every daemon for `root`, whatever started it; or without one, of all of this user's. */
export function socketsFor(root?: string): string[] {
  const folder = socketFolder();
  return readdirSync(folder)
    .filter((name) => name.endsWith(".sock") && (root === undefined || name.startsWith(`${digest(root)}-`)))
    .map((name) => join(folder, name));
}
