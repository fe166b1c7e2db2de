/** Works out which server `bench` was asked for, and which of a folder's files are its project. */
import { readFileSync } from "node:fs";
import { basename, extname, resolve } from "node:path";
import { nearest } from "../base/nearest.ts";
import { splitCommand } from "../base/split-command.ts";
import { UserError } from "../base/user-error.ts";
import type { ServerRecord, UserServers } from "../client/record.ts";
import { BUILT_IN, recordFor } from "../languages/index.ts";
import { genericRecord } from "../languages/other/generic.ts";
import { layOut, type ProjectFiles } from "../workspace/plan.ts";
import { scan } from "../workspace/survey.ts";

/** Shown to an unknown server only if the folder has nothing else. */
const RARELY_SOURCE = /^\.(?:md|txt|jsonc?|jsonl|toml|ya?ml|lock|mod|sum|log|cfg|ini|svg|csv)$/;

export function serverNames(users: UserServers): string[] {
  return [...new Set([...BUILT_IN.map((record) => record.name), ...Object.keys(users)])];
}

/** `server` is a known name, or a command line. */
export function findSubject(server: string, folder: string, users: UserServers): ProjectFiles {
  const record = recordOf(server, folder, users);
  const { language } = record;
  const { projects, strays } = layOut(folder, [{ language, records: [record] }]);
  const largest = projects.toSorted((a, b) => b.sources.length - a.sources.length)[0];
  if (largest) return largest;
  const extensions = Object.keys(language.extensions).join(", ") || "source";
  const missing = strays.size > 0 ? language.markers.join(" or ") : `${extensions} files`;
  throw new UserError(
    `found no ${missing} for ${record.name} in or under ${folder}; give the folder of a project that it serves`,
  );
}

function recordOf(server: string, folder: string, users: UserServers): ServerRecord {
  if (serverNames(users).includes(server)) return recordFor(server, users[server] ?? {});
  const [given = "", ...args] = Bun.which(server) ? [server] : splitCommand(server);
  // The server runs in the project's folder, and these were typed in the current one.
  const anchored = (word: string): string => (Bun.file(word).size > 0 && /[\\/.]/.test(word) ? resolve(word) : word);
  const known = BUILT_IN.find((record) => record.command[0] === basename(given));
  if (known)
    return recordFor(known.name, {
      ...users[known.name],
      command: [anchored(given), ...(args.length > 0 ? args : known.command.slice(1))],
    });
  const meant = nearest(given, serverNames(users))[0];
  const install = meant
    ? `did you mean ${meant}?`
    : `install it, give its full path, or use one of ${serverNames(users).join(", ")}`;
  if (!Bun.which(given)) throw new UserError(`the server ${given} was not found; ${install}`);
  const record = genericRecord(basename(given), { command: [given, ...args].map(anchored) });
  const ids = Object.assign({}, ...BUILT_IN.map(({ language }) => language.extensions));
  const extensions = Object.fromEntries(
    textExtensions(folder).map((extension) => [extension, ids[extension] ?? extension.slice(1)]),
  );
  return {
    ...record,
    install: "check that the command starts a language server on stdio",
    language: { ...record.language, extensions },
  };
}

function textExtensions(folder: string): string[] {
  const files = scan(folder, (name) => extname(name) !== "").filter((file) => !file.ignored);
  const examples = new Map(files.map(({ path }) => [extname(path).toLowerCase(), path]));
  const all = [...examples]
    .filter(([, path]) => !readFileSync(path).subarray(0, 4096).includes(0))
    .map(([extension]) => extension);
  return all.some((extension) => !RARELY_SOURCE.test(extension))
    ? all.filter((extension) => !RARELY_SOURCE.test(extension))
    : all;
}
