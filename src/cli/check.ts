import { reasonOf } from "../base/user-error.ts";
import type { Format } from "../formats/names.ts";
import { writeStderr } from "../io/stderr.ts";
import { writeStdout } from "../io/stdout.ts";
import { loadBaseline, writeCached } from "../report/cache.ts";
import { writeParams } from "../report/params.ts";
import type { Problem } from "../report/problems.ts";
import { isIncomplete, problemsOf } from "../report/problems.ts";
import type { Item, Selection } from "../report/select.ts";
import { select } from "../report/select.ts";
import { listSkipped, summaryOf } from "../report/summary.ts";
import { textAnswer } from "../report/text.ts";
import { writeToon } from "../report/toon.ts";
import { type Command, settingFlags } from "./command.ts";
import { exitFor } from "./exit.ts";
import { log } from "./log.ts";
import { WORKSPACE_FLAGS, withContext } from "./workspace-options.ts";

const BUDGET = { characters: 100_000, remedy: "lspz check --new lists the next, and --format raw all" };

export const command: Command = {
  usage: "lspz check [options] [paths…]",
  summary: "List the project's errors and warnings; exit 0 clean, 1 errors, 3 incomplete",
  examples: ["lspz check", "lspz check --new", "lspz check --min-severity error src/"],
  flags: {
    new: { description: "Only what an earlier check has not shown, then counts of the rest" },
    "left-out": { description: "Also list every source file that was not checked, with the reason" },
    ...settingFlags("format", "min-severity", "max"),
    ...WORKSPACE_FLAGS,
  },
  operands: [0, Number.POSITIVE_INFINITY],
  run: ({ flags, operands: paths }) =>
    withContext(flags, { paths }, async (context, { settings: { format = "text" } }) => {
      const { workspace, folder, options } = context;
      const result = await context.check(paths);
      const baseline = loadBaseline(`cli ${workspace}`);
      const selection = select(result, { ...options, baseline, onlyNew: flags.new === true });
      const preface = flags["left-out"]
        ? listSkipped(result, folder)
            .map((line) => `${line}\n`)
            .join("")
        : "";
      const problems = problemsOf(result, folder);
      const shown = await (format === "text" ? printText : printData)(selection, { folder, problems, preface, format });
      try {
        if (shown) selection.commit(shown);
        if (shown) writeCached(`cli ${workspace}`, baseline.data);
      } catch (error) {
        log.warn(`cannot save the baseline for --new: ${reasonOf(error)}; set XDG_CACHE_HOME to a writable folder`);
      }
      return exitFor({ errors: selection.errors, isIncomplete: isIncomplete(problems, selection.errors) });
    }),
};

interface Printing {
  readonly folder: string;
  readonly problems: readonly Problem[];
  /** Lines for people, to stand before the rest. */
  readonly preface: string;
  readonly format: Format;
}

/** Gives what was shown, or undefined if the reader had gone. */
async function printText(selection: Selection, printing: Printing): Promise<readonly Item[] | undefined> {
  const { text, shown } = textAnswer(selection, { ...printing, budget: BUDGET });
  return (await writeStdout(`${printing.preface}${text}\n`)) ? shown : undefined;
}

/** The formats for programs are never cut, and their summary goes to stderr. */
async function printData(selection: Selection, printing: Printing): Promise<readonly Item[] | undefined> {
  const { folder, format, preface } = printing;
  const { items } = selection;
  const wasRead = await writeStdout(
    format === "toon" || format === "text" ? writeToon(selection, folder) : writeParams(selection, format),
  );
  writeStderr(`${preface}${summaryOf(selection, { ...printing, listed: items.length, remedy: "raise --max" })}\n`);
  return wasRead ? items : undefined;
}
