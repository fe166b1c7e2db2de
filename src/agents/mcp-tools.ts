/** The three MCP tools. Every word of their schemas is paid for in each conversation, so there are few. */

import type { Tool } from "@modelcontextprotocol/sdk/types.js";
import { suggest } from "../base/nearest.ts";
import { UserError } from "../base/user-error.ts";
import type { Context } from "../daemon/context.ts";
import { Baseline } from "../report/baseline.ts";
import { renameAnswer } from "../report/edits.ts";
import { select } from "../report/select.ts";
import { textAnswer } from "../report/text.ts";

export const INSTRUCTIONS =
  "After editing code, call check in place of the compiler. Use symbol in place of grep and file reads.";

const TARGET = { type: "string", description: "name, Class.method, file:name or file:line:name" };

export const TOOLS: Tool[] = [
  {
    name: "check",
    description:
      "Errors and warnings in the whole project, as on disk now. After the first call, lists only new ones and counts the rest.",
    inputSchema: {
      type: "object",
      properties: {
        paths: { type: "array", items: { type: "string" }, description: "Only these files or folders" },
        all: { type: "boolean", description: "List old ones too" },
      },
    },
    annotations: { readOnlyHint: true, destructiveHint: false, openWorldHint: false },
  },
  {
    name: "symbol",
    description: "A symbol's location, signature, docs and body. A file as target gives its outline.",
    inputSchema: {
      type: "object",
      properties: { target: TARGET, refs: { type: "boolean", description: "Also list references" } },
      required: ["target"],
    },
    annotations: { readOnlyHint: true, destructiveHint: false, openWorldHint: false },
  },
  {
    name: "rename",
    description: "Rename a symbol across the project, on disk, all or nothing. Reports new errors.",
    inputSchema: {
      type: "object",
      properties: { target: TARGET, new_name: { type: "string" } },
      required: ["target", "new_name"],
    },
    annotations: { readOnlyHint: false, destructiveHint: true, openWorldHint: false },
  },
];

const MAX_CHARACTERS = 16_000;
const MAX_ITEMS = 120;

type Arguments = { paths?: string[]; all?: boolean; target: string; refs?: boolean; new_name: string };

export interface ToolAnswer {
  readonly text: string;
  readonly isError: boolean;
}

/** One connection's tools, with its own baseline. */
export class McpTools {
  readonly #baseline = new Baseline();
  #hasChecked = false;

  async call(name: string, given: Record<string, unknown>, context: Context, signal: AbortSignal): Promise<ToolAnswer> {
    const { paths, all, target, refs, new_name } = validated(name, given);
    const { folder, options } = context;
    if (name === "symbol")
      return { text: await context.run("symbol", { target, refs, folder, maxItems: MAX_ITEMS }), isError: false };
    if (name === "rename") {
      // The files have changed by now, whatever the check after it found, so this is never a failed call.
      const result = await context.run("rename", { target, newName: new_name, folder }, { gone: signal });
      const { text } = renameAnswer(result, new_name, {
        folder,
        budget: { characters: MAX_CHARACTERS, remedy: "call check" },
      });
      return { text, isError: false };
    }
    const result = await context.check(paths);
    // Nobody sees the answer to a cancelled call, so it must not advance the baseline.
    signal.throwIfAborted();
    const onlyNew = this.#hasChecked && !all;
    const budget = {
      characters: MAX_CHARACTERS,
      remedy: `call check again${all ? " without all" : ""} for the next, or narrow it with paths`,
    };
    const selection = select(result, { ...options, baseline: this.#baseline, onlyNew });
    const { text, shown, isIncomplete } = textAnswer(selection, { folder, budget });
    selection.commit(shown);
    this.#hasChecked ||= result.checked.length > 0;
    return { text, isError: isIncomplete };
  }
}

function validated(name: string, given: Record<string, unknown>): Arguments {
  const schema = TOOLS.find((tool) => tool.name === name)?.inputSchema;
  if (!schema)
    throw new UserError(
      `unknown tool "${name}"; ${suggest(
        name,
        TOOLS.map((tool) => tool.name),
      )}`,
    );
  const properties = schema.properties as Record<string, { type: string }>;
  const entries = Object.entries(given).filter(([, value]) => value !== null && value !== undefined);
  for (const [key, value] of entries) {
    const type = Object.hasOwn(properties, key) ? properties[key]?.type : undefined;
    if (!type) throw new UserError(`unknown argument "${key}"; ${suggest(key, Object.keys(properties))}`);
    const fits =
      type === "array"
        ? Array.isArray(value) && value.every((item) => typeof item === "string")
        : typeof value === type;
    if (!fits) throw new UserError(`"${key}" must be ${type === "array" ? "an array of strings" : `a ${type}`}`);
  }
  const missing = schema.required?.find((key) => !entries.some(([one]) => one === key));
  if (missing) throw new UserError(`"${missing}" is required; pass it as a string`);
  return Object.fromEntries(entries) as Arguments;
}
