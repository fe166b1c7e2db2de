import { existsSync } from "node:fs";
import { init } from "../agents/init.ts";
import { SETUPS } from "../agents/setups.ts";
import { suggest } from "../base/nearest.ts";
import { UserError } from "../base/user-error.ts";
import { writeStdout } from "../io/stdout.ts";
import { type Command, settingFlags } from "./command.ts";
import { loadConfig } from "./config.ts";
import { EXIT } from "./exit.ts";

const AGENTS = Object.keys(SETUPS);

export const command: Command = {
  usage: `lspz init [options] ${AGENTS.join("|")}`,
  summary: "Register lspz in this project's config for an agent",
  examples: ["lspz init claude", "lspz init codex --dry-run", "lspz init cursor --remove"],
  flags: {
    "dry-run": { description: "Print the changes and write nothing" },
    remove: { description: "Take lspz out again" },
    ...settingFlags("root"),
  },
  operands: [1, 1],
  async run({ flags, operands: [agent = ""] }) {
    const { settings } = await loadConfig("check", flags);
    const setup = AGENTS.includes(agent.toLowerCase()) ? SETUPS[agent.toLowerCase()] : undefined;
    if (!setup) throw new UserError(`unknown agent "${agent}"; ${suggest(agent, AGENTS)}`);
    const root = (flags.root !== undefined && settings.root) || process.cwd();
    if (!existsSync(root)) throw new UserError(`the root ${root} does not exist; give an existing folder`);
    await writeStdout(`${init(setup, { root, remove: flags.remove === true, dryRun: flags["dry-run"] === true })}\n`);
    return EXIT.ok;
  },
};
