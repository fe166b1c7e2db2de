import { splitCommand } from "../base/split-command.ts";
import { reasonOf, UserError } from "../base/user-error.ts";
import { proxyStdio, type StdioOptions } from "../proxy/stdio.ts";
import { type Flags, parseInvocation, settingFlags, type Usage } from "./command.ts";
import { loadConfig, sessionOptions } from "./config.ts";
import { log } from "./log.ts";

export const command: Usage = {
  usage: "lspz [proxy] [options] -- <server> [args…]",
  summary: "Stand between a client and a language server, and re-encode its diagnostics",
  examples: ["lspz -- rust-analyzer", "lspz --format lsp --min-severity warning -- typescript-language-server --stdio"],
  flags: {
    ...settingFlags("format", "compress", "min-severity", "max", "drop-stale", "root"),
    backend: { hint: "command", description: "The server and its arguments as one string, in place of --" },
  },
  operands: [0, 0],
};

async function optionsOf(flags: Flags): Promise<StdioOptions> {
  const { settings } = await loadConfig("proxy", flags);
  return { ...sessionOptions(settings), dropStale: settings["drop-stale"], log };
}

/** Unlike other commands, the proxy outlives a bad option: as `raw`, so that a typo never hides an error. */
export async function runProxy(args: readonly string[], afterDashes: readonly string[]): Promise<number> {
  const server = afterDashes.length > 0 ? afterDashes : splitCommand(backendIn(args));
  let options: StdioOptions = { format: "raw", log };
  try {
    const { flags } = await parseInvocation(command, args);
    if (server.length === 0) throw new UserError(`no server given; usage: ${command.usage}`);
    if (flags.backend !== undefined && afterDashes.length > 0)
      throw new UserError("give the server after -- or with --backend, not both");
    options = await optionsOf(flags);
  } catch (error) {
    if (server.length === 0) throw error;
    log.error(`${reasonOf(error)} (running as raw: nothing is rewritten)`);
  }
  return proxyStdio(server, options);
}

/** Found without the parser, which may be about to reject some other argument. */
function backendIn(args: readonly string[]): string {
  const at = args.findLastIndex((arg) => arg === "--backend" || arg.startsWith("--backend="));
  return (args[at] === "--backend" ? args[at + 1] : args[at]?.slice("--backend=".length)) ?? "";
}
