/** What a project's gate is, and how a tool says what its command lines look like. */
import type { Disk } from "../../../base/disk.ts";

export type Variables = Record<string, string>;

export interface Origin {
  /** Absolute. */
  readonly file: string;
  /** From 1. */
  readonly line: number;
}

export interface GateCommand {
  readonly tool: string;
  /** Which of its declaration's `commands` this was, such as `go test` or `biome ci`. */
  readonly command: string;
  /** The line as written. */
  readonly declared: string;
  /** Absolute; where it runs. */
  readonly folder: string;
  /** Only harmless ones, in order, each one word: `--flag` or `--flag=value`, under the flag's long name. */
  readonly flags: string[];
  /** Harmless flags after `--`, each one word, such as `-Dwarnings`. */
  readonly passed: string[];
  /** Relative to the folder. Globs that the shell would expand are expanded; the others are the tool's to read. */
  readonly targets: string[];
  /** Only harmless variables. */
  readonly env: Variables;
  readonly dropped: string[];
  /** Its config, or all of its targets, had to be dropped, so that it is not known which files it checks. */
  readonly hasUnknownFiles: boolean;
  /** pre-commit runs it in an environment of its own, where the project's dependencies are not installed. */
  readonly isIsolated: boolean;
  /** What pre-commit or tox installs for it, as written. */
  readonly requirements: readonly string[];
  readonly origin: Origin;
  /** It is from `tools` under `[check]`. */
  readonly isSetting: boolean;
}

export type Role = "checker" | "linter" | "formatter";

/** A check in the gate for which there is no declaration. */
export interface UnknownCheck {
  readonly name: string;
  readonly role: Role;
  readonly line: string;
  readonly folder: string;
  readonly origin: Origin;
}

export interface PassedOver {
  readonly origin: Origin;
  readonly reason: string;
}

export interface Gate {
  readonly commands: GateCommand[];
  readonly unknown: UnknownCheck[];
  readonly passedOver: PassedOver[];
  /** The folders for which `tools` is set, if only to an empty list. */
  readonly settingFolders: string[];
  /** CI runs commands on a push or a pull request, and lspz is not among them. */
  readonly hasOwnCi: boolean;
}

export interface Setting {
  readonly lines: readonly string[];
  readonly folder: string;
  readonly origin: Origin;
}

export interface GateInput {
  readonly workspace: string;
  readonly disk: Disk;
  /** The workspace's files of these base names, outermost first. */
  named(names: readonly string[]): string[];
  /** The absolute paths of all its files that git does not ignore. */
  readonly files: readonly string[];
  readonly declarations: readonly Declaration[];
  /** `tools` from outside the repository. It takes the place of an `lspz.toml` in the same folder. */
  readonly setting?: Setting;
}

/** A pre-commit hook, with the keys of pre-commit's own files. */
export interface Hook {
  readonly entry?: string;
  readonly args?: readonly string[];
  readonly files?: string;
  readonly exclude?: string;
  readonly types?: readonly string[];
  readonly types_or?: readonly string[];
  readonly exclude_types?: readonly string[];
  readonly pass_filenames?: boolean;
}

/**
 * How to recognise a tool in a project's files, and what may be taken from its command line.
 *
 * A list of flags is words with spaces between them, each like `--project|-p=path`: the long name, its aliases, and
 * what follows it. That is nothing, `=value`, `=path` (which must stay in the repository), or `=optional` (`true`,
 * `false` or a number, which may be left out). A name that ends in `*` stands for all switches that begin so.
 */
export interface Declaration {
  readonly tool: string;
  /** The words that begin its command line. */
  readonly commands: readonly string[];
  /** Its `commands` check different things, so that one does not stand for another. */
  readonly commandsDiffer?: boolean;
  /** The harmless flags. None may write, fetch or name a program. */
  readonly flags: string;
  /** The harmless flags after `--`. */
  readonly passed?: string;
  /** Other flags that take a value, so that the value is not taken for a target. */
  readonly dropped?: string;
  /** Flags that make the line no check at all, besides `--help` and `--version`. */
  readonly noCheck?: string;
  /** Flags that make it rewrite files. */
  readonly fixes?: string;
  /** For a formatter: a line that does not match this only rewrites files, and so is no check unless it is a hook. */
  readonly checksWith?: RegExp;
  /** What a target must look like; false if its operands are never targets. */
  readonly targets?: RegExp | false;
  /** The harmless variables, each with what may be kept of its value, or `path` for a list of paths. */
  readonly env?: Readonly<Record<string, RegExp | "path">>;
  /** By id, as the tool's own repository or its mirror defines them. */
  readonly hooks?: Readonly<Record<string, Hook>>;
  /** The line that each GitHub action runs, given its inputs. */
  readonly actions?: Readonly<Record<string, (inputs: Partial<Variables>) => string>>;
  /** Why a line cannot be imitated here, if it cannot. */
  refusal?(words: readonly string[], env: Partial<Variables>): string | undefined;
  /** A command that checks all that this one does. Where the gate has both, this one is left out. */
  wider?(command: GateCommand): GateCommand;
  /** The commands that a line amounts to, where that is not just what it says. */
  implied?(command: GateCommand): GateCommand[];
}
