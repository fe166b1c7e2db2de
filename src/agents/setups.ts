/** Where each agent keeps a project's config, and how lspz is written into it. */
import { existsSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import { getNodeValue } from "jsonc-parser";
import { parseToml } from "../base/toml.ts";
import { type Fields, isFields } from "../codecs/shapes.ts";
import { HOOK_EVENTS } from "./hook.ts";
import { addEntry, type JsonPath, removeEntry, treeOf, Unparsable } from "./jsonc-edit.ts";

/** One file's part. Both edits return the text unchanged if there is nothing to do. */
export interface ConfigEdit {
  /** The first that exists, else the first. */
  readonly files: readonly string[];
  /** The text of a file that says nothing. */
  readonly blank: string;
  add(text: string, lspz: readonly string[], name: string): string;
  remove(text: string, lspz: readonly string[], name: string): string;
}

export interface Setup {
  readonly edits: readonly ConfigEdit[];
  /** What the user has to do next. */
  readonly next: string;
}

function valueAt(text: string, path: JsonPath): unknown {
  return path.reduce((value, key) => value?.[key], getNodeValue(treeOf(text)));
}

/** An entry that the user has changed is theirs to keep, unless its program has gone. */
function isUsable(entry: unknown): boolean {
  const program = isFields(entry) ? [entry.command].flat()[0] : undefined;
  return typeof program === "string" && (!isAbsolute(program) || existsSync(program));
}

function jsonServer(
  files: string[],
  places: (text: string) => JsonPath[],
  entry: (command: string[]) => Fields,
): ConfigEdit {
  const remove = (text: string): string => places(text).reduce(removeEntry, text);
  return {
    files,
    blank: "{}\n",
    add: (text, lspz) =>
      places(text).some((path) => isUsable(valueAt(text, path)))
        ? text
        : addEntry(remove(text), places(text)[0] as JsonPath, entry([...lspz, "mcp"])),
    remove,
  };
}

function mcpServersIn(file: string): ConfigEdit {
  return jsonServer(
    [file],
    () => [["mcpServers", "lspz"]],
    ([command, ...args]) => ({ command, args }),
  );
}

/** OpenCode 2 nests servers one level deeper. It also reads the older shape, so that is the default. */
function openCodePlaces(text: string): JsonPath[] {
  const servers = valueAt(text, ["mcp", "servers"]);
  const places = [
    ["mcp", "lspz"],
    ["mcp", "servers", "lspz"],
  ];
  return isFields(servers) && typeof servers.type !== "string" ? places.reverse() : places;
}

const EDITING_TOOLS = "Edit|MultiEdit|Write|NotebookEdit";
const HOOK_SECONDS = 60;

function hookCommand(lspz: readonly string[]): string {
  return [...lspz, "hook"]
    .map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`))
    .join(" ");
}

function findHook(text: string, event: string, lspz: readonly string[]): JsonPath | undefined {
  const groups = valueAt(text, ["hooks", event]);
  for (const [index, group] of (Array.isArray(groups) ? groups : []).entries()) {
    const hooks: Fields[] = Array.isArray(group?.hooks) ? group.hooks : [];
    const isOurs = (command: unknown): boolean =>
      command === hookCommand(lspz) ||
      /(?:^|[\s/\\'"])lspz(?:\.exe|[/\\]src[/\\]cli[/\\]main\.ts)?['"]? hook(?: |$)/.test(String(command));
    const at = hooks.findIndex((hook) => isOurs(hook?.command));
    if (at >= 0) return hooks.length === 1 ? ["hooks", event, index] : ["hooks", event, index, "hooks", at];
  }
  return undefined;
}

const claudeHooks: ConfigEdit = {
  files: [join(".claude", "settings.json")],
  blank: "{}\n",
  add: (text, lspz) =>
    HOOK_EVENTS.reduce((current, event) => {
      const hooks = [{ type: "command", command: hookCommand(lspz), timeout: HOOK_SECONDS }];
      const group = event === "PostToolUse" ? { matcher: EDITING_TOOLS, hooks } : { hooks };
      return findHook(current, event, lspz) ? current : addEntry(current, ["hooks", event, -1], group);
    }, text),
  remove: (text, lspz) =>
    HOOK_EVENTS.reduce((current, event) => removeEntry(current, findHook(current, event, lspz) ?? []), text),
};

/** Our table and those under it, up to the last line that is not a comment: later comments are about what follows. */
const CODEX_TABLE =
  /(?:^\r?\n)?^[ \t]*\[[ \t]*mcp_servers[ \t]*\.[ \t]*["']?lspz["']?[ \t]*(?:\.[^\]\n]*)?\].*(?:(?:\r?\n[ \t]*(?:#.*)?)*\r?\n[ \t]*[^\s#[].*)*(?:\r?\n)?/gm;

const codexServer: ConfigEdit = {
  files: [join(".codex", "config.toml")],
  blank: "",
  add(text, [command, ...args], name) {
    if (isUsable(codexEntry(text, name))) return text;
    const rest = codexServer.remove(text, [], name);
    const table = [
      "[mcp_servers.lspz]",
      `command = ${JSON.stringify(command)}`,
      `args = [${[...args, "mcp"].map((arg) => JSON.stringify(arg)).join(", ")}]`,
      "",
    ];
    const gap = rest === "" ? [] : rest.endsWith("\n") ? [""] : ["", ""];
    const result = rest + [...gap, ...table].join(text.includes("\r\n") ? "\r\n" : "\n");
    if (/^\s*mcp_servers\s*=/m.test(rest))
      throw new Unparsable(
        "mcp_servers is an inline table, which cannot be added to",
        rest.search(/^[ \t]*mcp_servers\s*=/m),
      );
    codexEntry(result, name);
    return result;
  },
  remove(text, _lspz, name) {
    if (codexEntry(text, name) === undefined) return text;
    const result = text.replace(CODEX_TABLE, "");
    if (codexEntry(result, name) !== undefined)
      throw new Unparsable("the lspz entry is not a [mcp_servers.lspz] table", text.indexOf("lspz"));
    return result;
  },
};

function codexEntry(text: string, name: string): unknown {
  const { mcp_servers: servers } = parseToml(text, name);
  return isFields(servers) ? servers.lspz : undefined;
}

export const SETUPS: Readonly<Record<string, Setup>> = {
  claude: {
    edits: [mcpServersIn(".mcp.json"), claudeHooks],
    next: "Restart Claude Code here, and approve the lspz server when it asks.",
  },
  codex: {
    edits: [codexServer],
    next: "Restart Codex here. It reads a project's config only once you trust the project.",
  },
  cursor: {
    edits: [mcpServersIn(join(".cursor", "mcp.json"))],
    next: "Restart Cursor, and enable lspz in its MCP settings.",
  },
  opencode: {
    edits: [jsonServer(["opencode.json", "opencode.jsonc"], openCodePlaces, (command) => ({ type: "local", command }))],
    next: "Restart OpenCode here.",
  },
};
