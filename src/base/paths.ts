/** Paths and the URIs that name them. */
import { realpathSync } from "node:fs";
import { basename, dirname, extname, isAbsolute, join, relative, sep } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

export function uriOf(path: string): string {
  return pathToFileURL(path).href;
}

/** The file that a URI names, however the server spelt it. What is not a file stays a URI. */
export function pathOf(uri: string): string {
  try {
    // Some servers leave these two unescaped in a path.
    const path = fileURLToPath(uri.replace(/[#?]|%(?![\da-f]{2})/gi, encodeURIComponent));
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

/** The folder itself, then each one above it. */
export function ancestors(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...ancestors(dirname(folder))];
}

/** The deepest path that is, or holds, every one of `paths`. */
export function commonAncestor(paths: readonly string[]): string {
  const candidates = ancestors(paths[0] as string);
  return candidates.find((folder) => paths.every((path) => isInside(folder, path))) ?? (candidates.at(-1) as string);
}

export function extensionOf(path: string): string {
  return extname(path).toLowerCase();
}

/** Whether a file belongs to a package that was installed, and so is not the user's to change. */
export function isInstalled(path: string): boolean {
  return /[\\/](?:node_modules|site-packages)[\\/]/.test(path);
}

/** How a path is shown to a reader who stands in `folder`. */
export function shown(folder: string, path: string): string {
  const name = isAbsolute(path) ? relative(folder, path).split(sep).join("/") : path;
  return name.length > path.length ? path : name || ".";
}

/** Of the items whose root is or holds `path`, the one with the deepest. */
export function innermost<Item extends { readonly root: string }>(
  items: Iterable<Item>,
  path: string,
): Item | undefined {
  let best: Item | undefined;
  for (const item of items) if (isInside(item.root, path) && item.root.length > (best?.root.length ?? -1)) best = item;
  return best;
}
