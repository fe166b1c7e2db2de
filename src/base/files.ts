/** Small, forgiving reads of a project's files, for the records. */
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { parse } from "jsonc-parser";

export function readOrEmpty(path: string): string {
  try {
    return readFileSync(path, "utf8").replace(/^\ufeff/, "");
  } catch {
    return "";
  }
}

/** JSON with comments. A missing or broken file gives what can be read of it; its server reports the fault. */
export function readJson<Shape>(path: string): Partial<Shape> {
  return parse(readOrEmpty(path)) ?? {};
}

/** The folder itself, then each one above it. */
export function ancestors(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...ancestors(dirname(folder))];
}

export function findUp(folder: string, name: string): string | undefined {
  return ancestors(folder)
    .map((above) => join(above, name))
    .find((path) => existsSync(path));
}

/** The folders that hold the programs of a project's Python environments. */
export function virtualEnvironments(root: string): string[] {
  const local = ancestors(root).flatMap((folder) => [join(folder, ".venv"), join(folder, "venv")]);
  const all = [
    ...local.filter((folder) => existsSync(join(folder, "pyvenv.cfg"))),
    process.env.VIRTUAL_ENV ?? [],
  ].flat();
  return all.map((folder) => join(folder, process.platform === "win32" ? "Scripts" : "bin"));
}
