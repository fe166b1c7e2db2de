/** What lspz knows of a language server, and what it offers the code that drives one. */
import type { CodeAction, Diagnostic, ServerCapabilities } from "vscode-languageserver-protocol";
import type { FileEvent } from "../../base/stamps.ts";
import type { Environment, Finished } from "../../io/commands.ts";
import type { ProgramSite } from "../../io/programs.ts";
import type { Verdicts } from "../verdicts.ts";

export type Settings = Readonly<Record<string, unknown>>;

export interface ServerRecord {
  readonly name: string;
  /** The LSP language id of each extension that it reads. */
  readonly extensions: Readonly<Record<string, string>>;
  /** The program, which is looked for by name, and its arguments. */
  readonly command: readonly string[];
  /** It serves only projects that are set up for it, so configuring another server of its language does not rule it out. */
  readonly isOptional?: boolean;
  /** How to get it. */
  readonly install: string;
  /** Where its installer puts it, if PATH often lacks that folder. */
  readonly installFolder?: () => string;
  /** Whether a program of the right name is really this server, and right for the project. */
  readonly accepts?: (program: string, place: ProgramSite) => boolean;
  /** The names of files whose change calls for a fresh server. */
  readonly configs?: RegExp;
  /** The variables that it takes from whoever asks for a check. Other values call for a fresh server. */
  readonly variables?: RegExp;
  /** Whether the text of a file that is neither a source nor a config can change its answers. */
  readonly reads?: (path: string) => boolean;
  /** Called for each of its folders. Only `settings` may differ between them. */
  readonly setup?: (place: ProgramSite, use: ServerUse) => Setup;
  /** The text to send in place of a file's own. It must be of the same length, with the same lines. */
  readonly disguise?: (text: string) => string;
  readonly labels?: Labels;
  /** Its rename passes over files that the config leaves out, and its references do not, so those are renamed instead. */
  readonly renamesByReferences?: boolean;
  /**
   * From a name that it cannot resolve, it leads to the function in whose call the name stands. This tells whether a
   * definition with another name can be right all the same, given the word's file and the text before it on its line.
   */
  readonly mayBeAlias?: (word: string, before: string, text: string) => boolean;
  /** It may serve a file that the config leaves out apart from the rest, and then reads what that imports from the disk. */
  readonly isolatesLeftOut?: boolean;
  /** If it hears that the client can announce a moved file, its rename of a module is only the move, with no edits. */
  readonly defersRenameEdits?: boolean;
  readonly fixes?: FixKinds;
  /** What prints its version, if `initialize` does not give one that reads well. */
  readonly versionCommand?: (program: string) => string[];
  /** Files that it may write in the project's root, which `bench` puts back. */
  readonly writes?: readonly string[];
  drive(server: Server): Driver;
  /** The variables that keep it from working out diagnostics unasked, given those that it would have. */
  withoutPushes?(env: Environment): Environment;
}

/** How to read what a server calls the symbols in an outline. */
export interface Labels {
  /** A label as plain names with dots between them. */
  readonly simplify?: (label: string) => string;
  /** What only groups declarations under a name that is declared elsewhere. */
  readonly block?: RegExp;
  /** What the server has made a name up for. */
  readonly nameless?: RegExp;
  /** Functions of one name are symbols of their own, which only their details tell apart. */
  readonly hasDistinctOverloads?: boolean;
}

/** Which of a server's fixes need no judgement. Each is the codes of the diagnostics, and the titles of the fixes. */
export interface FixKinds {
  readonly missingImport?: readonly [codes: RegExp, titles: RegExp];
  readonly unusedImport?: readonly [codes: RegExp, titles: RegExp];
  /** The titles of fixes that only silence a diagnostic. */
  readonly suppression?: RegExp;
}

export interface ServerUse {
  /** A folder outside the project for a server's build output. */
  readonly cacheFolder: string;
  /** `bench` wants the server as an editor would run it, and nothing built inside the project. */
  readonly isBench?: boolean;
}

export interface Setup {
  /** Answers to `workspace/configuration`, by section. */
  readonly settings?: Settings;
  readonly initializationOptions?: Settings;
  readonly env?: Environment;
  /** To follow its command. */
  readonly args?: readonly string[];
}

/** For each of a server's folders, the other folders whose files it uses. */
export type Reaches = ReadonlyMap<string, readonly string[]>;

export interface Collecting extends Verdicts {
  /** Whether hints are wanted, where they cost a request of their own. */
  readonly wantsHints: boolean;
  /** How long a server that gives no sign of work may stay silent. */
  readonly patienceMs: number;
}

/** How one server is brought up to date, and how it shows that it has settled. Any call may be cut short and repeated. */
export interface Driver {
  /** Tells it what changed on disk. False asks for a fresh server instead. */
  update(changes: readonly FileEvent[]): boolean | Promise<boolean>;
  /** Resolves once it knows the whole project, whose files are given, so that no answer is partial. */
  ready(files: readonly string[], reaches?: Reaches): Promise<void>;
  /** Called after `ready`. A file that gets no verdict makes the check incomplete. */
  collect(files: readonly string[], collecting: Collecting): Promise<void>;
  /** The server has been shown other files or texts for a while, so what it last pushed may be about those. */
  disturbed?(): void;
  /** These open files have been sent other texts. Resolves once its answers about any file go by them. */
  reread?(paths: readonly string[]): Promise<void>;
  /** Called after `ready`: why its answers may be partial, and the remedy. It goes after the server's name. */
  whyNotReady?(): string | undefined;
  /** The fixes for a diagnostic in an open file, where `ask`, which sends `textDocument/codeAction`, is not enough. */
  fixesFor?(
    path: string,
    diagnostic: Diagnostic,
    ask: (about?: Diagnostic) => Promise<CodeAction[]>,
  ): Promise<CodeAction[]>;
}

/** A server's own words, fit to be quoted in one line. */
export function brief(message: string): string {
  return message.replace(/\s+/g, " ").trim().slice(0, 300);
}

export interface Pushed {
  readonly diagnostics: readonly Diagnostic[];
  readonly version?: number;
  /** It came after the latest text that was sent for the document, and is not about an older one. */
  readonly fresh: boolean;
}

/** A running server. Every wait rejects if it exits or the wait is interrupted. */
export interface Server extends ProgramSite {
  readonly command: readonly string[];
  /** The roots of the projects that it serves. */
  readonly folders: readonly string[];
  readonly setup: Setup;
  readonly capabilities: ServerCapabilities;
  /** The latest list that it pushed for each file. */
  readonly pushes: ReadonlyMap<string, Pushed>;
  /** Work in progress, by token. */
  readonly progress: ReadonlyMap<string, { readonly title: string; readonly message?: string }>;
  uri(path: string): string;
  request<Result>(method: string, params?: unknown): Promise<Result>;
  notify(method: string, params?: unknown): void;
  listen(listener: (method: string, params: Record<string, unknown>) => void): void;
  /** Sends the file's text by default as it is on disk, by `didOpen` or, if it is open, by `didChange`. */
  send(path: string, text?: string): void;
  isSource(path: string): boolean;
  isOpen(path: string): boolean;
  /** The text that it last got, if the file is open. */
  textOf(path: string): string | undefined;
  close(path: string): void;
  /** Sends each changed source file's text, closes the deleted ones, and reports all as file events. */
  sendChanges(changes: readonly FileEvent[]): void;
  announce(changes: readonly FileEvent[]): void;
  /** Whether it has asked to be told of changes to this path. */
  watches(path: string): boolean;
  /** `uri` is for a document that is not a file of its own, such as a notebook's cell. */
  pull(path: string, uri?: string): Promise<Diagnostic[]>;
  /** True once `condition` holds; false if the server first does nothing for `idleMs`. */
  until(condition: () => boolean, idleMs?: number): Promise<boolean>;
  /** The processor time that it and its helpers have used, in about hundredths of a second. */
  ticks(): number;
  /** Runs another program with the server's environment. */
  run(command: readonly string[], cwd?: string, env?: Environment): Promise<Finished>;
  /** Files and folders that it has read, or may, whose change calls for a fresh server unless `update` is told of it. */
  dependOn(paths: Iterable<string>): void;
}
