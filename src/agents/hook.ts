/** Claude Code's hook: after an edit, the errors that this conversation has not been told of. */

import type { Context } from "../daemon/context.ts";
import { Baseline } from "../report/baseline.ts";
import { loadBaseline, saveBaseline } from "../report/baseline-store.ts";
import { problemsOf } from "../report/problems.ts";
import { select } from "../report/select.ts";
import { describeProblems } from "../report/summary.ts";
import { textAnswer } from "../report/text.ts";

export interface HookInput {
  readonly hook_event_name?: string;
  readonly session_id?: string;
  /** Present when the edit was made by an agent that the conversation started. */
  readonly agent_id?: string;
  readonly cwd?: string;
}

export const HOOK_EVENTS = ["SessionStart", "PostToolUse"];
/** Claude Code shows the model no more than this. */
const MAX_CHARACTERS = 10_000;
const BUDGET = { characters: MAX_CHARACTERS - 200, remedy: "the rest follow after the next edit, or run lspz check" };

/** What the model should be told; empty if nothing. */
export async function respondToHook(input: HookInput, context: Context): Promise<string> {
  const { workspace, folder, options } = context;
  const conversation = `hook ${input.session_id ?? ""}`;
  const reader = input.agent_id ? `${conversation} ${input.agent_id}` : conversation;
  const result = await context.check();
  // Loaded after the check, so that hooks that run side by side do not both report the same error.
  const known = loadBaseline(workspace, reader);
  const baseline = known ?? loadBaseline(workspace, `${conversation} start`) ?? new Baseline();
  const problems = problemsOf(result, folder).filter(({ cause }) => cause !== "empty");
  const incomplete = problems.length > 0 ? `lspz check incomplete: ${describeProblems(problems)}` : "";
  const save = (name: string): void => {
    try {
      saveBaseline(workspace, name, baseline);
    } catch (error) {
      options.log.warn(`cannot save the baseline: ${(error as Error).message}`);
    }
  };
  if (input.hook_event_name === "SessionStart") {
    // The event also comes when a conversation resumes, and must not then swallow errors that it has not been shown.
    if (known) return incomplete;
    baseline.compare(result, 1).advance();
    save(reader);
    save(`${conversation} start`);
    return incomplete;
  }
  const selection = select(result, { minSeverity: "error", baseline, onlyNew: true, max: options.max });
  const { text, shown, errors } = textAnswer(selection, { folder, problems, budget: BUDGET });
  selection.commit(shown);
  save(reader);
  return errors > 0 ? text : incomplete;
}

export function hookOutput(event: string, text: string): string {
  return JSON.stringify({
    hookSpecificOutput: { hookEventName: event, additionalContext: text.slice(0, MAX_CHARACTERS) },
  });
}
