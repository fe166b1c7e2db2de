import { writeStdout } from "../io/stdout.ts";
import { renameAnswer } from "../report/edits.ts";
import type { Command } from "./command.ts";
import { exitFor } from "./exit.ts";
import { WORKSPACE_FLAGS, withContext } from "./workspace-options.ts";

export const command: Command = {
  usage: "lspz rename [options] <target> <new-name>",
  summary: "Rename a symbol across the project, all or nothing, and report any new errors",
  examples: ["lspz rename formatPrice formatMoney --dry-run", "lspz rename Stock.find lookUp"],
  flags: { "dry-run": { description: "Print the diff and change nothing" }, ...WORKSPACE_FLAGS },
  operands: [2, 2],
  run: ({ flags, operands: [target = "", newName = ""] }) =>
    withContext(flags, {}, async (context) => {
      const { folder } = context;
      const result = await context.run("rename", { target, newName, folder, dryRun: flags["dry-run"] === true });
      const answer = renameAnswer(result, newName, {
        folder,
        budget: { characters: 100_000, remedy: "run lspz check" },
      });
      await writeStdout(`${answer.text}\n`);
      return exitFor(answer);
    }),
};
