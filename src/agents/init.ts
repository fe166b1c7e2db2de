/** Registers lspz with an agent, or takes it out again. Every file is worked out before any is written. */
import { existsSync, mkdirSync, readdirSync, readFileSync, rmdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import { type DecodedText, decodeUnicode, encodeText } from "../base/text-file.ts";
import { reasonOf, UserError } from "../base/user-error.ts";
import { selfCommand } from "../daemon/address.ts";
import { Unparsable } from "./jsonc-edit.ts";
import type { ConfigEdit, Setup } from "./setups.ts";

export interface InitOptions {
  readonly root: string;
  readonly remove: boolean;
  readonly dryRun: boolean;
}

interface Planned {
  readonly name: string;
  readonly path: string;
  readonly before: DecodedText | undefined;
  /** Undefined if there should be no file. */
  readonly after: string | undefined;
}

/** The bare name where the agent will find it, since the config is often shared; else this very program. */
function lspzCommand(): string[] {
  const found = Bun.which("lspz");
  return found && !found.includes("node_modules") ? ["lspz"] : selfCommand();
}

/** Returns what to tell the user. */
export function init({ edits, next }: Setup, options: InitOptions): string {
  const planned = edits.map((edit) => plan(edit, options));
  const changed = planned.filter(({ before, after }) => before?.text !== after);
  const names = planned.map((file) => file.name).join(" and ");
  if (changed.length === 0)
    return options.remove ? `lspz is not in ${names}; nothing to do` : `lspz is already in ${names}; nothing to do`;
  if (options.dryRun) {
    const diffs = changed.map(({ name, before, after }) => {
      return createTwoFilesPatch(`a/${name}`, `b/${name}`, before?.text ?? "", after ?? "", undefined, undefined, {
        headerOptions: FILE_HEADERS_ONLY,
      });
    });
    return `${diffs.join("")}dry run: nothing was written`;
  }
  for (const file of changed) write(file, options.root);
  const lines = changed.map(({ name }) => (options.remove ? `removed lspz from ${name}` : `added lspz to ${name}`));
  return [...lines, ...(options.remove ? [] : [next])].join("\n");
}

function plan(edit: ConfigEdit, { root, remove }: InitOptions): Planned {
  const name = edit.files.find((file) => existsSync(join(root, file))) ?? (edit.files[0] as string);
  const path = join(root, name);
  let text = edit.blank;
  try {
    const before = existsSync(path) ? decodeUnicode(readFileSync(path), name) : undefined;
    if (before?.text.trim()) text = before.text;
    const after = edit[remove ? "remove" : "add"](text, lspzCommand(), name);
    if (after === text) return { name, path, before, after: before?.text };
    return { name, path, before, after: after.replace(/\s/g, "") === edit.blank.trim() ? undefined : after };
  } catch (error) {
    const where =
      error instanceof Unparsable
        ? `${name}:${text.slice(0, error.offset).split("\n").length}: `
        : error instanceof UserError
          ? ""
          : `${name}: `;
    throw new UserError(`${where}${reasonOf(error)}; mend the file and run this again. Nothing was changed`);
  }
}

function write({ name, path, before, after }: Planned, root: string): void {
  try {
    if (after === undefined) {
      rmSync(path);
      if (dirname(path) !== root && readdirSync(dirname(path)).length === 0) rmdirSync(dirname(path));
      return;
    }
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, before ? encodeText({ ...before, text: after }) : after);
  } catch (error) {
    throw new UserError(`cannot write ${name}: ${reasonOf(error)}`);
  }
}
