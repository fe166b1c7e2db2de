/** Where lspz keeps things outside the project. */
import { homedir, tmpdir } from "node:os";
import { dirname, join } from "node:path";

type Environment = Record<string, string | undefined>;

/** In order of preference. On macOS, people look in both places. */
export function userConfigFiles(env: Environment): string[] {
  const home = env.HOME || homedir();
  const folders = env.XDG_CONFIG_HOME
    ? [env.XDG_CONFIG_HOME]
    : process.platform === "win32"
      ? [env.APPDATA || join(home, "AppData", "Roaming")]
      : [
          join(home, ".config"),
          ...(process.platform === "darwin" ? [join(home, "Library", "Application Support")] : []),
        ];
  return folders.map((folder) => join(folder, "lspz", "config.toml"));
}

/** Anything in it may be deleted at any time. */
export function cacheFolder(): string {
  const { XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  if (XDG_CACHE_HOME) return join(XDG_CACHE_HOME, "lspz");
  if (process.platform === "win32" && LOCALAPPDATA) return join(LOCALAPPDATA, "lspz");
  return join(homedir(), process.platform === "darwin" ? "Library/Caches" : ".cache", "lspz");
}

/** A short name for `text` that is safe in a file name. */
export function digest(text: string | Uint8Array): string {
  return Bun.hash(text).toString(36);
}

/** Whether everything lives under this folder, so that a stray manifest in it is nobody's project. */
export function isSharedFolder(folder: string): boolean {
  return folder === homedir() || folder === tmpdir() || folder === dirname(folder);
}
