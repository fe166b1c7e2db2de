/** Each agent's hook events and answers, as the one shape that the rest of the hook works with. */

import { resolve } from "node:path";
import { worktreeBelow } from "../../base/checkouts.ts";
import { looseJson, stringsIn } from "../../base/manifests.ts";
import { canonical, isInside } from "../../base/paths.ts";

export type Payload = Readonly<Record<string, unknown>>;

export interface HookEvent {
  /** A shell command counts as an edit, whether or not it failed. */
  readonly kind: "start" | "edit" | "stop";
  readonly conversation: string;
  /** Present when the event is from an agent that the conversation started. */
  readonly helper?: string;
  /** Where the agent stands. */
  readonly folder: string;
  /** The files that the tool named. */
  readonly paths: readonly string[];
  /** The agent is stopping again, having been sent back. */
  readonly isRepeat?: boolean;
}

export interface Adapter {
  /** Undefined for an event that is none of the hook's business. */
  read(payload: Payload): HookEvent | undefined;
  /** What to print so that the model is told `text`, and for a stop so that it is sent back. */
  write(text: string, event: HookEvent, payload: Payload): object;
}

/** Some agents run a hook after every tool, whatever its matcher says. */
const READS_ONLY =
  /^(?:read(?:_file|_many_files)?|view|grep(?:_search)?|rg|glob|list(?:_directory)?|ls|web_?(?:fetch|search)|todo\w*|report_intent)$/i;
const PATH_KEYS = ["file_path", "filePath", "notebook_path", "path"];
const PATCHED_FILE = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+?)\r?$/gm;

function textOf(value: unknown): string | undefined {
  return typeof value === "string" && value !== "" ? value : undefined;
}

function pathsIn(given: unknown, folder: string): string[] {
  const input = typeof given === "string" && given.startsWith("{") ? looseJson<Payload>(given) : given;
  const values = stringsIn(typeof input === "string" ? [input] : Object.values(input ?? {}));
  const patched = values.flatMap((text) => [...text.matchAll(PATCHED_FILE)].map(([, path = ""]) => path));
  const named = stringsIn(PATH_KEYS.map((key) => (input as Payload | undefined)?.[key]));
  return [...named, ...patched].map((path) => resolve(folder, path));
}

interface Fields {
  readonly kind: HookEvent["kind"] | undefined;
  readonly conversation: unknown;
  readonly folder: unknown;
  readonly tool?: unknown;
  readonly inputs?: readonly unknown[];
  readonly isRepeat?: boolean;
}

function eventOf({ kind, conversation, folder: given, tool, inputs = [], isRepeat }: Fields): HookEvent | undefined {
  if (!kind || (kind === "edit" && READS_ONLY.test(String(tool)))) return undefined;
  const folder = textOf(given) ?? process.cwd();
  return {
    kind,
    conversation: String(conversation ?? ""),
    folder,
    paths: inputs.flatMap((input) => pathsIn(input, folder)),
    isRepeat,
  };
}

const block = (reason: string): object => ({ decision: "block", reason });

/** Claude Code's shapes, which Codex and Gemini CLI have too, under their own names for the events. */
function nested(kinds: Readonly<Record<string, HookEvent["kind"]>>): Adapter {
  return {
    read(payload) {
      const calls = Array.isArray(payload.tool_calls) ? payload.tool_calls : [payload];
      const event = eventOf({
        // A worktree that has just been entered is as good as a new conversation's.
        kind: payload.tool_name === "EnterWorktree" ? "start" : kinds[String(payload.hook_event_name)],
        conversation: payload.session_id,
        folder: payload.cwd,
        tool: payload.tool_name,
        inputs: calls.map((call) => call?.tool_input),
        isRepeat: payload.stop_hook_active === true,
      });
      return event && { ...event, helper: textOf(payload.agent_id), folder: projectFolder(event.folder) };
    },
    write(additionalContext, { kind }, payload) {
      if (kind === "stop") return block(additionalContext);
      const hookSpecificOutput = { hookEventName: payload.hook_event_name, additionalContext };
      // Copilot CLI runs Claude Code's hooks too, and reads only the top level, where any extra key would fail Codex's.
      return "tool_result" in payload ? { hookSpecificOutput, additionalContext } : { hookSpecificOutput };
    },
  };
}

/** The project's folder, so that a `cd` inside it keeps the workspace; but a worktree is its own. */
function projectFolder(cwd: string): string {
  const project = process.env.CLAUDE_PROJECT_DIR;
  if (!project || !isInside(canonical(project), canonical(cwd))) return cwd;
  return worktreeBelow(canonical(project), canonical(cwd)) ?? project;
}

const claude = nested({
  SessionStart: "start",
  PostToolUse: "edit",
  PostToolUseFailure: "edit",
  PostToolBatch: "edit",
  Stop: "stop",
});

const copilot: Adapter = {
  // Its events carry no name.
  read: (payload) =>
    eventOf({
      kind:
        "toolName" in payload ? "edit" : "stopReason" in payload || "stop_hook_active" in payload ? "stop" : "start",
      conversation: payload.sessionId,
      folder: payload.cwd,
      tool: payload.toolName,
      inputs: [payload.toolArgs],
      isRepeat: payload.stop_hook_active === true,
    }),
  write: (text, { kind }) => (kind === "stop" ? block(text) : { additionalContext: text }),
};

/** `afterFileEdit` is left out, since nothing that is answered to it reaches the model. */
const CURSOR_KINDS: Readonly<Record<string, HookEvent["kind"]>> = {
  sessionStart: "start",
  postToolUse: "edit",
  stop: "stop",
};

const cursor: Adapter = {
  read: (payload) =>
    eventOf({
      kind:
        payload.status === "aborted" || payload.status === "error"
          ? undefined
          : CURSOR_KINDS[String(payload.hook_event_name)],
      conversation: payload.conversation_id,
      folder: stringsIn(payload.workspace_roots)[0] ?? payload.cwd,
      tool: payload.tool_name,
      inputs: [payload.tool_input],
      isRepeat: Number(payload.loop_count) > 0,
    }),
  write: (text, { kind }) => (kind === "stop" ? { followup_message: text } : { additional_context: text }),
};

/** The other end is the plugin that `lspz init opencode` writes. */
const opencode: Adapter = {
  read: ({ sessionID, cwd, tool, args }) =>
    eventOf({
      kind: tool === undefined ? "start" : "edit",
      conversation: sessionID,
      folder: cwd,
      tool,
      inputs: [args],
    }),
  write: (additionalContext) => ({ additionalContext }),
};

export const ADAPTERS: Readonly<Record<string, Adapter>> = {
  claude,
  codex: claude,
  gemini: nested({ SessionStart: "start", AfterTool: "edit", AfterAgent: "stop" }),
  // When its hooks are set up under Claude Code's event names, it sends Claude Code's keys.
  copilot: {
    read: (payload) => ("hook_event_name" in payload ? claude : copilot).read(payload),
    write: copilot.write,
  },
  cursor,
  opencode,
};

/** For `lspz hook` with no agent named. */
export const PLAIN_ADAPTER = nested({ SessionStart: "start", PostToolUse: "edit" });

/** Cursor can be set to run Claude Code's hooks, and then still sends and reads its own shapes. */
export function adapterFor(named: Adapter, payload: Payload): Adapter {
  return named === claude && "conversation_id" in payload ? cursor : named;
}
