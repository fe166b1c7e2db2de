/** Which folder is the workspace. */

import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { isSharedFolder } from "../../base/folders.ts";
import { ancestors } from "../../base/paths.ts";
import type { Language } from "../languages/language.ts";

function hasMarker(folder: string, languages: readonly Language[]): boolean {
  return languages.some(
    ({ isLinter, markers }) => !isLinter && markers.some((marker) => existsSync(join(folder, marker))),
  );
}

/** In the folder, or in one just below it. */
export function hasMarkerNear(folder: string, languages: readonly Language[]): boolean {
  if (hasMarker(folder, languages)) return true;
  const children = readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isDirectory());
  return children.some((child) => hasMarker(join(folder, child.name), languages));
}

/** The workspace for someone who stands in `folder`: that folder, unless it is only a part of a project. */
export function workspaceAround(folder: string, languages: readonly Language[]): string {
  if (hasMarkerNear(folder, languages)) return folder;
  for (const above of ancestors(folder)) {
    if (above !== folder && isSharedFolder(above)) break;
    if (hasMarker(above, languages)) return above;
    if (existsSync(join(above, ".git"))) break;
  }
  return folder;
}
