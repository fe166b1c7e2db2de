import { join } from "node:path";
import { projectCache } from "../../../base/cache-upkeep.ts";
import { digest } from "../../../base/folders.ts";
import { ancestors } from "../../../base/paths.ts";
import { stampOf } from "../../../base/stamps.ts";
import type { Finished } from "../../../io/commands.ts";
import type { Site } from "../../languages/language.ts";
import { findPackage } from "../../languages/typescript/packages.ts";
import { leftOut } from "../../verdicts.ts";
import type { CheckerSpec } from "../checker.ts";
import { type Reading, Refusal, type Run } from "../command.ts";
import { installMarksAround } from "../command-checker.ts";
import { SCRIPT_AND_COMPONENT_FILES } from "../extensions.ts";
import { onStdin } from "../fixer.ts";
import { each } from "../gate/flag-list.ts";
import { librarySpec } from "../library/checker.ts";
import type { PrettierSettings } from "../library/prettier.ts";
import { missingPackageLine, withoutAnswer } from "../missing-package.ts";
import { shortCommandLine } from "../python-commands.ts";
import type { Invocation, Tool } from "../tool.ts";
import { checkingFlags, choosesConfig, filesIn, findingsIn, listingFlags, ownWordsIn } from "./output.ts";

/** The major version whose command line the warm checker is known to drive. */
const WARM_VERSION = 3;
const CONFIGS = [
  ...[".editorconfig", ".prettierrc", "package.json", "package.yaml"],
  ...["json", "json5", "yaml", "yml", "toml"].map((ending) => `.prettierrc.${ending}`),
  ...["js", "cjs", "mjs", "ts", "cts", "mts"].flatMap((ending) => [
    `.prettierrc.${ending}`,
    `prettier.config.${ending}`,
  ]),
];

/** Its cache knows nothing of plugins' versions, so each installation of packages gets another. */
function cacheOf({ folder, scratch }: Run): string {
  const installed = digest(JSON.stringify(installMarksAround(folder).map((path) => stampOf(path)?.stats)));
  return join(scratch, `${installed}.json`);
}

async function read(finished: Finished, run: Run): Promise<Reading> {
  const findings = findingsIn(finished);
  if (!findings) {
    if (missingPackageLine(run.task.tool.name, finished.stderr, run.folder)) return withoutAnswer(finished, run);
    throw new Refusal(ownWordsIn(finished.stderr));
  }
  const { flags, targets } = run.task;
  const others = flags.filter((flag) => !choosesConfig(flag));
  const listed =
    others.length === flags.length ? finished : await run.ask([...listingFlags(cacheOf(run)), ...others, ...targets]);
  return { findings, covers: filesIn(listed.stderr) };
}

function warm({ folder: root, flags, targets, env }: Invocation, { workspace, disk }: Site): CheckerSpec | undefined {
  const found = findPackage("prettier", "prettier", { root, workspace }, disk);
  if (!found || Number.parseInt(found.version, 10) !== WARM_VERSION || flags.some(choosesConfig)) return undefined;
  const installMarks = installMarksAround(root);
  const scratch = join(projectCache(root), `prettier-warm-${digest(JSON.stringify([flags, targets[0]]))}`);
  return librarySpec({
    ...found,
    name: "prettier",
    root,
    env: { ...env, NO_COLOR: "1", FORCE_COLOR: undefined },
    config: JSON.stringify({ flags, targets, scratch, installMarks } satisfies PrettierSettings),
    reads: [...installMarks, ...ancestors(root).flatMap((above) => CONFIGS.map((name) => join(above, name)))],
    unlisted: leftOut("not read by prettier", "add it to that tool's config or targets"),
    isStateless: true,
  });
}

export const prettier: Tool = {
  name: "prettier",
  role: "formatter",
  install: "npm install -D prettier",
  extensions: [
    ...SCRIPT_AND_COMPONENT_FILES,
    ...".json .jsonc .json5 .css .scss .less .html .md .mdx .yaml .yml .graphql".split(" "),
  ],
  declaration: {
    tool: "prettier",
    commands: ["prettier"],
    checksWith: / (?:--check|-c|--list-different|-l)(?= |$)(?<! --write .*)(?!.* --write\b)/,
    flags: `--config=path --ignore-path=path --no-config --no-editorconfig --ignore-unknown|-u --no-error-on-unmatched-pattern
      --single-quote --jsx-single-quote --no-semi --use-tabs --no-bracket-spacing --bracket-same-line --require-pragma
      ${each("--print-width --tab-width --trailing-comma --arrow-parens --end-of-line --prose-wrap --quote-props", "value")}
      --config-precedence=value`,
    dropped: each(
      "--plugin --plugin-search-dir --parser --log-level --loglevel --cache-location --cache-strategy",
      "value",
    ),
    noCheck: "-v --stdin-filepath --file-info --find-config-path --support-info",
    fixes: "--write|-w",
    hooks: { prettier: { entry: "prettier --write --ignore-unknown", types: ["text"] } },
  },
  commandLine: (task) => shortCommandLine("prettier --check", task),
  command: {
    args: (run) => [...checkingFlags(cacheOf(run)), ...run.task.flags, ...run.task.targets],
    columns: "utf-16",
    isReused: true,
    judgesFilesAlone: true,
    read,
  },
  warm,
  fixer: onStdin((path, { task }) => [...task.flags, `--stdin-filepath=${path}`]),
};
