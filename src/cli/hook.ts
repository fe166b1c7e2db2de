import { isatty } from "node:tty";
import { HOOK_EVENTS, type HookInput, hookOutput, respondToHook } from "../agents/hook.ts";
import { canonical, isInside } from "../base/paths.ts";
import { reasonOf, UserError } from "../base/user-error.ts";
import { TooWide } from "../daemon/context.ts";
import { writeStdout } from "../io/stdout.ts";
import { type Command, type Invocation, settingFlags } from "./command.ts";
import { EXIT } from "./exit.ts";
import { log } from "./log.ts";
import { WORKSPACE_FLAGS, withContext } from "./workspace-options.ts";

/** Within the 60 s that `lspz init claude` allows the hook. An edit waits less: the daemon works on meanwhile. */
const TIMEOUT_SECONDS: Record<string, number> = { SessionStart: 50, PostToolUse: 25 };

export const command: Command = {
  usage: "lspz hook [options]",
  summary: "Claude Code's hook: give the model the errors that its edit caused",
  examples: [`echo '{"hook_event_name":"PostToolUse","session_id":"s1"}' | lspz hook`],
  flags: { ...settingFlags("max"), ...WORKSPACE_FLAGS },
  operands: [0, 0],
  run: (invocation) => runHook(async () => invocation),
  onBadUsage: (error) => runHook(() => Promise.reject(error)),
};

/** Always exits 0, since any other status would count against the edit. */
async function runHook(invoke: () => Promise<Invocation>): Promise<number> {
  let event = "";
  let text = "";
  try {
    const input = await readInput();
    event = input.hook_event_name ?? "";
    if (!HOOK_EVENTS.includes(event)) return EXIT.ok;
    const opening = { folder: folderOf(input), defaultTimeout: TIMEOUT_SECONDS[event] };
    text = await withContext((await invoke()).flags, opening, (context) => respondToHook(input, context));
  } catch (error) {
    log.error(reasonOf(error));
    // A conversation in the home folder has no project, which is not worth the model's tokens after every edit.
    if (error instanceof TooWide) return EXIT.ok;
    text = event === "PostToolUse" ? `lspz check incomplete: ${reasonOf(error)}` : "";
  }
  if (text !== "") await writeStdout(`${hookOutput(event, text)}\n`);
  return EXIT.ok;
}

/** The project's folder, so that a `cd` inside it keeps the baseline; but a worktree elsewhere is its own. */
function folderOf({ cwd = process.cwd() }: HookInput): string {
  const project = process.env.CLAUDE_PROJECT_DIR;
  return project && isInside(canonical(project), canonical(cwd)) && !/[\\/]worktrees[\\/]/.test(cwd) ? project : cwd;
}

async function readInput(): Promise<HookInput> {
  const input: unknown = isatty(0) ? undefined : await Bun.stdin.json().catch(() => undefined);
  if (typeof input === "object" && input !== null) return input;
  throw new UserError("the hook expects Claude Code's JSON event on stdin; lspz init claude sets it up");
}
