import { readdirSync } from "node:fs";
import { relative } from "node:path";
import { checkoutAround } from "../../base/checkouts.ts";
import { Disk } from "../../base/disk.ts";
import type { Language } from "../languages/language.ts";
import type { ToolLanguage } from "../languages/user-tools.ts";
import { hasMarkerNear, markersOf } from "./locate.ts";
import { languageOf } from "./plan.ts";
import { survey } from "./survey.ts";

/** Whether there is anything to check, told without starting a checker. Outside a repository it looks no deeper than for a manifest. */
export function holdsProject(workspace: string, languages: readonly Language[]): boolean {
  const isSource = (path: string): boolean =>
    languageOf(languages, path) !== undefined ||
    languages.some((language: Partial<ToolLanguage>) => language.hasFile?.(path));
  if (readdirSync(workspace).some(isSource) || hasMarkerNear(workspace, markersOf(languages))) return true;
  return (
    checkoutAround(workspace) !== undefined &&
    [...survey(new Disk(), workspace).files].some(
      ([path, kind]) => kind === "own" && isSource(relative(workspace, path)),
    )
  );
}
