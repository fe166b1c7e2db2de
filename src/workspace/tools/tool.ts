/** The one record that describes a checker or a linter, and one use of it in a project's gate. */

import { relative, sep } from "node:path";
import type { Diagnostic } from "vscode-languageserver-protocol";
import { extensionOf } from "../../base/paths.ts";
import type { Project, Site } from "../languages/language.ts";
import type { ServerRecord } from "../lsp/record.ts";
import type { Skip } from "../verdicts.ts";
import type { CheckerSpec } from "./checker.ts";
import type { Command } from "./command.ts";
import type { Fixer } from "./fixer.ts";
import type { Declaration, GateCommand, Origin } from "./gate/types.ts";

/** What a task does for a file. A checker's verdict is the one that counts a file as checked. */
export type Role = "checker" | "linter";

/** The names of config files, each with what the file must hold if other tools keep their settings in it too. */
export type Markers = Readonly<Record<string, RegExp | true>>;

export interface Tool {
  readonly name: string;
  /** A checker judges the projects that list it in `Project.checkers`. The others run beside it, under `--lint`. */
  readonly role: Role | "formatter";
  /** For a linter that compiles, as clippy does: the checker whose projects it judges, in place of a folder. */
  readonly buildsOn?: string;
  /** The command that installs it. */
  readonly install: string;
  /** The source files that it is expected to read. */
  readonly extensions: readonly string[];
  /** In place of `extensions`, for a tool that judges a folder's files by their names. `path` is from that folder. */
  matches?(path: string): boolean;
  /** Config files that declare it. Without any, a project's manifest declares the first checker that it lists. */
  readonly markers?: Markers;
  /** It reads only the config of the folder where it runs, so each of its configs calls for a run of its own. */
  readonly runsPerConfig?: boolean;
  /** The folders to run it in, whatever the gate says, each with the file that marks it. */
  foldersIn?(site: Site): Map<string, Origin | undefined>;
  /** How to recognise it in a project's scripts, and which of the flags there are harmless. */
  readonly declaration?: Declaration;
  /** The real program, which has the last word. A function is for a tool that takes more than one run of it. */
  readonly command?: Command | CheckerChoice;
  /** A compiler or a server kept running, for a quicker answer. Undefined where it may not follow the task's options. */
  readonly warm?: CheckerChoice;
  readonly fixer?: Fixer;
  /** The codes of errors that others follow from, such as a failed import, and of those that only follow. */
  readonly causes?: RegExp;
  readonly echoes?: RegExp;
  /** The codes of errors at which the code itself would stop, with or without a type checker: its syntax, say. */
  readonly failsToRun?: RegExp;
  /** A linter's language server, which only `bench` runs. */
  readonly server?: ServerRecord;
  /** The task as one would type it. By default: the tool's name, then the flags and the targets. */
  commandLine?(task: Invocation, site: Site): string;
  /** Which of `projects` a declared command judges. By default, those that its targets are in or hold. */
  projectsOf?(command: GateCommand, projects: readonly Project[], site: Site): Project[];
  /** Makes fewer tasks of those that no command declares, where one run can judge several projects. */
  joined?(tasks: readonly Invocation[], projects: readonly Project[], site: Site): readonly Invocation[];
  /** By default, whether a program of its name is found. */
  isInstalled?(project: Project, site: Site): boolean;
  /** Tells the files that the task is known beforehand not to check. */
  skips?(task: Invocation, site: Site): ((path: string) => Skip | undefined) | undefined;
  /** In a few words each: what an editor would show and this task does not look at. */
  unseen?(task: Invocation, site: Site): string[];
  /** Words of other tools' `unseen` that it does look at. */
  readonly sees?: readonly string[];
}

export type CheckerChoice = (task: Invocation, site: Site) => CheckerSpec | undefined;

/**
 * | Basis | The tool runs because |
 * | --- | --- |
 * | command | A script, a workflow or the `tools` setting runs it |
 * | config | The project has its config file, or the user has configured it |
 * | default | The project declares no checker, and this one is installed |
 */
export type Basis = "command" | "config" | "default";

/** One command line of a project's gate. */
export interface Invocation extends Pick<GateCommand, "folder" | "flags" | "passed" | "targets" | "env"> {
  readonly tool: Tool;
  readonly role: Role;
  readonly basis: Basis;
  /** Where it was read. */
  readonly origin?: Origin;
  /** The line as the project wrote it, if it did. */
  readonly declared?: GateCommand;
  /** The projects that it judges. A linter has one of its own, for its folder. */
  readonly projects: readonly Project[];
  /** It stands in for a type checker, where the project's CI does without one. */
  readonly isBeyondGate?: boolean;
}

/** An invocation, with what will answer for it. It has a `program`, a `warm` checker or both. */
export interface Task extends Invocation {
  /** The same for as long as the command line is. */
  readonly key: string;
  readonly commandLine: string;
  readonly program?: CheckerSpec;
  readonly warm?: CheckerSpec;
  readonly skip?: (path: string) => Skip | undefined;
  readonly unseen: readonly string[];
}

/** A diagnostic in a check's result. The other fields are lspz's own, and are never printed. */
export interface ToolDiagnostic extends Diagnostic {
  /** The name of the tool that gave it. */
  readonly tool?: string;
  /** It is no error, and comes from a checker that the project did not ask for. */
  readonly isUnasked?: boolean;
  /** It is an error of a kind that the project's CI does not look for. */
  readonly isBeyondGate?: boolean;
  /** The tool's own program gave it, and its warm checker did not, or is no longer asked. */
  readonly isProgramOnly?: boolean;
  /** It says only that the whole file is not formatted, so its place means nothing. */
  readonly isFormatting?: boolean;
  /** Causes are listed first, and echoes last. */
  readonly rank?: "cause" | "echo";
}

export function standardPart({
  tool: _tool,
  isUnasked: _isUnasked,
  isBeyondGate: _isBeyondGate,
  isProgramOnly: _isProgramOnly,
  isFormatting: _isFormatting,
  rank: _rank,
  ...standard
}: ToolDiagnostic): Diagnostic {
  return standard;
}

/** Whether it judges all of its kind of file in a folder, and not a language's projects. */
export function judgesFolder({ role, buildsOn, matches }: Tool): boolean {
  return matches !== undefined || (role !== "checker" && buildsOn === undefined);
}

/** Whether a file is of the kind that the tool reads, when it runs in `folder`. */
export function isOfKind(path: string, { matches, extensions }: Tool, folder: string): boolean {
  return matches ? matches(relative(folder, path).replaceAll(sep, "/")) : extensions.includes(extensionOf(path));
}

export function programOf({ name }: Tool): string {
  return name.replace(/ .*/, "");
}

export function markersNamed(...names: string[]): Markers {
  return Object.fromEntries(names.map((name) => [name, true]));
}
