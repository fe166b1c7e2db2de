import type { Language } from "../languages/language.ts";
import type { UserServers } from "../languages/user-servers.ts";
import { biome, biomeFormat } from "./biome/tool.ts";
import { clippy } from "./cargo/tool.ts";
import { CHECKERS } from "./checkers.ts";
import { eslint } from "./eslint/tool.ts";
import { black } from "./formatters/black.ts";
import { gofmt } from "./formatters/gofmt.ts";
import { isort } from "./formatters/isort.ts";
import { ruffFormat } from "./formatters/ruff-format.ts";
import { rustfmt } from "./formatters/rustfmt.ts";
import { actionlint } from "./linters/actionlint.ts";
import { clangTidy } from "./linters/clang-tidy.ts";
import { flake8 } from "./linters/flake8.ts";
import { golangciLint } from "./linters/golangci-lint.ts";
import { oxlint } from "./linters/oxlint.ts";
import { pycodestyle } from "./linters/pycodestyle.ts";
import { pylint } from "./linters/pylint.ts";
import { rubocop } from "./linters/rubocop.ts";
import { ruff } from "./linters/ruff.ts";
import { shellcheck } from "./linters/shellcheck.ts";
import { staticcheck } from "./linters/staticcheck.ts";
import { stylelint } from "./linters/stylelint.ts";
import { prettier } from "./prettier/tool.ts";
import { serverTool } from "./server-checker.ts";
import type { Tool } from "./tool.ts";
import { userTool } from "./users/tool.ts";

const LINTERS: readonly Tool[] = [
  shellcheck,
  ruff,
  pylint,
  flake8,
  pycodestyle,
  biome,
  oxlint,
  eslint,
  stylelint,
  clippy,
  golangciLint,
  staticcheck,
  rubocop,
  clangTidy,
  actionlint,
];
/** In the order in which their fixes are made. */
const FORMATTERS: readonly Tool[] = [isort, black, ruffFormat, prettier, biomeFormat, rustfmt, gofmt];

export const BUILT_IN_TOOLS: readonly Tool[] = [...CHECKERS, ...LINTERS, ...FORMATTERS];

/** A server or a tool of the user's own takes the place of a built-in tool with its name. */
export function toolsFor(languages: readonly Language[], users: UserServers): Tool[] {
  const own = [
    ...languages.filter((language) => language.isUsers).map(serverTool),
    ...Object.values(users).flatMap(({ tool, command = [] }) => (tool ? userTool(tool, command) : [])),
  ];
  const isKept = ({ name }: Tool): boolean => !users[name]?.disabled && !own.some((tool) => tool.name === name);
  return [...own, ...BUILT_IN_TOOLS.filter(isKept)];
}
