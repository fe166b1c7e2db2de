import type { ServerRecord } from "../client/record.ts";
import { C } from "./c/index.ts";
import { GO } from "./go/index.ts";
import type { Language } from "./language.ts";
import { userLanguage } from "./other/index.ts";
import { PYTHON } from "./python/index.ts";
import { RUST } from "./rust/index.ts";
import { TYPESCRIPT } from "./typescript/index.ts";
import { chosenServers, type UserServers } from "./user-servers.ts";

const BUILT_IN: readonly Language[] = [RUST, PYTHON, TYPESCRIPT, GO, C];

export const BUILT_IN_SERVERS: readonly ServerRecord[] = BUILT_IN.flatMap((language) => language.servers);

/** The user's servers come first, and the first language that has an extension gets its files. */
export function languagesFor(users: UserServers): Language[] {
  const own = Object.entries(users)
    .filter(([name, { disabled }]) => !disabled && !BUILT_IN_SERVERS.some((record) => record.name === name))
    .map(([name, user]) => userLanguage(name, user));
  const builtIn = BUILT_IN.flatMap((language) => {
    const servers = chosenServers(language.servers, users);
    const extensions = servers.flatMap(({ name }) => users[name]?.extensions ?? []);
    if (servers.length === 0) return [];
    return [{ ...language, servers, extensions: extensions.length > 0 ? extensions : language.extensions }];
  });
  return [...own, ...builtIn];
}
