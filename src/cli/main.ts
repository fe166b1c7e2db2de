/** The entry point. */
import { version } from "../../package.json";
import { SETTINGS } from "../app/settings.ts";
import { suggest } from "../base/nearest.ts";
import { reasonOf, UserError } from "../base/user-error.ts";
import { killAllChildren } from "../io/child.ts";
import { drainStderr } from "../io/stderr.ts";
import { writeStdout } from "../io/stdout.ts";
import { type Command, parseInvocation, type Usage } from "./command.ts";
import { COMMANDS, loadCommands } from "./commands.ts";
import { EXIT } from "./exit.ts";
import { log, setLogLevel } from "./log.ts";

const SIGNAL_NUMBERS = { SIGHUP: 1, SIGINT: 2, SIGTERM: 15 };

/**
 * Where the command's name stands: first, or after options such as `--config file`. citty's own search would take the
 * value of a misspelt option for a command and fail, where the proxy must go on.
 */
function commandIndex(args: readonly string[]): number {
  const takesValue = (arg = ""): boolean =>
    arg === "--config" ||
    Object.entries(SETTINGS).some(([name, { hint }]) => hint !== undefined && arg === `--${name}`);
  return args.findIndex((arg, index) => Object.hasOwn(COMMANDS, arg) && !takesValue(args[index - 1]));
}

async function dispatch(argv: readonly string[]): Promise<number> {
  // Everything after `--` is the server's, `--help` included.
  const split = argv.includes("--") ? argv.indexOf("--") : argv.length;
  const [own, literal] = [argv.slice(0, split), argv.slice(split + 1)];
  const [first = "--help"] = argv;
  if (own.includes("--version") || first === "-v" || first === "-V") return print(`${version}\n`);
  const wantsHelp = first === "help" || argv.length === 0 || own.includes("--help") || own.includes("-h");
  if (!first.startsWith("-") && !wantsHelp && !Object.hasOwn(COMMANDS, first)) {
    throw new UserError(
      `unknown command "${first}"; ${suggest(first, Object.keys(COMMANDS))} (to proxy a server: lspz -- ${first})`,
    );
  }
  const at = commandIndex(own);
  if (wantsHelp && at < 0) return print((await import("./help.ts")).overview(await loadCommands()));
  const name = own[at] ?? "proxy";
  const args = own.filter((_arg, index) => index !== at);
  const { command } = await (COMMANDS[name] as () => Promise<{ command: Usage }>)();
  if (wantsHelp) return print((await import("./help.ts")).helpOf(command));
  if (name === "proxy") return (await import("./proxy.ts")).runProxy(args, literal);
  for (const [signal, number] of Object.entries(SIGNAL_NUMBERS)) process.on(signal, () => process.exit(128 + number));
  const { run, onBadUsage } = command as Command;
  return Promise.try(() => parseInvocation(command, args, literal)).then(run, onBadUsage);
}

async function print(text: string): Promise<number> {
  await writeStdout(text);
  return EXIT.ok;
}

function report(error: unknown): number {
  if (error instanceof UserError) {
    // Whatever the level, a command that fails says why.
    setLogLevel("error");
    log.error(error.message);
    return EXIT.usage;
  }
  log.debug(error instanceof Error ? String(error.stack) : "");
  setLogLevel("error");
  log.error(`incomplete: ${reasonOf(error)}`);
  return EXIT.incomplete;
}

process.on("exit", killAllChildren);
const status = await dispatch(process.argv.slice(2)).catch(report);
await drainStderr();
// A pending read of stdin would keep the process alive; all output has drained by now.
process.exit(status);
