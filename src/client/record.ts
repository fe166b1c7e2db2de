/** What lspz knows of a language server, and what it offers the code that drives one. */
import type { Diagnostic, ServerCapabilities } from "vscode-languageserver-protocol";

export type Settings = Readonly<Record<string, unknown>>;

/** `[servers.<name>]` in the user's config. */
export interface UserServer {
  readonly command?: readonly string[];
  readonly extensions?: readonly string[];
  readonly settings?: Settings;
}
export type UserServers = Readonly<Record<string, UserServer>>;

/** Which files make up a project. Servers that can stand in for each other share one. */
export interface Language {
  readonly name: string;
  /** The LSP language id of each extension. */
  readonly extensions: Readonly<Record<string, string>>;
  /** Files that make a folder a project's root. */
  readonly markers: readonly string[];
  /** Whether one server at this root also serves the projects below it. */
  readonly servesNested?: (root: string) => boolean;
  /** The names of files whose change calls for a fresh server. */
  readonly configs?: RegExp;
  /** Extensions of files that are read but not checked. */
  readonly inputs?: readonly string[];
  /** Extensions that often lie about in other languages' projects, so are checked only in a project of their own. */
  readonly incidental?: readonly string[];
  /** Nothing can be checked without a marker. */
  readonly needsProject?: boolean;
}

export interface ServerRecord {
  readonly name: string;
  readonly language: Language;
  /** The program, which is looked for by name, and its arguments. */
  readonly command: readonly string[];
  /** How to get it. */
  readonly install: string;
  /** Whether a program of the right name is really this server, and right for the project. */
  readonly accepts?: (program: string, root: string) => boolean;
  readonly setup?: (root: string, cache: Cache) => Setup;
  /** What prints its version, if `initialize` does not give one that reads well. */
  readonly versionCommand?: (program: string) => string[];
  /** Files that it may write in the project's root, which `bench` puts back. */
  readonly writes?: readonly string[];
  drive(server: Server): Driver;
}

export interface Cache {
  /** A folder outside the project for a server's build output. */
  readonly folder: string;
  /** Nothing at all may be built inside the project. */
  readonly isolated?: boolean;
}

export interface Setup {
  /** Answers to `workspace/configuration`, by section. */
  readonly settings?: Settings;
  readonly initializationOptions?: Settings;
  readonly env?: Readonly<Record<string, string>>;
}

export interface Change {
  readonly path: string;
  readonly kind: "created" | "changed" | "deleted";
}

/** Receives results as they settle, so that a timeout keeps what is known. */
export interface Tally {
  /** Whether hints are wanted, where they cost a request of their own. */
  readonly wantsHints: boolean;
  /** How long a server that gives no sign of work may stay silent. */
  readonly patienceMs: number;
  settle(path: string, diagnostics: readonly Diagnostic[]): void;
  /** The project's own config leaves this file out. */
  exclude(path: string): void;
}

/** How one server is brought up to date, and how it shows that it has settled. Any call may be cut short and repeated. */
export interface Driver {
  /** Its answers can change with no change that lspz sees, so they are never reused. */
  readonly volatile?: boolean;
  /** Tells it what changed on disk. False asks for a fresh server instead. */
  update(changes: readonly Change[]): boolean | Promise<boolean>;
  /** Resolves once it knows the whole project, whose files are given, so that no answer is partial. */
  ready(files: readonly string[]): Promise<void>;
  /** Called after `ready`. A file that is neither settled nor excluded makes the check incomplete. */
  collect(files: readonly string[], tally: Tally): Promise<void>;
}

export interface Pushed {
  readonly diagnostics: readonly Diagnostic[];
  readonly version?: number;
  /** It came after the latest text that was sent for the document, and is not about an older one. */
  readonly fresh: boolean;
}

/** A running server. Every wait rejects if it exits or the time runs out. */
export interface Server {
  readonly root: string;
  readonly env: Readonly<Record<string, string | undefined>>;
  readonly capabilities: ServerCapabilities;
  /** The latest list that it pushed for each file. */
  readonly pushes: ReadonlyMap<string, Pushed>;
  /** Work in progress, by token. */
  readonly progress: ReadonlyMap<string, { readonly title: string; readonly message?: string }>;
  uri(path: string): string;
  request<Result>(method: string, params?: unknown): Promise<Result>;
  notify(method: string, params?: unknown): void;
  listen(listener: (method: string, params: Record<string, unknown>) => void): void;
  /** Sends the file's text as it is on disk, by `didOpen` or, if it is open, by `didChange`. */
  send(path: string): void;
  isOpen(path: string): boolean;
  close(path: string): void;
  /** Sends each changed source file's text, closes the deleted ones, and reports all as file events. */
  sendChanges(changes: readonly Change[]): void;
  announce(changes: readonly Change[]): void;
  pull(path: string): Promise<Diagnostic[]>;
  /** True once `condition` holds; false if the server first does nothing for `idleMs`. */
  until(condition: () => boolean, idleMs?: number): Promise<boolean>;
  /** Runs another program with the server's environment, and gives its output. */
  run(command: readonly string[]): Promise<string>;
  /** Paths outside the scanned sources whose change calls for a fresh server. */
  dependOn(paths: readonly string[]): void;
}
