import { writeStdout } from "../io/stdout.ts";
import type { Command } from "./command.ts";
import { EXIT } from "./exit.ts";
import { WORKSPACE_FLAGS, withContext } from "./workspace-options.ts";

const MAX_ITEMS = 2000;

export const command: Command = {
  usage: "lspz symbol [options] <name | Class.method | file:name | file:line:name | file>",
  summary: "Show a symbol's location, signature, documentation and body, or a file's outline",
  examples: ["lspz symbol Stock.find --refs", "lspz symbol src/orders.ts:5:find", "lspz symbol src/stock.ts"],
  flags: {
    refs: { description: "Also list its references, each with its source line" },
    all: { description: `List more than ${MAX_ITEMS} lines` },
    ...WORKSPACE_FLAGS,
  },
  operands: [1, 1],
  run: ({ flags, operands: [target = ""] }) =>
    withContext(flags, {}, async (context) => {
      await writeStdout(
        `${await context.run("symbol", { target, refs: flags.refs === true, folder: context.folder, maxItems: flags.all ? undefined : MAX_ITEMS })}\n`,
      );
      return EXIT.ok;
    }),
};
