import { realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, sep } from "node:path";

export function uriOf(path: string): string {
  return Bun.pathToFileURL(path).href;
}

/** The file that a URI names, however the server spelt it. What is not a file stays a URI. */
export function pathOf(uri: string): string {
  try {
    // Some servers leave these two unescaped in a path.
    const path = Bun.fileURLToPath(uri.replace(/[#?]|%(?![\da-f]{2})/gi, encodeURIComponent));
    return path.replace(/^[a-z]:/, (drive) => drive.toUpperCase());
  } catch {
    return uri;
  }
}

/** The path with its folders' links resolved. It need not exist. */
export function canonical(path: string): string {
  try {
    return realpathSync(path);
  } catch {
    return dirname(path) === path || !isAbsolute(path) ? path : join(canonical(dirname(path)), basename(path));
  }
}

export function isInside(folder: string, path: string): boolean {
  return path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);
}

/** How a path is shown to a reader who stands in `folder`. */
export function shown(folder: string, path: string): string {
  const name = isAbsolute(path) ? relative(folder, path).split(sep).join("/") : path;
  return name.length > path.length ? path : name || ".";
}
