import { suggest } from "../base/nearest.ts";
import { UserError } from "../base/user-error.ts";
import { daemonsOf, describeDaemons, logsOf } from "../daemon/control.ts";
import { serve } from "../daemon/serve.ts";
import { escapeControls } from "../formats/notation.ts";
import { writeStdout } from "../io/stdout.ts";
import { type Command, settingFlags } from "./command.ts";
import { EXIT } from "./exit.ts";
import { openContext } from "./workspace-options.ts";

const ACTIONS = ["status", "stop", "log"];

export const command: Command = {
  usage: "lspz daemon [options] status|stop|log",
  summary: "Show or stop the background process that keeps this workspace's checkers warm",
  examples: ["lspz daemon status", "lspz daemon stop --all", "lspz daemon log"],
  flags: {
    json: { description: "Print the status as JSON" },
    all: { description: "Act on the daemons of every workspace" },
    ...settingFlags("root"),
  },
  operands: [1, 1],
  async run({ flags, operands: [action = ""] }) {
    if (action === "serve") {
      // How lspz starts the daemon; not for users.
      const { spec, path } = await Bun.stdin.json();
      await serve(spec, path, () => writeStdout("listening\n"));
      return EXIT.ok;
    }
    if (!ACTIONS.includes(action)) throw new UserError(`unknown action "${action}"; ${suggest(action, ACTIONS)}`);
    if (flags.json && action !== "status") throw new UserError("--json goes with status: lspz daemon status --json");
    if (flags.all && action === "log") throw new UserError("a log is one workspace's; name it with --root");
    const workspace = flags.all ? undefined : (await openContext(flags)).context.workspace;
    await writeStdout(`${(await act(action, workspace, flags.json === true)).map(escapeControls).join("\n")}\n`);
    return EXIT.ok;
  },
};

async function act(action: string, workspace: string | undefined, asJson: boolean): Promise<string[]> {
  const log = action === "log" && workspace ? await logsOf(workspace) : [];
  if (log.length > 0) return log;
  const daemons = await daemonsOf(workspace, action === "stop");
  if (asJson) return [JSON.stringify({ daemons }, undefined, 2)];
  if (action !== "stop" || daemons.length === 0) return describeDaemons(daemons, workspace);
  return daemons.map(({ root, pid }) => `stopped the daemon for ${root}: pid ${pid}`);
}
