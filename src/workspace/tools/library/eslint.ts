/**
 * ESLint's own command line, run again and again in one process, so that it picks the files, applies suppressions and
 * gives the verdict itself. Only its linting of one text is remembered. This runs on Node.
 */
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { format } from "node:util";
import { extensionOf } from "../../../base/paths.ts";
import { argsOf, countsAllFiles, type EslintLine, takeResults } from "../eslint/results.ts";
import { SCRIPT_AND_COMPONENT_FILES } from "../extensions.ts";
import type { Findings, Library, LibraryRequest } from "./protocol.ts";

/** As either kind of config has it for one file. */
interface Config {
  readonly rules?: Readonly<Record<string, unknown>>;
  readonly processor?: unknown;
  readonly parserOptions?: Readonly<Record<string, unknown>>;
  readonly languageOptions?: Pick<Config, "parserOptions">;
}

interface Configs {
  getConfig?(path: string): Config | undefined;
  extractConfig?(path: string): Config;
}

type Verify = (
  text: string,
  configs: Configs,
  options: { readonly filename: string; readonly ruleFilter?: () => boolean },
) => unknown;

/** Plugins whose rules are known to look only at the file that they are given, unless its parser has a program. */
const ONE_FILE_PLUGINS = new Set(
  `@typescript-eslint @stylistic @eslint-community/eslint-comments eslint-comments jest jest-dom jsdoc jsx-a11y perfectionist
  prettier promise react react-compiler react-hooks react-refresh regexp security simple-import-sort testing-library unicorn
  unused-imports vitest vue`.split(/\s+/),
);
const PROGRAM_OPTIONS = ["project", "projectService", "programs", "EXPERIMENTAL_useProjectService"];

function mayKeepProgram(config: Config | undefined): boolean {
  const parserOptions = config?.parserOptions ?? config?.languageOptions?.parserOptions;
  return !config || PROGRAM_OPTIONS.some((option) => parserOptions?.[option]);
}

function looksAtOneFile(text: string, config: Config | undefined): boolean {
  const { rules = {}, processor } = config ?? {};
  const isOn = (rule: string): boolean => ![0, "off"].includes([rules[rule]].flat()[0] as string);
  const isKnown = (rule: string): boolean =>
    !rule.includes("/") || ONE_FILE_PLUGINS.has(rule.slice(0, rule.lastIndexOf("/")));
  return (
    !processor &&
    !mayKeepProgram(config) &&
    Object.keys(rules).filter(isOn).every(isKnown) &&
    // A comment may turn on any rule.
    !/\/\*\s*eslint\s/.test(text)
  );
}

/** `settings` is the command line and a folder for its output, as JSON. */
export function eslintLibrary(folder: string, settings = ""): Library {
  const { line, scratch }: { line: EslintLine; scratch: string } = JSON.parse(settings);
  // In CI, typescript-eslint would take it that no file is linted twice.
  process.env.TSESTREE_SINGLE_RUN = "false";
  const load = createRequire(join(folder, "package.json"));
  const { prototype } = load(folder).Linter;
  const verify: Verify = prototype.verifyAndFix;
  const known = new Map<string, { readonly key: string; readonly answer: unknown }>();
  let isWanted = (_path: string): boolean => true;
  let onlyParses = false;
  let looksAround = false;
  let keepsProgram = false;
  /** The files that its targets led to, until one comes or goes. */
  let reached: ReadonlySet<string> | undefined;

  prototype.verifyAndFix = function (this: unknown, ...[text, configs, options]: Parameters<Verify>): unknown {
    const path = options.filename;
    const passedOver = { fixed: false, messages: [], output: text };
    if (!isWanted(path)) return passedOver;
    if (onlyParses) {
      verify.call(this, text, configs, { ...options, ruleFilter: () => false });
      return passedOver;
    }
    const config = configs.getConfig?.(path) ?? configs.extractConfig?.(path);
    // A config in TypeScript is loaded anew for each run, with all that it imports.
    const key = createHash("sha1")
      .update(JSON.stringify(config?.rules) + text)
      .digest("hex");
    if (known.get(path)?.key === key) return structuredClone(known.get(path)?.answer);
    const answer = verify.call(this, text, configs, options);
    if (looksAtOneFile(text, config)) known.set(path, { key, answer: structuredClone(answer) });
    else looksAround = true;
    keepsProgram ||= mayKeepProgram(config) || config?.processor !== undefined;
    return answer;
  };

  async function lint(wanted: typeof isWanted): Promise<Findings> {
    const output = join(scratch, `${process.pid}.json`);
    let stderr = "";
    console.error = (...words) => {
      stderr += `${format(...words)}\n`;
    };
    isWanted = wanted;
    // Finding and reading all of its files takes longer than linting a few.
    const named = reached && [...reached].filter(wanted);
    if (named?.length === 0) return [];
    const args = argsOf({ ...line, targets: named ?? line.targets }, output);
    const status = await load("./lib/cli.js").execute(["node", "eslint", ...args], null, true);
    const findings = takeResults(line, output, status, stderr);
    if (!findings || (status !== 0 && findings.every(([, own]) => own.length === 0))) throw new Error(stderr);
    reached ??= new Set(findings.map(([path]) => path));
    return findings;
  }

  const check = async ({ files, edited, changed, isWhole }: LibraryRequest): Promise<Findings> => {
    const isAll = isWhole || countsAllFiles(line);
    const isKnown = (path: string): boolean => reached?.has(path) === true && existsSync(path);
    if (![...changed, ...files].every(isKnown) || countsAllFiles(line)) reached = undefined;
    // A parser that keeps a program learns of an edit by being given the text, so the edited files go first.
    onlyParses = true;
    if (keepsProgram && edited.length > 0) await lint((path) => edited.includes(path));
    onlyParses = false;
    const asked = new Set(files);
    if (isAll) reached = undefined;
    const wanted = (path: string): boolean =>
      isAll || asked.has(path) || !SCRIPT_AND_COMPONENT_FILES.includes(extensionOf(path));
    const findings = await lint(wanted);
    check.followsOnly = looksAround ? [...(reached ?? [])] : undefined;
    return findings.filter(([path]) => wanted(path));
  };
  check.followsOnly = undefined as Library["followsOnly"];
  return check;
}
