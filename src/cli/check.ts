import { uriOf } from "../base/paths.ts";
import { reasonOf } from "../base/user-error.ts";
import { readFinding } from "../codecs/diagnostics.ts";
import { encodeParams } from "../formats/index.ts";
import { groupBy } from "../formats/listings.ts";
import type { Format } from "../formats/names.ts";
import { encodeToonFiles } from "../formats/toon.ts";
import { writeStderr } from "../io/stderr.ts";
import { writeStdout } from "../io/stdout.ts";
import { Baseline } from "../report/baseline.ts";
import { loadBaseline, saveBaseline } from "../report/baseline-store.ts";
import { type Answer, answer, NamesFrom, wholeText } from "../report/select.ts";
import { type Command, settingFlags } from "./command.ts";
import { EXIT } from "./exit.ts";
import { log } from "./log.ts";
import { WORKSPACE_FLAGS, withContext } from "./workspace-options.ts";

const READER = "cli";

export const command: Command = {
  usage: "lspz check [options] [paths…]",
  summary: "List the project's settled diagnostics; exit 0 clean, 1 errors, 3 incomplete",
  examples: ["lspz check", "lspz check --new", "lspz check --min-severity error src/"],
  flags: {
    new: { description: "Only what an earlier check has not shown, then counts of the rest" },
    ...settingFlags("format", "min-severity", "max"),
    ...WORKSPACE_FLAGS,
  },
  operands: [0, Number.POSITIVE_INFINITY],
  run: ({ flags, operands: paths }) =>
    withContext(flags, { paths }, async (context, { settings: { format = "text" } }) => {
      const { workspace, folder, options } = context;
      const result = await context.check(paths);
      const baseline = loadBaseline(workspace, READER) ?? new Baseline();
      const shown = answer(result, {
        folder,
        minSeverity: options.minSeverity,
        max: options.max,
        baseline,
        onlyNew: flags.new === true,
      });
      const wasRead = await writeStdout(
        format === "text" ? `${wholeText(shown)}\n` : forPrograms(shown, format, folder),
      );
      if (format !== "text") writeStderr(`${shown.summary}\n`);
      try {
        if (wasRead) saveBaseline(workspace, READER, baseline);
      } catch (error) {
        log.warn(`cannot save the baseline for --new: ${reasonOf(error)}; set XDG_CACHE_HOME to a writable folder`);
      }
      return result.problems.length > 0 ? EXIT.incomplete : shown.errors > 0 ? EXIT.errors : EXIT.ok;
    }),
};

/** One TOON document, or else one `params` a line. */
function forPrograms({ items, omitted }: Answer, format: Format, folder: string): string {
  const files = groupBy(items, (item) => item.path).map(([path, group]) => {
    return { uri: uriOf(path), diagnostics: group.map((item) => item.diagnostic), omitted: omitted.get(path) };
  });
  if (format === "raw") return files.map((file) => `${JSON.stringify(file)}\n`).join("");
  const reports = files.map((file) => ({ ...file, findings: file.diagnostics.map(readFinding) }));
  if (format === "toon") return `${encodeToonFiles(reports, new NamesFrom(folder))}\n`;
  return reports.map((report) => `${JSON.stringify(encodeParams(report, format, undefined))}\n`).join("");
}
