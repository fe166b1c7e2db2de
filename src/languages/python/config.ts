/** Which files a pyright project holds. The server answers a pull for any other file as if it were clean. */
import { existsSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import { readJson, readOrEmpty } from "../../base/files.ts";

interface Config {
  include?: string[];
  exclude?: string[];
  extends?: string;
}

const DEFAULT_EXCLUDE = ["**/node_modules", "**/__pycache__", "**/.*"];
const MAX_EXTENDS = 8;

function read(path: string): Config {
  if (!path.endsWith(".toml")) return readJson<Config>(path);
  try {
    const { tool } = Bun.TOML.parse(readOrEmpty(path)) as { tool?: { basedpyright?: Config; pyright?: Config } };
    return tool?.basedpyright ?? tool?.pyright ?? {};
  } catch {
    return {};
  }
}

/** Patterns as absolute paths, from the first file in the chain of `extends` that has the key. */
function patterns(path: string, key: "include" | "exclude", depth = 0): string[] | undefined {
  const { [key]: own, extends: base } = read(path);
  if (Array.isArray(own) && own.length > 0) return own.map((pattern) => resolve(dirname(path), String(pattern)));
  return typeof base === "string" && depth < MAX_EXTENDS
    ? patterns(resolve(dirname(path), base), key, depth + 1)
    : undefined;
}

/** A pattern matches a file, or a folder and all below it. */
function matcher(root: string, absolutePatterns: readonly string[]): (path: string) => boolean {
  const sources = absolutePatterns.map((pattern) => {
    const parts = relative(root, pattern)
      .split(sep)
      .filter((part) => part !== "" && part !== "..");
    const part = (name: string): string =>
      name
        .replace(/[.+^${}()|[\]\\]/g, "\\$&")
        .replaceAll("*", "[^/]*")
        .replaceAll("?", "[^/]");
    return parts.map((name) => (name === "**" ? "(?:[^/]+/)*" : `${part(name)}/`)).join("");
  });
  const expression = new RegExp(`^(?:${sources.join("|")})`);
  return (path) => expression.test(`${relative(root, path).split(sep).join("/")}/`);
}

export function projectMembership(root: string): (path: string) => boolean {
  const json = join(root, "pyrightconfig.json");
  const config = existsSync(json) ? json : join(root, "pyproject.toml");
  const included = matcher(root, patterns(config, "include") ?? [root]);
  const excluded = matcher(root, patterns(config, "exclude") ?? DEFAULT_EXCLUDE.map((pattern) => join(root, pattern)));
  return (path) => included(path) && !excluded(path);
}
