/** Which folder is the workspace. */

import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { isSharedFolder } from "../../base/folders.ts";
import { ancestors } from "../../base/paths.ts";
import type { Language } from "../languages/language.ts";

export function markersOf(languages: readonly Language[]): string[] {
  return languages.flatMap(({ isLinter, markers }) => (isLinter ? [] : markers));
}

function hasMarker(folder: string, names: readonly string[]): boolean {
  return names.some((name) => existsSync(join(folder, name)));
}

/** In the folder, or in one just below it. */
export function hasMarkerNear(folder: string, markers: readonly string[]): boolean {
  if (hasMarker(folder, markers)) return true;
  const children = readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isDirectory());
  return children.some((child) => hasMarker(join(folder, child.name), markers));
}

/** The workspace for someone who stands in `folder`: that folder, unless it is only a part of a project. */
export function workspaceAround(folder: string, markers: readonly string[]): string {
  if (hasMarkerNear(folder, markers)) return folder;
  for (const above of ancestors(folder)) {
    if (above !== folder && isSharedFolder(above)) break;
    if (hasMarker(above, markers)) return above;
    if (existsSync(join(above, ".git"))) break;
  }
  return folder;
}
