/** The little that lspz needs of a TypeScript compiler, so that versions 5 and 6 and the native 7 look alike. */
import { resolve } from "node:path";
import type { Diagnostic, Range } from "vscode-languageserver-protocol";
import type { Disk } from "../../../../base/disk.ts";
import { uriOf } from "../../../../base/paths.ts";
import { LineMap } from "../../../../base/positions.ts";
import type { SealedEdit } from "./sealed-edit.ts";

export interface Config {
  /** Absent for files that no config governs. */
  readonly path?: string;
  /** The command line's options, which override its own. */
  readonly flags?: readonly string[];
  readonly folder: string;
  readonly rootFiles: readonly string[];
  /** The paths of the configs that it refers to. */
  readonly references: readonly string[];
  readonly options: Readonly<Record<string, unknown>>;
}

/** A compiler reads the disk only through the `Disk` that it was made with. */
export interface Compiler {
  /** How many files it should be given at once, of so many. */
  batchSize(files: number): number;
  /** Only the compilers before version 7 take `flags`. */
  readConfig(path: string, flags?: readonly string[]): Config;
  looseConfig(folder: string, rootFiles: readonly string[]): Config;
  /** `previous` is given if every import that it resolved would still resolve the same way. */
  load(config: Config, previous?: { readonly program: Program; readonly edited: readonly string[] }): Program;
  sealedEditOf?(file: string, before: string, after: string): SealedEdit | undefined;
}

/** One config's files as they were at one moment. It goes on answering for that moment after the disk has changed. */
export interface Program {
  /** Without the standard library. */
  readonly files: readonly string[];
  /** What `tsc` reports about the config itself. */
  configReports(): Report[];
  /** What `tsc` reports in these files. */
  reports(files: readonly string[]): Report[];
  suggestions(file: string): Report[];
  /** All that other files can see of this one. Undefined if that cannot be told for certain. */
  declarationsOf(file: string): string | undefined;
  importsOf(file: string): readonly Import[];
  /** The files that it adds declarations to without their importing it. */
  augmentedBy(file: string): readonly string[] | "all";
  /** The same for two programs that judge alike every file that both hold. Undefined if that cannot be told cheaply. */
  outlook?(): string | undefined;
  /** Lets go of what checking has built up, and gets ready for the next edit. */
  rest(): void;
  dispose(): void;
}

export interface Import {
  /** As it is written. */
  readonly name: string;
  /** The files that declare the module. None if it is not found. */
  readonly files: readonly string[];
}

/** Stands for a file's triple-slash references. What they bring in is global, and only whether it is found matters. */
export const REFERENCES: Import = { name: ".", files: [] };

/** A diagnostic as either compiler gives it, with offsets in UTF-16 units. */
export interface Report {
  readonly file?: string;
  readonly start: number;
  readonly end: number;
  readonly code: number;
  /** TypeScript's numbering: warning, error, suggestion, message. */
  readonly category: number;
  readonly message: string;
  readonly isUnnecessary?: boolean;
  readonly isDeprecated?: boolean;
  readonly related: readonly Report[];
}

/** What an editor assumes for a file with no config. */
export const LOOSE_OPTIONS = {
  module: "esnext",
  moduleResolution: "bundler",
  target: "es2022",
  jsx: "preserve",
  allowJs: true,
  allowImportingTsExtensions: true,
  resolveJsonModule: true,
  strict: false,
  strictNullChecks: true,
  strictFunctionTypes: true,
  skipLibCheck: true,
  noEmit: true,
};

const SEVERITIES = [2, 1, 4, 3] as const;

export function toDiagnostic(report: Report, lines: (path: string) => LineMap): Diagnostic {
  const rangeOf = ({ file, start, end }: Report): Range => {
    const map = file === undefined ? new LineMap("") : lines(file);
    return { start: map.positionAt(start), end: map.positionAt(end) };
  };
  const tags = ([1, 2] as const).filter((tag) => (tag === 1 ? report.isUnnecessary : report.isDeprecated));
  const relatedInformation = report.related.flatMap((note) =>
    note.file === undefined
      ? []
      : [{ location: { uri: uriOf(note.file), range: rangeOf(note) }, message: note.message }],
  );
  return {
    range: rangeOf(report),
    message: report.message,
    severity: SEVERITIES[report.category] ?? 1,
    code: report.code,
    source: "typescript",
    ...(tags.length > 0 && { tags }),
    ...(relatedInformation.length > 0 && { relatedInformation }),
  };
}

/** A folder's entries, as both compilers ask for them. */
export function entriesOf(disk: Disk, folder: string): { files: string[]; directories: string[] } {
  const entries = disk.entries(resolve(folder)) ?? [];
  const namesOf = (kind: string): string[] => entries.filter((entry) => entry.kind === kind).map((entry) => entry.name);
  return { files: namesOf("file"), directories: namesOf("folder") };
}

export function emitsDeclarations({ options }: Config): boolean {
  return Boolean(options.declaration || options.composite);
}
