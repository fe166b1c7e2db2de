/** The MCP tools. Every word of their schemas is paid for in each conversation, so there are few. */

import { resolve } from "node:path";
import type { Tool } from "@modelcontextprotocol/sdk/types.js";
import type { Context } from "../app/context.ts";
import { carryOut, fixIn, renameIn } from "../app/editing.ts";
import { hasWorktrees } from "../base/checkouts.ts";
import { suggest } from "../base/nearest.ts";
import { isInside } from "../base/paths.ts";
import { UserError } from "../base/user-error.ts";
import { oneLine } from "../formats/notation.ts";
import { checkSince } from "../workspace/check/since/index.ts";
import { checkAsProject } from "../workspace/check/since/upstream.ts";
import type { Caller } from "../workspace/operations/call.ts";
import { Baseline } from "../workspace/report/baseline.ts";
import { type EditAnswer, fixAnswer, moveAnswer, renameAnswer } from "../workspace/report/edits.ts";
import { select } from "../workspace/report/select.ts";
import { symbolAnswer } from "../workspace/report/symbol.ts";
import { textAnswer } from "../workspace/report/text.ts";
import type { McpRoots } from "./mcp-roots.ts";

export const INSTRUCTIONS =
  "After editing code, call check in place of the compiler. Use symbol in place of grep and file reads. In another worktree, pass its folder as root.";

const TEXT = { type: "string" };
const SWITCH = { type: "boolean" };
const READS = { readOnlyHint: true, destructiveHint: false, openWorldHint: false };
const WRITES = { readOnlyHint: false, destructiveHint: true, openWorldHint: false };

function tool(
  name: string,
  annotations: Tool["annotations"],
  description: string,
  properties: Record<string, object>,
  ...required: string[]
): Tool {
  return {
    name,
    description,
    inputSchema: {
      type: "object",
      properties: { ...properties, root: TEXT },
      ...(required.length > 0 && { required }),
    },
    annotations,
  };
}

export const TOOLS: Tool[] = [
  tool(
    "check",
    READS,
    "The project's errors and warnings, as on disk now. Later calls list only new ones, unless all. since: a git ref, for all that is new since it. verify: slower, confirmed by the real tools.",
    {
      paths: { type: "array", items: TEXT },
      all: SWITCH,
      since: TEXT,
      verify: SWITCH,
    },
  ),
  tool(
    "symbol",
    READS,
    "A symbol's location, docs and body. target: name, Class.method, file:name, file:line:name, or a file for its outline.",
    { target: TEXT, refs: SWITCH, impls: SWITCH, callers: SWITCH },
    "target",
  ),
  tool(
    "rename",
    WRITES,
    "Rename a symbol everywhere. Reports new errors.",
    { target: TEXT, new_name: TEXT },
    "target",
    "new_name",
  ),
  tool("move", WRITES, "Move a file or folder and rewrite imports.", { from: TEXT, to: TEXT }, "from", "to"),
  tool("fix", WRITES, "Add missing imports and list other fixes. target: a path, or file:line with pick.", {
    target: TEXT,
    pick: { type: "number" },
  }),
];

const MAX_CHARACTERS = 16_000;
const MAX_ITEMS = 120;
/** As long as a path can be. */
const MAX_ARGUMENT_LENGTH = 4096;

/** Those of all the tools. Each call has only its own tool's, and of those all that are required. */
interface Arguments {
  readonly root?: string;
  readonly paths?: string[];
  readonly all?: boolean;
  readonly since?: string;
  readonly verify?: boolean;
  readonly target: string;
  readonly refs?: boolean;
  readonly impls?: boolean;
  readonly callers?: boolean;
  readonly new_name: string;
  readonly from: string;
  readonly to: string;
  readonly pick?: number;
}

export interface ToolAnswer {
  readonly text: string;
  readonly isError: boolean;
}

/** One connection's tools, with its own baselines. */
export class McpTools {
  readonly #roots: McpRoots;
  /** By workspace. There is none until something in it has been checked. */
  readonly #baselines = new Map<string, Baseline>();

  constructor(roots: McpRoots) {
    this.#roots = roots;
  }

  async call(name: string, given: Record<string, unknown>, waiting: Partial<Caller>): Promise<ToolAnswer> {
    const args = validated(name, given);
    const { root, paths = [], target, from } = args;
    const file = target?.replace(/(?<!^[a-z]):.*/i, "");
    const context = await this.#roots.contextFor(root, [...paths, file ?? [], from ?? []].flat());
    const { first } = this.#roots;
    // A path that led to another workspace was measured from where the server began.
    const full = (path: string): string => {
      const absolute = resolve(first.folder, path);
      return root === undefined &&
        context !== first &&
        isInside(context.workspace, absolute) &&
        !isInside(context.workspace, first.folder)
        ? absolute
        : path;
    };
    const own = {
      ...args,
      paths: paths.map(full),
      target: target && file && full(file) + target.slice(file.length),
      from: from && full(from),
      to: args.to && full(args.to),
    };
    const { text, isError } = await this.#answer(name, own, context, context.caller(waiting));
    const isPlain = context === first && !hasWorktrees(context.workspace);
    return { text: isPlain ? text : `in ${oneLine(context.folder)}\n${text}`, isError };
  }

  async #answer(name: string, args: Arguments, context: Context, caller: Caller): Promise<ToolAnswer> {
    if (name === "check") return this.#check(args, context, caller);
    // An edit has been made by the time that it is answered, whatever the check after it found, so it has not failed.
    if (name !== "symbol") return { text: (await edit(name, args, context, caller)).text, isError: false };
    const { target, refs, impls, callers } = args;
    const result = await context.run("symbol", { ...context.searching, target, refs, impls, callers }, caller);
    return { text: symbolAnswer(result, { folder: context.folder, maxItems: MAX_ITEMS }), isError: false };
  }

  async #check(asked: Arguments, context: Context, caller: Caller): Promise<ToolAnswer> {
    const { paths = [], all, since, verify = context.verifiesByDefault } = asked;
    const { folder, options } = context;
    if (since !== undefined) {
      const selection = await checkSince(context, since, paths, { ...caller, verifies: verify });
      const budget = { characters: MAX_CHARACTERS, remedy: "narrow it with paths" };
      const { text, isIncomplete } = textAnswer(selection, { folder, budget });
      return { text, isError: isIncomplete };
    }
    const result = await checkAsProject(context, paths, { ...caller, verifies: verify });
    // Nobody sees the answer to a cancelled call, so it must not advance the baseline.
    caller.gone.throwIfAborted();
    const known = this.#baselines.get(context.workspace);
    const baseline = known ?? new Baseline();
    const budget = {
      characters: MAX_CHARACTERS,
      remedy: `call check again${all ? " without all" : ""} for the next, or narrow it with paths`,
    };
    const selection = select(result, { ...options, baseline, onlyNew: known !== undefined && !all });
    const { text, shown, isIncomplete } = textAnswer(selection, { folder, budget });
    selection.commit(shown);
    if (result.checked.length > 0) this.#baselines.set(context.workspace, baseline);
    return { text, isError: isIncomplete };
  }
}

async function edit(name: string, args: Arguments, context: Context, caller: Caller): Promise<EditAnswer> {
  const { target, new_name: newName, from, to, pick } = args;
  const { searching, folder } = context;
  const options = { folder, budget: { characters: MAX_CHARACTERS, remedy: "call check" } };
  if (name === "fix") {
    const [result, rest] = await fixIn(context, target ? [target] : [], pick, { caller });
    return fixAnswer(result, rest, "call fix with file:line and pick", options);
  }
  if (name === "rename") return renameAnswer(await renameIn(context, target, newName, { caller }), options);
  const proposal = await context.run("move", { ...searching, from, to }, caller);
  return moveAnswer(await carryOut(context, proposal, { caller }), options);
}

function validated(name: string, given: Record<string, unknown>): Arguments {
  const words = [name, ...Object.keys(given), ...Object.values(given).flat()];
  if (words.some((word) => typeof word === "string" && word.length > MAX_ARGUMENT_LENGTH))
    throw new UserError(
      `a name or an argument is over the limit of ${MAX_ARGUMENT_LENGTH} characters; give a shorter one`,
    );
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
  const missing = schema.required?.find((key) => !entries.some(([given]) => given === key));
  if (missing) throw new UserError(`"${missing}" is required; pass it as a string`);
  return Object.fromEntries(entries) as unknown as Arguments;
}
