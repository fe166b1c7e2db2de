import { markersOf } from "../workspace/check/locate.ts";
import { languagesFor } from "../workspace/languages/index.ts";
import type { UserServers } from "../workspace/languages/user-servers.ts";
import { BUILT_IN_TOOLS } from "../workspace/tools/index.ts";
import type { Landmarks } from "./landmarks.ts";

/** With each language's own, the variables that language servers read. Any other checker gets its caller's. */
const SHARED_VARIABLES = /^(?:HOME|XDG_CACHE_HOME)$/;

export function gatherLandmarks(users: UserServers): Landmarks {
  const languages = languagesFor(users);
  const patterns = [SHARED_VARIABLES, ...languages.flatMap((language) => language.variables ?? [])];
  const names = [
    ...languages.flatMap(({ servers, programs = [] }) => [
      ...servers.map(({ command }) => command[0] ?? ""),
      ...programs,
    ]),
    ...BUILT_IN_TOOLS.map(({ name }) => name.replace(/ .*/, "")),
  ];
  return {
    markers: markersOf(languages),
    variables: patterns.map(({ source }) => source).join("|"),
    hasOwnServer: languages.some((language) => language.isUsers),
    programs: [...new Set(names)],
  };
}
