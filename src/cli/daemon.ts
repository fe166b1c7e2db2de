import { suggest } from "../base/nearest.ts";
import { UserError } from "../base/user-error.ts";
import { daemonsOf, describeDaemons } from "../daemon/control.ts";
import { writeStdout } from "../io/stdout.ts";
import { type Command, settingFlags } from "./command.ts";
import { EXIT } from "./exit.ts";
import { openContext } from "./workspace-options.ts";

const ACTIONS = ["status", "stop"];

export const command: Command = {
  usage: "lspz daemon [options] status|stop",
  summary: "Show or stop the background process that keeps this workspace's servers warm",
  examples: ["lspz daemon status", "lspz daemon stop"],
  flags: settingFlags("root"),
  operands: [1, 1],
  async run({ flags, operands: [action = ""] }) {
    if (action === "serve") {
      // How lspz starts the daemon; not for users.
      const { spec, path } = await Bun.stdin.json();
      await (await import("../daemon/serve.ts")).serve(spec, path, () => writeStdout("listening\n"));
      return EXIT.ok;
    }
    if (!ACTIONS.includes(action)) throw new UserError(`unknown action "${action}"; ${suggest(action, ACTIONS)}`);
    const { workspace } = (await openContext(flags)).context;
    const daemons = await daemonsOf(workspace, action === "stop");
    const stopped = daemons.map(({ pid }) => `stopped the daemon for ${workspace}: pid ${pid}`);
    await writeStdout(
      `${(action === "stop" && daemons.length > 0 ? stopped : describeDaemons(daemons, workspace)).join("\n")}\n`,
    );
    return EXIT.ok;
  },
};
