/** Where a workspace's daemon listens. */
import { lstatSync, mkdirSync, readdirSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { digest } from "../base/folders.ts";
import type { UserServers } from "../client/record.ts";

/** What a daemon is started with. */
export interface DaemonSpec {
  readonly root: string;
  readonly servers: UserServers;
}

/** A socket's path may be about 100 bytes at most. */
const MAX_FOLDER_LENGTH = 68;
/** The variables that decide which servers are found and what they report. */
const SHAPES_ANSWERS =
  /^(?:PATH|HOME|VIRTUAL_ENV|CONDA_PREFIX|NODE_(?:OPTIONS|PATH)|PYTHON(?:PATH|HOME)|CARGO_\w+|RUST(?!_BACKTRACE|_LOG)\w+|C?GO[A-Z_]+|CC|CXX|\w*INCLUDE_PATH|CPATH|XDG_CACHE_HOME)$/;

/** Throws unless the folder is this user's alone: whoever can connect can rename files. */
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

/** A different build, config or toolchain gets a daemon of its own, so that none gives another's answer. */
export function socketOf({ root, servers }: DaemonSpec): string {
  const environment = Object.entries(process.env)
    .filter(([name]) => SHAPES_ANSWERS.test(name) && !name.startsWith("GOOGLE"))
    .sort();
  return join(socketFolder(), `${digest(root)}-${digest(JSON.stringify([buildId(), servers, environment]))}.sock`);
}

/** The sockets of every daemon for `root`, whatever started it. */
export function socketsFor(root: string): string[] {
  const folder = socketFolder();
  return readdirSync(folder)
    .filter((name) => name.startsWith(`${digest(root)}-`) && name.endsWith(".sock"))
    .map((name) => join(folder, name));
}
