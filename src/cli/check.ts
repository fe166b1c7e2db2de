import { appendFileSync } from "node:fs";
import type { Context } from "../app/context.ts";
import type { CheckFormat } from "../app/settings.ts";
import { CHECK_FORMATS, SETTINGS } from "../app/settings.ts";
import { trustByUse } from "../app/trust.ts";
import { checkoutAround } from "../base/checkouts.ts";
import { reasonOf, UserError } from "../base/user-error.ts";
import { writeStderr } from "../io/stderr.ts";
import { writeStdout } from "../io/stdout.ts";
import { terminalWidth, writeStyled } from "../io/terminal.ts";
import { checkAsProject } from "../workspace/check/since/upstream.ts";
import { loadBaseline, writeCached } from "../workspace/report/cache.ts";
import { answerForPeople } from "../workspace/report/for-people.ts";
import { withoutCommands, writeGithub, writeGithubProblems, writeJobSummary } from "../workspace/report/github.ts";
import { writeParams } from "../workspace/report/params.ts";
import type { Problem } from "../workspace/report/problems.ts";
import { isIncomplete, problemsOf } from "../workspace/report/problems.ts";
import { writeSarif } from "../workspace/report/sarif.ts";
import type { Item, Selection } from "../workspace/report/select.ts";
import { select } from "../workspace/report/select.ts";
import { listSkipped, summaryOf } from "../workspace/report/summary.ts";
import { textAnswer } from "../workspace/report/text.ts";
import { writeToon } from "../workspace/report/toon.ts";
import { type Command, type Flags, settingFlags } from "./command.ts";
import { exitFor } from "./exit.ts";
import { log } from "./log.ts";
import { WORKSPACE_FLAGS, withContext } from "./workspace-options.ts";

const BUDGET = { characters: 100_000, remedy: "--format raw lists all, and without --since, --new the next" };

const COMPARISONS = ["new", "since", "staged", "base"];

export const command: Command = {
  usage: "lspz check [options] [paths…]",
  summary: "List the project's errors and warnings; exit 0 clean, 1 errors, 3 incomplete",
  examples: [
    "lspz check",
    "lspz check --new",
    "lspz check --verify",
    "lspz check --since main",
    "lspz check --staged",
    "lspz check --min-severity error src/",
  ],
  flags: {
    new: { description: "Only what an earlier check has not shown, then counts of the rest" },
    since: { hint: "ref", description: "Only what the merge base of this git ref and HEAD did not have" },
    staged: { description: "Only what the index has and HEAD does not: the commit, not the working tree" },
    base: { hint: "folder", description: "Only what this other checkout, with its own packages, does not have" },
    "job-summary": {
      hint: "file",
      description: "Also append the answer to this file as Markdown, for a CI job's page",
    },
    "left-out": { description: "Also list every source file that was not checked, with the reason" },
    ...settingFlags("verify", "min-severity", "max"),
    "no-verify": { description: "Take the quick answer, also where CI is set" },
    format: { ...SETTINGS.format, hint: CHECK_FORMATS.join("|") },
    ...WORKSPACE_FLAGS,
  },
  operands: [0, Number.POSITIVE_INFINITY],
  run: ({ flags, operands: paths }) =>
    withContext(flags, { paths }, async (context, { settings: { format = "text" } }) => {
      const { workspace, folder } = context;
      const given = COMPARISONS.filter((name) => flags[name] !== undefined && flags[name] !== false);
      if (given.length > 1) throw new UserError(`give --${given[0]} or --${given[1]}, not both`);
      trustByUse(workspace, log);
      const { selection, remember } = await answerFor(context, flags, paths);
      const { result, errors } = selection;
      const preface = (flags["left-out"] ? listSkipped(result, folder) : []).map((line) => `${line}\n`).join("");
      // A first commit may well hold no source yet.
      const isSourceless = flags.staged === true && result.skipped.length === 0;
      const problems = problemsOf(result, folder).filter(({ cause }) => cause !== "empty" || !isSourceless);
      const printing = { folder, problems, preface, format };
      const shown = await (format === "text" ? printText : printData)(selection, printing);
      if (shown) remember?.(shown);
      if (typeof flags["job-summary"] === "string") appendJobSummary(flags["job-summary"], selection, printing);
      return exitFor({ errors, isIncomplete: isIncomplete(problems, errors) });
    }),
};

/** `remember` moves the command line's own baseline on, once the answer has been delivered. */
async function answerFor(
  context: Context,
  { new: onlyNew, since, staged, base }: Flags,
  paths: readonly string[],
): Promise<{ selection: Selection; remember?(shown: readonly Item[]): void }> {
  const asker = { ...context.caller(), verifies: context.verifiesByDefault };
  if (typeof since === "string" || typeof base === "string" || staged) {
    const { checkBeside, checkSince, checkStaged } = await import("../workspace/check/since/index.ts");
    if (typeof since === "string") return { selection: await checkSince(context, since, paths, asker) };
    if (typeof base === "string") return { selection: await checkBeside(context, base, paths, asker) };
    return { selection: await checkStaged(context, paths, asker) };
  }
  const result = await checkAsProject(context, paths, asker);
  const key = `cli ${context.workspace}`;
  const baseline = loadBaseline(key);
  const selection = select(result, { ...context.options, baseline, onlyNew: onlyNew === true });
  const remember = (shown: readonly Item[]): void => {
    try {
      selection.commit(shown);
      writeCached(key, baseline.data);
    } catch (error) {
      log.warn(`cannot save the baseline for --new: ${reasonOf(error)}; set XDG_CACHE_HOME to a writable folder`);
    }
  };
  return { selection, remember };
}

interface Printing {
  readonly folder: string;
  readonly problems: readonly Problem[];
  /** Lines for people, to stand before the rest. */
  readonly preface: string;
  readonly format: CheckFormat;
}

/** Gives what was shown, or undefined if the reader had gone. */
async function printText(selection: Selection, printing: Printing): Promise<readonly Item[] | undefined> {
  const width = terminalWidth();
  if (width) {
    const { lines, shown } = answerForPeople(selection, { ...printing, width });
    return (await writeStdout(printing.preface)) && (await writeStyled(lines)) ? shown : undefined;
  }
  const { text, shown } = textAnswer(selection, { ...printing, budget: BUDGET });
  return (await writeStdout(`${printing.preface}${text}\n`)) ? shown : undefined;
}

function dataOf(selection: Selection, { format, folder, problems }: Printing): string {
  const top = checkoutAround(selection.result.workspace) ?? folder;
  if (format === "github")
    return writeGithub(selection, top) + writeGithubProblems(isIncomplete(problems, selection.errors) ? problems : []);
  if (format === "sarif") return writeSarif(selection, problems, top);
  return format === "toon" || format === "text" ? writeToon(selection, folder) : writeParams(selection, format);
}

/** The formats for programs are never cut, and their summary goes to stderr. */
async function printData(selection: Selection, printing: Printing): Promise<readonly Item[] | undefined> {
  const { preface } = printing;
  const { items } = selection;
  const wasRead = await writeStdout(dataOf(selection, printing));
  const summary = `${preface}${summaryOf(selection, { ...printing, listed: items.length, remedy: "raise --max" })}\n`;
  writeStderr(printing.format === "github" ? withoutCommands(summary) : summary);
  return wasRead ? items : undefined;
}

function appendJobSummary(file: string, selection: Selection, printing: Printing): void {
  const summary = writeJobSummary(textAnswer(selection, { ...printing, budget: BUDGET }), selection.onlyNew);
  try {
    appendFileSync(file, summary);
  } catch (error) {
    throw new UserError(`cannot write the job summary to ${file}: ${reasonOf(error)}`);
  }
}
