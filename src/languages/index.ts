import type { Language, ServerRecord, Settings, UserServer, UserServers } from "../client/record.ts";
import { clangd } from "./c/clangd.ts";
import { gopls } from "./go/gopls.ts";
import { genericRecord } from "./other/generic.ts";
import { basedpyright, pyright } from "./python/pyright.ts";
import { rustAnalyzer } from "./rust/rust-analyzer.ts";
import { typescript7 } from "./typescript/native-server.ts";
import { typescriptLanguageServer } from "./typescript/typescript-language-server.ts";

/** Of two servers for one language that are found in the same place, the earlier is used. */
export const BUILT_IN: readonly ServerRecord[] = [
  rustAnalyzer,
  basedpyright,
  pyright,
  typescript7,
  typescriptLanguageServer,
  gopls,
  clangd,
];

/** A language, and the servers that may serve it. */
export interface Toolset {
  readonly language: Language;
  readonly records: readonly ServerRecord[];
}

/** A built-in server with the user's changes, or a generic one under any other name. */
export function recordFor(name: string, user: UserServer): ServerRecord {
  const record = BUILT_IN.find((one) => one.name === name);
  const base = record ?? genericRecord(name, user);
  const extensions = user.extensions?.map((one) => [one, base.language.extensions[one] ?? one.slice(1)]);
  return {
    ...base,
    language: extensions ? { ...base.language, extensions: Object.fromEntries(extensions) } : base.language,
    command: user.command ?? base.command,
    accepts: user.command ? undefined : base.accepts,
    setup(root, cache) {
      const setup = base.setup?.(root, cache) ?? {};
      if (!user.settings) return setup;
      // Settings may be written under the server's own section or without it.
      const sections = name in user.settings ? user.settings : { ...user.settings, [name]: user.settings };
      const settings = merge(setup.settings, sections) as Settings;
      return {
        ...setup,
        settings,
        initializationOptions: record
          ? (merge(setup.initializationOptions, sections[name]) as Settings)
          : user.settings,
      };
    },
  };
}

/** The user's servers come first, and the first toolset that has an extension gets its files. */
export function toolsets(users: UserServers): Toolset[] {
  const own = Object.entries(users).map(([name, user]) => recordFor(name, user));
  const languages = [...new Set(BUILT_IN.map((record) => record.language))];
  return [
    ...own.map((record) => ({ language: record.language, records: [record] })),
    ...languages.map((language) => ({ language, records: BUILT_IN.filter((record) => record.language === language) })),
  ];
}

function merge(base: unknown, over: unknown): unknown {
  const isTable = (value: unknown): value is Settings =>
    typeof value === "object" && value !== null && !Array.isArray(value);
  if (!isTable(base) || !isTable(over)) return over ?? base;
  return { ...base, ...Object.fromEntries(Object.entries(over).map(([key, value]) => [key, merge(base[key], value)])) };
}
