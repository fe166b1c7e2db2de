/** What can be told of tsconfig files without a compiler. */

import { dirname, join, resolve } from "node:path";
import type { Disk } from "../../base/disk.ts";
import { looseJson } from "../../base/manifests.ts";
import { leftOut } from "../../client/verdicts.ts";

/** In the order in which one folder's are preferred. */
export const CONFIG_NAMES = ["tsconfig.json", "jsconfig.json"];

export interface TsConfig {
  readonly extends: unknown;
  readonly include: unknown;
  readonly exclude: unknown;
  readonly files: unknown;
  readonly references: readonly { readonly path?: unknown }[];
}

/** A config and all that it refers to, however indirectly. */
export function configFamily(config: string, disk: Disk): string[] {
  const family = new Set([config]);
  for (const one of family) {
    const { references } = looseJson<TsConfig>(disk.text(one));
    for (const reference of Array.isArray(references) ? references : []) {
      const path = resolve(dirname(one), String(reference?.path));
      const file = path.endsWith(".json") ? path : join(path, "tsconfig.json");
      if (disk.isFile(file)) family.add(file);
    }
  }
  return [...family];
}

/** The config at `folder` or nearest above it, of those in `folders`. */
export function nearestConfig(folders: readonly string[], disk: Disk): string | undefined {
  return folders.flatMap((folder) => CONFIG_NAMES.map((name) => join(folder, name))).find((path) => disk.isFile(path));
}

export const NOT_INCLUDED = leftOut("not in tsconfig", "add it to a config's include");
