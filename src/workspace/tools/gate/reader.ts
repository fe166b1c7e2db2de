/** One reading of a gate: what has been found so far, and the limits that keep bad input from taking long. */
import { basename, dirname, join } from "node:path";
import type { Disk } from "../../../base/disk.ts";
import { isSharedFolder } from "../../../base/folders.ts";
import { remembered } from "../../../base/groups.ts";
import { ancestors, isInside } from "../../../base/paths.ts";
import { stampOf } from "../../../base/stamps.ts";
import { reasonOf } from "../../../base/user-error.ts";
import type { GateCommand, GateInput, Origin, PassedOver, UnknownCheck, Variables } from "./types.ts";

const MAX_TEXT_LENGTH = 1_000_000;
/** A file this large is not even loaded, at the price that `Disk` will not notice it shrink. */
const MAX_LOADED_BYTES = 20_000_000;
const MAX_DEPTH = 40;
/** The work that one source may take, which grows with the workspace because a line can run in every package. */
const BASE_STEPS = 40_000;
const STEPS_A_FILE = 2;
/** How many sources may use all of that before no more are read. */
const RUNAWAY_SOURCES = 5;

/** A `task` is a script, a recipe or a tox environment that the project offers, whether or not CI runs it. */
type Source = "setting" | "ci" | "hook" | "task";

/** Where, and on whose behalf, a command would run. */
export interface Scope {
  readonly reader: Reader;
  readonly source: Source;
  readonly folder: string;
  readonly env: Variables;
  /** What earlier steps of a CI job have set for the later ones. Steps add to it. */
  readonly jobEnv?: Variables;
  readonly origin: Origin;
  readonly declared: string;
  /** Why what runs here is no part of the gate. */
  readonly excuse?: string;
  readonly isIsolated?: boolean;
  readonly requirements?: readonly string[];
  /** pre-commit runs it, and fails if it changes a file. */
  readonly isHook?: boolean;
  /** The tasks and scripts that led here. */
  readonly callers: readonly string[];
}

/** Reads what a program would run, given the words after its name. */
export type Follower = (args: readonly string[], scope: Scope) => void;

export interface Found {
  readonly check: GateCommand | UnknownCheck;
  readonly source: Source;
  readonly isFixing: boolean;
  readonly excuse: string | undefined;
}

export const MAY_FAIL = "it is allowed to fail";

type ParsedFiles = Map<string, { text: string; value: unknown }>;

/** Parsing is the slow part, and a gate is read again whenever a file comes or goes. */
const PARSED = new WeakMap<Disk, ParsedFiles>();

export class Reader {
  readonly input: GateInput;
  readonly disk: Disk;
  /** The folders from the workspace up to its repository's top. */
  readonly around: readonly string[];
  readonly top: string;
  /** Reads a command whose words are already expanded. */
  readonly follow: Follower;
  readonly found: Found[] = [];
  readonly passedOver = new Map<string, PassedOver>();
  /** Whether a command of a CI job has been read, and whether any file that was read may run lspz. */
  hasCi = false;
  mentionsLspz = false;
  #entered = new Set<string>();
  readonly #cache = new Map<string, unknown>();
  readonly #parsed: ParsedFiles;
  #steps = 0;
  #lastStep = 0;

  constructor(input: GateInput, follow: Follower) {
    const { workspace, disk } = input;
    const all = ancestors(workspace);
    const top = all.findIndex((folder) => disk.kind(join(folder, ".git")) !== undefined);
    const shared = all.findIndex((folder) => top < 0 && folder !== workspace && isSharedFolder(folder));
    this.around = all.slice(0, top >= 0 ? top + 1 : shared >= 0 ? shared : undefined);
    this.top = this.around.at(-1) ?? workspace;
    this.input = input;
    this.disk = disk;
    this.follow = follow;
    this.#parsed = PARSED.get(disk) ?? new Map();
    PARSED.set(disk, this.#parsed);
  }

  /** The files of these names above the workspace and in it, outermost first. */
  filesNamed(names: readonly string[]): string[] {
    const above = this.around.toReversed().flatMap((folder) => this.filesIn(folder, names));
    return [...new Set([...above, ...this.input.named(names)])];
  }

  /** Includes what has such a name but cannot be read, so that it can be reported. */
  filesIn(folder: string, names: readonly string[]): string[] {
    const entries = this.disk.entries(folder) ?? [];
    return names
      .filter((wanted) => entries.some(({ name, kind }) => name === wanted && kind !== "folder"))
      .map((name) => join(folder, name));
  }

  /** The first file with one of these names in the folder, or above it in the repository. */
  nearest(folder: string, names: readonly string[]): string | undefined {
    if (!isInside(this.top, folder)) return undefined;
    const here = names.map((name) => join(folder, name)).find((path) => this.disk.isFile(path));
    return here ?? (folder === this.top ? undefined : this.nearest(dirname(folder), names));
  }

  /** Whether a path stays in the repository, also when its links are followed. */
  holds(path: string): boolean {
    if (path === this.top || !isInside(this.top, path)) return path === this.top;
    // A hook may have thousands of files, and `Disk` resolves again at each check every path that it was asked about.
    const folder = dirname(path);
    const links = this.cached(
      `links ${folder}`,
      () =>
        new Set(
          this.disk
            .entries(folder)
            ?.filter(({ isLink }) => isLink)
            .map(({ name }) => name),
        ),
    );
    return isInside(this.disk.target(this.top), this.disk.target(links.has(basename(path)) ? path : folder));
  }

  /** Parses a file once. One that cannot be read, or on which `parse` throws, is passed over. */
  parsed<Value>(file: string, format: string, parse: (text: string) => Value): Value | undefined {
    return this.cached(`${format} ${file}`, () => {
      try {
        const [key, text] = [`${format} ${file}`, this.#text(file)];
        if (this.#parsed.get(key)?.text !== text) this.#parsed.set(key, { text, value: parse(text) });
        return this.#parsed.get(key)?.value as Value;
      } catch (error) {
        const line = error instanceof Unparsable ? error.line : 1;
        this.passOver({ file, line }, reasonOf(error));
        return undefined;
      }
    });
  }

  #text(file: string): string {
    if (!this.disk.isFile(file)) throw new Error("it is not a regular file");
    const isLoadable = (stampOf(file)?.stats.size ?? 0) <= MAX_LOADED_BYTES;
    const text = isLoadable ? this.disk.text(file) : "";
    if (text === undefined) throw new Error("it cannot be read");
    if (!isLoadable || text.length > MAX_TEXT_LENGTH) throw new Error("it is larger than 1 MB");
    this.mentionsLspz ||= /\blspz(?:@|\b.{0,200} check\b)|\bid: *["']?lspz/i.test(text);
    return text.replace(/\r\n?/g, "\n");
  }

  cached<Value>(key: string, make: () => Value): Value {
    return remembered(this.#cache, key, make) as Value;
  }

  passOver(origin: Origin, reason: string): void {
    this.passedOver.set(`${origin.file}:${origin.line} ${reason}`, { origin, reason });
  }

  /** Reads one file that declares commands. What goes wrong in it does not stop the others. */
  readSource(file: string, source: Source, read: (scope: Scope) => void): void {
    const origin = { file, line: 1 };
    const allowed = BASE_STEPS + STEPS_A_FILE * this.input.files.length;
    this.#lastStep = Math.min(this.#steps + allowed, allowed * RUNAWAY_SOURCES);
    try {
      read({ reader: this, source, folder: dirname(file), env: {}, origin, declared: "", callers: [] });
    } catch (error) {
      this.passOver(origin, reasonOf(error));
    }
  }

  /** What `read` finds, which is kept apart from all that is read before it or after it. */
  trial(read: () => void): Found[] {
    const [before, entered] = [this.found.length, this.#entered];
    this.#entered = new Set();
    try {
      read();
      return this.found.slice(before);
    } finally {
      this.found.length = before;
      this.#entered = entered;
    }
  }

  /** Counts work, and gives up on the source when it has taken more than any real one does. */
  spend(steps = 1): void {
    this.#steps += steps;
    if (this.#steps <= this.#lastStep) return;
    this.#steps = this.#lastStep;
    throw new Error("it expands to too many commands, so the rest of it was not read");
  }

  /** Counts the work of making a text, which variables that refer to each other can double at every step. */
  spendOn(text: string): string {
    this.spend(text.length >> 8);
    return text;
  }

  /** Reads a task or a script, unless it was read before in just the same way, or is what led here. */
  enter(name: string, args: readonly string[], scope: Scope, read: (scope: Scope) => void): void {
    const call = JSON.stringify([name, args, scope.folder]);
    const key = this.spendOn(JSON.stringify([call, scope.source, scope.excuse, scope.env, scope.jobEnv]));
    this.spend();
    if (scope.callers.includes(call) || scope.callers.length > MAX_DEPTH) {
      this.passOver(scope.origin, "it calls itself");
    } else if (!this.#entered.has(key)) {
      this.#entered.add(key);
      read({ ...scope, callers: [...scope.callers, call] });
    }
  }
}

export class Unparsable extends Error {
  readonly line: number;

  constructor(format: string, line: number, reason: string) {
    super(`it is not valid ${format} (${reason})`);
    this.line = line;
  }
}
