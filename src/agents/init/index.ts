/** Registers lspz with an agent, or takes it out again. Every file is worked out before any is written. */

import { existsSync, mkdirSync, readdirSync, readFileSync, rmdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, isAbsolute, resolve } from "node:path";
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import { grouped } from "../../base/groups.ts";
import { ancestors, isInside } from "../../base/paths.ts";
import { type DecodedText, decodeUnicode, encodeText } from "../../base/text-file.ts";
import { reasonOf, UserError } from "../../base/user-error.ts";
import { selfCommand } from "../../daemon/address.ts";
import type { ConfigEdit } from "./config-edit.ts";
import { Unparsable } from "./jsonc-edit.ts";
import { lintersIn, linting } from "./linting.ts";
import { SETUPS, type Setup } from "./setups.ts";

export interface InitOptions {
  readonly root: string;
  readonly isGlobal: boolean;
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
export function init(setup: Setup, options: InitOptions): string {
  const { root, isGlobal, remove } = options;
  const fileOf = ({ files }: ConfigEdit): string =>
    files.find((file) => existsSync(resolve(root, file))) ?? (files[0] as string);
  const linters = isGlobal || remove ? [] : lintersIn(root);
  const all = [...setup.edits(isGlobal ? setup.home() : undefined), ...(linters.length > 0 ? [linting] : [])];
  const planned = [...grouped(all, fileOf)].map(([name, edits]) => plan(name, edits, options));
  const changed = planned.filter(({ before, after }) => before?.text !== after);
  const names = planned.map((file) => file.name).join(" and ");
  if (changed.length === 0) return `lspz is ${remove ? "not" : "already"} in ${names}; nothing to do`;
  if (options.dryRun) {
    const diffs = changed.map(({ name, before, after }) => {
      return createTwoFilesPatch(`a/${name}`, `b/${name}`, before?.text ?? "", after ?? "", undefined, undefined, {
        headerOptions: FILE_HEADERS_ONLY,
      });
    });
    return `${diffs.join("")}dry run: nothing was written`;
  }
  for (const file of changed) write(file, root);
  const lines = changed.map(({ name, before }) => {
    if (linting.files.includes(name)) return `turned linting on in ${name}, for ${linters.join(" and ")}`;
    return `${remove ? "removed lspz from" : before?.text.includes("lspz") ? "updated lspz in" : "added lspz to"} ${name}`;
  });
  const warning = `Opening ${isGlobal ? "any" : "this"} project in ${setup.title} will now run the project's own tools, such as its compiler and build scripts.`;
  return [...lines, ...(remove ? [] : [setup.next, warning])].join("\n");
}

/** For `init` with no agent named: those that are installed, or that the user or the project has a config for. */
export function describeAgents(root: string): string {
  const found = Object.entries(SETUPS).flatMap(([name, setup]) => {
    const own = setup
      .edits(undefined)
      .flatMap(({ files }) => files)
      .find((file) => existsSync(resolve(root, file)));
    const sign = Bun.which(setup.program) ?? own ?? (existsSync(setup.home()) ? setup.home() : undefined);
    return sign ? [`  lspz init ${name.padEnd(10)}${setup.title}, found by ${sign}`] : [];
  });
  const all = `lspz init ${Object.keys(SETUPS).join("|")}`;
  return found.length > 0
    ? ["To set up an agent, with --global for every project:", ...found].join("\n")
    : `found no agent; name one: ${all}`;
}

function plan(name: string, edits: readonly ConfigEdit[], { root, remove }: InitOptions): Planned {
  const path = resolve(root, name);
  const { blank } = edits[0] as ConfigEdit;
  let text = blank;
  try {
    const before = existsSync(path) ? decodeUnicode(readFileSync(path), name) : undefined;
    if (before?.text.trim()) text = before.text;
    const original = text;
    for (const edit of edits) text = edit[remove ? "remove" : "add"](text, lspzCommand(), name);
    if (text === original) return { name, path, before, after: before?.text };
    return { name, path, before, after: text.replace(/\s/g, "") === blank.trim() ? undefined : text };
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
      const own = isAbsolute(name)
        ? []
        : ancestors(dirname(path)).filter((folder) => folder !== root && isInside(root, folder));
      for (const folder of own) if (readdirSync(folder).length === 0) rmdirSync(folder);
      return;
    }
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, before ? encodeText({ ...before, text: after }) : after);
  } catch (error) {
    throw new UserError(`cannot write ${name}: ${reasonOf(error)}`);
  }
}
