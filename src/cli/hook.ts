import { isatty } from "node:tty";
import {
  ADAPTERS,
  type Adapter,
  adapterFor,
  type HookEvent,
  type Payload,
  PLAIN_ADAPTER,
} from "../agents/hook/adapters.ts";
import { failureText, respond } from "../agents/hook/respond.ts";
import { findStartingPoint } from "../agents/hook/starting-point.ts";
import { suggest } from "../base/nearest.ts";
import { reasonOf, UserError } from "../base/user-error.ts";
import { selfCommand } from "../daemon/address.ts";
import { writeStdout } from "../io/stdout.ts";
import { type Command, type Flags, type Invocation, settingFlags } from "./command.ts";
import { loadConfig } from "./config.ts";
import { EXIT } from "./exit.ts";
import { log } from "./log.ts";
import { openContext, WORKSPACE_FLAGS, withContext } from "./workspace-options.ts";

const AGENTS = Object.keys(ADAPTERS);
/** Within 1, 3 and 60 s, with room to start and to write the answer. The daemon works on after that. */
const WAIT_SECONDS = { start: 0.8, edit: 2.6, stop: 57 };
/** With no agent named. These are within the 60 s that its entry in Claude Code's settings allows. */
const PLAIN_WAIT_SECONDS = { start: 50, edit: 25, stop: 0 };
/** Marks the event that the hook passes on to the process which it starts. */
const FINDER_KEY = "lspz_finds_starting_point";

export const command: Command = {
  usage: "lspz hook [options]",
  summary: "An agent's hook: give the model the errors that its edits caused",
  examples: [`echo '{"hook_event_name":"PostToolUse","session_id":"s1"}' | lspz hook --agent claude`],
  flags: {
    agent: { hint: "name", description: `Whose events to read and write: ${AGENTS.join(", ")}` },
    ...settingFlags("max"),
    ...WORKSPACE_FLAGS,
  },
  operands: [0, 0],
  run: (invocation) => runHook(invocation.flags.agent, async () => invocation),
  onBadUsage: (error) => runHook(/--agent[= ](\S+)/.exec(process.argv.join(" "))?.[1], () => Promise.reject(error)),
};

/** Always exits 0, since any other status would count against the edit. */
async function runHook(agent: Flags[string], invoke: () => Promise<Invocation>): Promise<number> {
  try {
    const payload = await readPayload();
    const adapter = adapterFor(adapterNamed(agent), payload);
    const event = adapter.read(payload);
    if (!event) return EXIT.ok;
    const text = await invoke()
      .then(({ flags }) => answer(event, payload, flags))
      .catch((error) => {
        log.error(reasonOf(error));
        return event.kind === "edit" ? failureText(event, reasonOf(error), agent === undefined) : "";
      });
    if (text !== "") await writeStdout(`${JSON.stringify(adapter.write(text, event, payload))}\n`);
  } catch (error) {
    log.error(reasonOf(error));
  }
  return EXIT.ok;
}

function adapterNamed(agent: Flags[string]): Adapter {
  const name = String(agent).toLowerCase();
  if (agent === undefined || AGENTS.includes(name)) return ADAPTERS[name] ?? PLAIN_ADAPTER;
  throw new UserError(`unknown agent "${agent}"; ${suggest(name, AGENTS)}`);
}

async function answer(event: HookEvent, payload: Payload, flags: Flags): Promise<string> {
  const { folder, conversation, kind } = event;
  if (payload[FINDER_KEY])
    return withContext(flags, { folder }, (context) => findStartingPoint(conversation, context).then(() => ""));
  const { timeout } = loadConfig("check", flags, folder).settings;
  const isPlain = flags.agent === undefined;
  const seconds = isPlain
    ? (timeout ?? PLAIN_WAIT_SECONDS[kind])
    : Math.min(timeout ?? Number.POSITIVE_INFINITY, WAIT_SECONDS[kind]);
  return respond(event, {
    deadline: performance.timeOrigin + seconds * 1000,
    repeatsProblems: isPlain,
    open: async (paths) => (await openContext(flags, { folder, paths })).context,
    spawnFinder() {
      const stdin = Buffer.from(JSON.stringify({ ...payload, [FINDER_KEY]: true }));
      const finder = Bun.spawn([...selfCommand(), ...process.argv.slice(2)], {
        detached: true,
        stdio: [stdin, "ignore", "ignore"],
      });
      finder.unref();
      return finder.pid;
    },
  });
}

async function readPayload(): Promise<Payload> {
  const input: unknown = isatty(0) ? undefined : await Bun.stdin.json().catch(() => undefined);
  if (typeof input === "object" && input !== null) return input as Payload;
  throw new UserError("the hook expects an agent's JSON event on stdin; lspz init sets it up");
}
