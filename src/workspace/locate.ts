/** Which folder is the workspace. */
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { isSharedFolder } from "../base/folders.ts";
import { ancestors } from "../base/paths.ts";
import type { Language } from "../languages/language.ts";

/** The workspace for someone who stands in `folder`: that folder, unless it is only a part of a project. */
export function workspaceAround(folder: string, languages: readonly Language[]): string {
  const markers = languages.flatMap((language) => (language.isLinter ? [] : language.markers));
  const hasMarker = (one: string): boolean => markers.some((marker) => existsSync(join(one, marker)));
  if (hasMarker(folder)) return folder;
  const children = readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isDirectory());
  if (children.some((child) => hasMarker(join(folder, child.name)))) return folder;
  for (const above of ancestors(folder)) {
    if (above !== folder && isSharedFolder(above)) break;
    if (hasMarker(above)) return above;
    if (existsSync(join(above, ".git"))) break;
  }
  return folder;
}
