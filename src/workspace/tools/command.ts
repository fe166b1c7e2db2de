/** How to run a tool's own program and read its answer. `command-checker.ts` does the rest, alike for every tool. */

import type { Diagnostic } from "vscode-languageserver-protocol";
import type { Environment, Finished } from "../../io/commands.ts";
import type { Skip } from "../verdicts.ts";
import type { Trace } from "./store/programs.ts";
import type { Task } from "./tool.ts";

export type ColumnUnit = "bytes" | "code points" | "utf-16";

export interface Command {
  /** The program's name, if it is not the first word of the tool's. A function gives a whole command, such as Node and a script. */
  readonly program?: string | ((run: Run) => readonly string[]);
  /** Its arguments. They must keep it from writing in the project, and from using the network. */
  args(run: Run): readonly string[];
  /**
   * Called before it is really run, and not when an answer is reused. It may write in `run.scratch`. `edited` is given
   * where nothing has changed since its last run but the text of sources. It has those, and the ones that had findings.
   */
  prepare?(run: Run, edited?: readonly string[]): void;
  /** Variables to add for it. */
  env?(run: Run): Environment;
  /** What its columns count. */
  readonly columns: ColumnUnit;
  /** Throws unless the output is a whole answer. */
  read(finished: Finished, run: Run): Reading | Promise<Reading>;
  /** It is slow, so its answer is reused until a file of the workspace, or one in its `covers` or `reads`, changes. */
  readonly isReused?: boolean;
  /**
   * It judges a file alike whether that is named or found, and whatever the others hold. A check of a few files then
   * names them, in place of the task's targets, once a run has shown that those reach them.
   */
  readonly judgesFilesAlone?: boolean;
  /**
   * Its readings may have `traces`, and are then stored. This gives whatever else they rest on, such as the version
   * behind a launcher. The program's words, its arguments and the variables are known already.
   */
  storedBy?(run: Run): unknown;
  /**
   * For a program that is slow to load: a command that loads it, reads its arguments as a line of JSON, and then does
   * just what the program would. One is started after each run, for the next.
   */
  standby?(program: string): readonly string[] | undefined;
  /** What makes it print its version, if not `--version`. */
  readonly versionArgs?: readonly string[];
}

export interface Run {
  readonly task: Task;
  readonly workspace: string;
  /** Where the program runs. */
  readonly folder: string;
  /** The task's source files that were asked about. */
  readonly files: readonly string[];
  /** A folder outside the project, for the task's caches and output. */
  readonly scratch: string;
  /** The caller's variables, with the task's own. */
  readonly env: Environment;
  /** Runs the same program with other arguments, such as those that list its files; or the one that is named. */
  ask(args: readonly string[], program?: string, env?: Environment): Promise<Finished>;
}

export interface Reading {
  readonly findings: readonly Finding[];
  /** The files that it read to the end, absolute or from its folder. No other file is ever called clean. */
  readonly covers: Iterable<string>;
  /** Why it did not read a file. By default its config or its targets leave the file out. */
  whyUnread?(path: string): Skip | undefined;
  /** A file with an error that kept it from going on. Whatever it does not cover is then waiting for that. */
  readonly stoppedAt?: string;
  /** Other files and folders that the answer rests on, such as configs and packages outside the workspace. */
  readonly reads?: Iterable<string>;
  /** One for each run. They are given only if nothing else on disk can have had a say. */
  readonly traces?: readonly Trace[];
  /** Whether it failed, where its exit status does not say. */
  readonly hasFailed?: boolean;
}

export type Finding = PrintedFinding | { readonly path: string; readonly diagnostic: Diagnostic };

/** As tools print one: lines and columns are from 1, and the path may be from the program's folder. */
export interface PrintedFinding {
  readonly path: string;
  readonly line?: number;
  readonly column?: number;
  readonly endLine?: number;
  readonly endColumn?: number;
  /** What its columns count, if not what the command's do. */
  readonly columns?: ColumnUnit;
  /** In a notebook, the cell that the line is in, from 1. */
  readonly cell?: number | null;
  /** The tool's own word, such as "warning". One that lspz does not know is an error. */
  readonly severity?: string;
  readonly code?: string | number | null;
  readonly message: string;
}

/** For `read` to throw where the program's own words would be lost in its log. The message is those words. */
export class Refusal extends Error {}
