/** TypeScript 5 and 6, through the compiler API of the project's own package. */

import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type * as TS from "typescript";
import type { Disk } from "../../../../base/disk.ts";
import { remembered } from "../../../../base/groups.ts";
import {
  type Compiler,
  type Config,
  emitsDeclarations,
  entriesOf,
  type Import,
  LOOSE_OPTIONS,
  type Program,
  REFERENCES,
  type Report,
} from "./compiler.ts";
import { type SealedEdit, sealedEditOf } from "./sealed-edit.ts";

/** What the package exports or sets without declaring it. Each has been there since before version 5. */
interface Undeclared {
  matchFiles(
    path: string,
    extensions: readonly string[] | undefined,
    excludes: readonly string[] | undefined,
    includes: readonly string[] | undefined,
    isCaseSensitive: boolean,
    currentFolder: string,
    depth: number | undefined,
    entriesOf: (folder: string) => { files: string[]; directories: string[] },
    realpath: (path: string) => string,
  ): string[];
  computeSuggestionDiagnostics(file: TS.SourceFile, program: TS.Program, token: TS.CancellationToken): TS.Diagnostic[];
}
export type TypeScript = typeof TS & Undeclared;

type SourceFile = TS.SourceFile & {
  readonly imports?: readonly TS.StringLiteralLike[];
  readonly moduleAugmentations?: readonly (TS.StringLiteral | TS.Identifier)[];
  readonly commonJsModuleIndicator?: unknown;
};
type ForcedEmit = (...args: [...Required<Parameters<TS.Program["emit"]>>, forceDeclarations: true]) => TS.EmitResult;

interface ParsedConfig extends Config {
  readonly parsed: TS.ParsedCommandLine;
}

/** Makes the programs of one config. It may remember where imports led, so it serves only while no file comes or goes. */
interface ProgramMaker {
  create(options: TS.CreateProgramOptions): TS.Program;
  /** Where a suggestion about generated code stands in the file that it was made from, if anywhere. */
  inSource?(found: TS.Diagnostic, program: TS.Program): TS.Diagnostic | undefined;
}

/** What lets the compiler read another kind of file. */
export interface Dialect {
  readonly extensions: readonly TS.FileExtensionInfo[];
  readonly overrides: TS.CompilerOptions;
  /** Its own section of a config. */
  readOptions(config: string, host: TS.ParseConfigHost): object;
  programMaker(options: TS.CompilerOptions, own: unknown): ProgramMaker;
}

export interface ClassicSettings {
  readonly givesHints: boolean;
  readonly dialect?: Dialect;
}

const NEVER_CANCELLED: TS.CancellationToken = {
  isCancellationRequested: () => false,
  throwIfCancellationRequested() {},
};
/** Nothing is written, so it does not matter where the output would go. */
const OVERRIDES = { suppressOutputPathCheck: true };

/** These differ between two configs that are otherwise alike, and no file's errors depend on them. */
const OF_ONE_CONFIG = ["configFilePath", "tsBuildInfoFile"];
/** With these, an import can be an error because of which other files the config lists. */
const ABOUT_OUTPUT = ["composite", "rootDir", "outDir", "declarationDir", "outFile"];

export class ClassicCompiler implements Compiler {
  readonly batchSize = (): number => 1;
  readonly #ts: TypeScript;
  readonly #disk: Disk;
  readonly #configOf: (path: string) => Config;
  readonly #dialect: Dialect | undefined;
  readonly #registry: TS.DocumentRegistry;
  readonly #jsDocParsingMode: TS.JSDocParsingMode | undefined;
  readonly #makers = new WeakMap<Config, ProgramMaker>();
  /** Parsed files, which configs share where they would parse and bind them alike. */
  readonly #parsed = new Map<string, Map<string, TS.SourceFile>>();

  /** `configOf` gives a referenced config as it was last read. */
  constructor(
    ts: TypeScript,
    disk: Disk,
    configOf: (path: string) => Config,
    { givesHints, dialect }: ClassicSettings,
  ) {
    this.#ts = ts;
    this.#dialect = dialect;
    // Like tsc, it skips the comments that cannot cause an error. Only a hint that something is deprecated needs them.
    this.#jsDocParsingMode = givesHints ? undefined : ts.JSDocParsingMode?.ParseForTypeErrors;
    this.#disk = disk;
    this.#configOf = configOf;
    this.#registry = ts.createDocumentRegistry();
  }

  #system(folder: string) {
    const disk = this.#disk;
    const { useCaseSensitiveFileNames } = this.#ts.sys;
    const realpath = (path: string): string => disk.target(resolve(path));
    return {
      useCaseSensitiveFileNames,
      realpath,
      getCurrentDirectory: () => folder,
      readFile: (path: string) => disk.text(resolve(path)),
      fileExists: (path: string) => disk.isFile(resolve(path)),
      directoryExists: (path: string) => disk.kind(resolve(path)) === "folder",
      getDirectories: (path: string) => entriesOf(disk, path).directories,
      readDirectory: (
        path: string,
        extensions?: readonly string[],
        excludes?: readonly string[],
        includes?: readonly string[],
        depth?: number,
      ) =>
        this.#ts.matchFiles(
          path,
          extensions,
          excludes,
          includes,
          useCaseSensitiveFileNames,
          folder,
          depth,
          (listed) => entriesOf(disk, listed),
          realpath,
        ),
    };
  }

  readConfig(path: string, flags: readonly string[] = []): ParsedConfig {
    const errors: TS.Diagnostic[] = [];
    const host = {
      ...this.#system(dirname(path)),
      onUnRecoverableConfigFileDiagnostic: (error: TS.Diagnostic) => errors.push(error),
    };
    const line = this.#ts.parseCommandLine(flags);
    const { overrides, extensions, readOptions } = this.#dialect ?? {};
    const given = { ...line.options, ...OVERRIDES, ...overrides };
    const parsed = this.#ts.getParsedCommandLineOfConfigFile(path, given, host, undefined, undefined, extensions) ?? {
      options: {},
      fileNames: [],
      errors,
    };
    parsed.errors.push(...line.errors);
    return {
      path,
      flags,
      parsed,
      folder: dirname(path),
      options: { ...parsed.options, ofDialect: readOptions?.(path, host) },
      rootFiles: parsed.fileNames.map((name) => resolve(name)),
      references: (parsed.projectReferences ?? []).map((reference) =>
        resolve(this.#ts.resolveProjectReferencePath(reference)),
      ),
    };
  }

  looseConfig(folder: string, rootFiles: readonly string[]): ParsedConfig {
    const { options } = this.#ts.convertCompilerOptionsFromJson(LOOSE_OPTIONS, folder);
    return { folder, rootFiles, references: [], options, parsed: { options, fileNames: [...rootFiles], errors: [] } };
  }

  sealedEditOf(file: string, before: string, after: string): SealedEdit | undefined {
    return sealedEditOf(this.#ts, file, before, after);
  }

  load(config: ParsedConfig, previous?: { readonly program: Program }): Program {
    const ts = this.#ts;
    const { parsed } = config;
    const system = this.#system(config.folder);
    const shared = remembered(
      this.#parsed,
      this.#registry.getKeyForCompilationSettings(parsed.options),
      () => new Map(),
    );
    const getSourceFile: TS.CompilerHost["getSourceFile"] = (name, how, _onError, mustBeNew) => {
      const text = system.readFile(name);
      if (text === undefined) return undefined;
      const key = `${typeof how === "object" && how.impliedNodeFormat} ${name}`;
      if (mustBeNew || shared.get(key)?.text !== text) shared.set(key, ts.createSourceFile(name, text, how));
      return shared.get(key);
    };
    const host = {
      ...system,
      getSourceFile,
      jsDocParsingMode: this.#jsDocParsingMode,
      getDefaultLibFileName: ts.getDefaultLibFilePath,
      getDefaultLibLocation: () => dirname(ts.getDefaultLibFilePath({})),
      getCanonicalFileName: (name: string) => (system.useCaseSensitiveFileNames ? name : name.toLowerCase()),
      useCaseSensitiveFileNames: () => system.useCaseSensitiveFileNames,
      getNewLine: () => "\n",
      writeFile() {},
      getParsedCommandLine: (path: string) =>
        system.fileExists(path) ? (this.#configOf(resolve(path)) as ParsedConfig).parsed : undefined,
      // A referenced project is read from its source, as an editor does, so that it need not have been built.
      useSourceOfProjectReferenceRedirect: () => true,
    };
    const last = previous?.program as ClassicProgram | undefined;
    const kept = last?.config === config ? this.#makers.get(config) : undefined;
    const maker: ProgramMaker = kept ??
      this.#dialect?.programMaker(parsed.options, config.options.ofDialect) ?? { create: ts.createProgram };
    this.#makers.set(config, maker);
    const create = (oldProgram?: TS.Program): TS.Program =>
      maker.create({
        rootNames: parsed.fileNames,
        options: parsed.options,
        projectReferences: parsed.projectReferences,
        configFileParsingDiagnostics: ts.getConfigFileParsingDiagnostics(parsed),
        // TypeScript patches the host that it is given.
        host: { ...host },
        oldProgram,
      });
    return new ClassicProgram(ts, config, create, last?.inner, maker.inSource);
  }
}

export class ClassicProgram implements Program {
  readonly files: readonly string[];
  inner: TS.Program;
  readonly #ts: TypeScript;
  readonly config: Config;
  readonly #create: (old?: TS.Program) => TS.Program;
  readonly #inSource: NonNullable<ProgramMaker["inSource"]>;

  constructor(
    ts: TypeScript,
    config: Config,
    create: (old?: TS.Program) => TS.Program,
    old?: TS.Program,
    inSource: ProgramMaker["inSource"] = (found) => found,
  ) {
    this.#ts = ts;
    this.config = config;
    this.#inSource = inSource;
    this.#create = create;
    this.inner = create(old);
    const library = join(dirname(ts.getDefaultLibFilePath({})), "lib.");
    this.files = this.inner
      .getSourceFiles()
      .map((file) => resolve(file.fileName))
      .filter((path) => !path.startsWith(library));
  }

  #source(file: string): SourceFile {
    return this.inner.getSourceFile(file) as SourceFile;
  }

  readonly #report = (found: TS.Diagnostic | TS.DiagnosticRelatedInformation): Report => {
    const { file, start = 0, length = 0, code, category, messageText, ...more } = found as TS.Diagnostic;
    return {
      file: file && resolve(file.fileName),
      start,
      end: start + length,
      code,
      category,
      message: this.#ts.flattenDiagnosticMessageText(messageText, "\n"),
      isUnnecessary: Boolean(more.reportsUnnecessary),
      isDeprecated: Boolean(more.reportsDeprecated),
      related: (more.relatedInformation ?? []).map(this.#report),
    };
  };

  configReports(): Report[] {
    const { inner } = this;
    return [...inner.getConfigFileParsingDiagnostics(), ...inner.getOptionsDiagnostics()].map(this.#report);
  }

  reports(files: readonly string[]): Report[] {
    const { inner } = this;
    const own = files.flatMap((file) => {
      const source = this.#source(file);
      const found = [...inner.getSyntacticDiagnostics(source), ...inner.getSemanticDiagnostics(source)];
      // Like tsc, which looks at declarations only once the types are right.
      if (found.length === 0 && emitsDeclarations(this.config)) found.push(...inner.getDeclarationDiagnostics(source));
      return found
        .map(this.#report)
        .map((report) => ((report.file ?? file) === file ? report : { ...report, file, start: 0, end: 0 }));
    });
    return [...own, ...inner.getGlobalDiagnostics().map(this.#report)];
  }

  suggestions(file: string): Report[] {
    const all = this.#ts.computeSuggestionDiagnostics(this.#source(file), this.inner, NEVER_CANCELLED);
    return all.flatMap((found) => this.#inSource(found, this.inner) ?? []).map(this.#report);
  }

  declarationsOf(file: string): string | undefined {
    const options = this.inner.getCompilerOptions();
    if (options.outFile) return undefined;
    const { stripInternal, removeComments } = options;
    let declarations: string | undefined;
    const write: TS.WriteFileCallback = (name, text) => {
      if (!name.endsWith(".map")) declarations = text;
    };
    // Importers see what is marked internal, and do not see comments.
    Object.assign(options, { stripInternal: false, removeComments: true });
    try {
      const { diagnostics } = (this.inner.emit as ForcedEmit)(
        this.#source(file),
        write,
        NEVER_CANCELLED,
        true,
        {},
        true,
      );
      return diagnostics.length === 0 ? declarations : undefined;
    } finally {
      Object.assign(options, { stripInternal, removeComments });
    }
  }

  #declaringFiles(name: TS.Node): string[] | undefined {
    const declarations = this.inner.getTypeChecker().getSymbolAtLocation(name)?.declarations;
    return declarations?.map((declaration) => resolve(declaration.getSourceFile().fileName));
  }

  importsOf(file: string): Import[] {
    const { imports = [], referencedFiles, typeReferenceDirectives } = this.#source(file);
    return [
      ...imports.map((name) => ({ name: name.text, files: this.#declaringFiles(name) ?? [] })),
      ...(referencedFiles.length + typeReferenceDirectives.length > 0 ? [REFERENCES] : []),
    ];
  }

  augmentedBy(file: string): string[] | "all" {
    const ts = this.#ts;
    const source = this.#source(file);
    if (file.endsWith(".json")) return [];
    const { moduleAugmentations = [], commonJsModuleIndicator, statements } = source;
    const isScript = !ts.isExternalModule(source) && !commonJsModuleIndicator;
    if (isScript || moduleAugmentations.some(ts.isIdentifier) || statements.some(ts.isNamespaceExportDeclaration))
      return "all";
    return moduleAugmentations.flatMap((name) => this.#declaringFiles(name) ?? []);
  }

  outlook(): string | undefined {
    const { options, references } = this.config;
    if (ABOUT_OUTPUT.some((name) => options[name])) return undefined;
    const settings = Object.entries(options).filter(([name]) => !OF_ONE_CONFIG.includes(name));
    const typeRoots = this.#ts.getEffectiveTypeRoots(this.inner.getCompilerOptions(), this.inner)?.filter(existsSync);
    const libraries = this.inner.getSourceFiles().filter((source) => this.inner.isSourceFileDefaultLibrary(source));
    const shared = this.files.filter(
      (file) => this.#source(file).moduleAugmentations?.length || this.augmentedBy(file) === "all",
    );
    return JSON.stringify([settings.sort(), typeRoots, references, libraries.map(({ fileName }) => fileName), shared]);
  }

  /** A fresh checker also numbers types as the next one will, so that both print a union in the same order. */
  rest(): void {
    this.inner = this.#create(this.inner);
    this.inner.getTypeChecker();
  }

  dispose(): void {}
}
