/** One config's program, and the reports on its files that still hold. */

import type { Disk } from "../../../../base/disk.ts";
import { addTo, grouped, remembered } from "../../../../base/groups.ts";
import { isInstalled } from "../../../../base/paths.ts";
import type { Compiler, Config, Import, Program, Report } from "./compiler.ts";
import { type Graph, HAS_DECLARATIONS, haveSameImports, holdersOf, privateKeys, reachOf } from "./reach.ts";
import { noteAfter, type SealedEdit } from "./sealed-edit.ts";

/** One build's finding that an edit left a file's declarations unchanged, which the builds that refer to it can reuse. */
export interface Confirmation {
  readonly by: Config;
  readonly outlook: string | undefined;
  readonly from: string | undefined;
  readonly to: string | undefined;
  readonly declarations: string;
  readonly hasSameImports: boolean;
}

/** What all builds of one compiler share. */
export interface Surroundings {
  readonly compiler: Compiler;
  readonly disk: Disk;
  /** By file, for the current job. */
  readonly confirmations: Map<string, Confirmation[]>;
  /** The builds that know the disk as it is now. */
  readonly synced: ReadonlySet<Build>;
  /** Counts the times that a file which the compiler looked for has come or gone. */
  readonly shape: number;
}

/** "No exported member" is worded by what the other file declares without exporting it. */
const ABOUT_UNEXPORTED = new Set([2305, 2459, 2460, 2614, 2724]);

interface Loaded {
  readonly program: Program;
  readonly graph: Graph;
  readonly config: Config;
  readonly shape: number;
  /** The text of each file for which `#reports` hold. */
  readonly texts: Map<string, string | undefined>;
  /** Those that have been worked out so far. */
  readonly declarations: Map<string, string | undefined>;
  /** Files that have been edited since it was loaded, in ways that no other file can see. */
  readonly behind: Set<string>;
  readonly outlook: string | undefined;
  configReports?: Report[];
}

/** What is stored of a build. */
export interface SavedBuild {
  readonly path: string;
  readonly flags?: readonly string[];
  readonly files: readonly string[];
  readonly reports: readonly (readonly [file: string, reports: Report[]])[];
}

export class Build {
  config: Config;
  /** The files that the latest change reached, the nearest first. */
  urgent: readonly string[] = [];
  readonly #around: Surroundings;
  readonly #reports = new Map<string, Report[]>();
  /** Errors such as a missing global type. The compiler gives each once, for whichever file needs it first. */
  readonly #placeless = new Map<string, Report>();
  #loaded: Loaded | undefined;
  #needsRest = false;

  constructor(config: Config, around: Surroundings) {
    this.config = config;
    this.#around = around;
  }

  get isLoaded(): boolean {
    return this.#loaded !== undefined;
  }

  /** Its files and their imports. `sync` must have been called since the disk was refreshed. */
  get graph(): Graph {
    return (this.#loaded as Loaded).graph;
  }

  holds(file: string): boolean {
    return this.#loaded?.texts.has(file) === true;
  }

  /** Drops the reports that the changes on disk may have made wrong. */
  sync(): void {
    const { disk, shape } = this.#around;
    const loaded = this.#loaded;
    const settingsOf = ({ options, references }: Config): string => JSON.stringify([options, references]);
    if (!loaded || (loaded.config !== this.config && settingsOf(loaded.config) !== settingsOf(this.config))) {
      this.dispose();
      this.#load([]);
      return;
    }
    const edited = loaded.program.files.filter((file) => disk.text(file) !== loaded.texts.get(file));
    const isSameShape = loaded.shape === shape && loaded.config === this.config;
    if (isSameShape && edited.length === 0) return;
    if (this.#placeless.size > 0) this.#reports.clear();
    this.#placeless.clear();
    this.#forgetAround(edited, loaded);
    const confirmations = edited.map((file) => this.#confirmationFor(file, loaded));
    // Where the edits cannot be seen from any other file, the program can wait until it is asked about one.
    if (
      isSameShape &&
      confirmations.every(
        (confirmation) =>
          confirmation?.hasSameImports && this.#privateMemberUsers(confirmation.declarations).length === 0,
      )
    ) {
      for (const file of edited) {
        loaded.texts.set(file, disk.text(file));
        loaded.behind.add(file);
      }
    } else this.#reload(loaded, edited);
  }

  #load(edited: readonly string[]): Loaded {
    const { compiler, disk, shape } = this.#around;
    const last = this.#loaded;
    const previous = last?.shape === shape ? { program: last.program, edited: [...edited, ...last.behind] } : undefined;
    const program = compiler.load(this.config, previous);
    const imports = new Map<string, readonly Import[]>();
    const declarations = new Map<string, string | undefined>();
    const graph: Graph = {
      files: program.files,
      importsOf: (file) => remembered(imports, file, () => program.importsOf(file)),
      augmentedBy: (file) => program.augmentedBy(file),
      declarationsOf: (file) =>
        HAS_DECLARATIONS.test(file) && !isInstalled(file)
          ? remembered(declarations, file, () => program.declarationsOf(file))
          : undefined,
    };
    const texts = new Map(program.files.map((file) => [file, disk.text(file)]));
    const outlook = program.outlook?.();
    this.#loaded = { program, graph, config: this.config, shape, texts, declarations, outlook, behind: new Set() };
    this.#needsRest = true;
    return this.#loaded;
  }

  #reload(before: Loaded, edited: readonly string[]): Loaded {
    const began = Date.now();
    const after = this.#load(edited);
    const [redeclared, touched] = [[] as string[], [] as string[]];
    for (const file of edited.filter((path) => after.texts.has(path))) {
      const confirmation = this.#confirmationFor(file, before) ?? this.#compare(file, before, after);
      if (confirmation)
        touched.push(...this.#privateMemberUsers(confirmation.declarations).filter((other) => other !== file));
      else redeclared.push(file);
    }
    const reach = reachOf({
      before: before.graph,
      after: after.graph,
      redeclared,
      touched,
      isReshaped: before.shape !== after.shape || before.config !== after.config,
      privateMemberUsers: (declarations) => this.#privateMemberUsers(declarations),
    });
    before.program.dispose();
    const stale = new Set(reach.isAll ? before.program.files : [...reach.files, ...edited]);
    for (const file of this.#reports.keys()) if (stale.has(file) || !after.texts.has(file)) this.#reports.delete(file);
    for (const [file, declarations] of before.declarations)
      if (!stale.has(file) && after.texts.has(file)) after.declarations.set(file, declarations);
    if (reach.files.length > 0) this.urgent = reach.files;
    const reached = reach.isAll ? "all" : reach.files.length;
    // lspz passes the worker's stderr on to its log.
    console.error(
      `${this.config.path ?? this.config.folder}: ${edited.length} edited, ${reached} reached, worked out in ${Date.now() - began} ms`,
    );
    return after;
  }

  /** Undefined if the edit has changed the file's declarations, or may have. */
  #compare(file: string, before: Loaded, after: Loaded): Confirmation | undefined {
    const declarations = before.graph.declarationsOf(file);
    if (declarations === undefined || declarations !== after.graph.declarationsOf(file)) return undefined;
    const hasSameImports = haveSameImports(file, before.graph, after.graph);
    const confirmation = {
      by: this.config,
      outlook: before.outlook === after.outlook ? after.outlook : undefined,
      from: before.texts.get(file),
      to: after.texts.get(file),
      declarations,
      hasSameImports,
    };
    addTo(this.#around.confirmations, file, confirmation);
    return confirmation;
  }

  /** Any other config may infer other types from the same text, by its options, its globals or its packages. */
  #confirmationFor(file: string, { texts, outlook }: Loaded): Confirmation | undefined {
    const { references } = this.config;
    const [before, now] = [texts.get(file), this.#around.disk.text(file)];
    const isTrusted = ({ by, outlook: theirs }: Confirmation): boolean =>
      (references.includes(by.path ?? "") && !by.flags?.length) || (outlook !== undefined && theirs === outlook);
    return this.#around.confirmations
      .get(file)
      ?.find((confirmation) => confirmation.from === before && confirmation.to === now && isTrusted(confirmation));
  }

  /** The files that may reach a private member of these declarations, as `object[key]` can with a key from any file. */
  #privateMemberUsers(declarations: string): string[] {
    const key = privateKeys(declarations);
    if (!key) return [];
    const { graph } = this;
    const own = graph.files.filter((file) => !isInstalled(file));
    const spelling = own.filter((file) => key.test(this.#around.disk.text(file) ?? ""));
    // Finding out who passes the key on costs more than it can save once every file spells it.
    return spelling.length === own.length ? own : holdersOf(key, spelling, graph).filter((file) => !isInstalled(file));
  }

  /** Whatever an edit does to declarations, it moves the places that other files' reports point at. */
  #forgetAround(edited: readonly string[], { texts }: Loaded): void {
    if (edited.length === 0) return;
    const { compiler, disk } = this.#around;
    const moved = new Set(edited);
    const edits = new Map<string, SealedEdit | undefined>();
    const followed = (note: Report): Report | undefined => {
      const { file } = note;
      if (file === undefined || !moved.has(file)) return note;
      if (!edits.has(file))
        edits.set(file, compiler.sealedEditOf?.(file, texts.get(file) ?? "", disk.text(file) ?? ""));
      const edit = edits.get(file);
      return edit && noteAfter(edit, note);
    };
    const renewed = (report: Report): Report[] => {
      const related = report.related.flatMap((note) => followed(note) ?? []);
      const holds = related.length === report.related.length && !ABOUT_UNEXPORTED.has(report.code);
      return holds ? [{ ...report, related }] : [];
    };
    for (const [file, reports] of this.#reports) {
      const kept = reports.flatMap(renewed);
      if (moved.has(file) || kept.length < reports.length) this.#reports.delete(file);
      else this.#reports.set(file, kept);
    }
  }

  #current(): Loaded {
    const loaded = this.#loaded as Loaded;
    return loaded.behind.size > 0 ? this.#reload(loaded, []) : loaded;
  }

  isKnown(file: string): boolean {
    return this.#reports.has(file);
  }

  isClean(file: string): boolean {
    return this.#reports.get(file)?.length === 0;
  }

  /** Checks those of the files that it has no reports on. */
  check(files: readonly string[]): void {
    this.#borrowReports(files);
    const missing = files.filter((file) => !this.#reports.has(file));
    if (missing.length === 0) return;
    const { program, texts } = this.#current();
    const found = grouped(program.reports(missing.filter((file) => texts.has(file))), (report) => report.file);
    // With no config to stand in, an error that has no place goes to the first file, so that it is not lost.
    for (const report of found.get(undefined) ?? []) {
      if (this.config.path === undefined) addTo(found, missing[0], report);
      else this.#placeless.set(report.message, report);
    }
    for (const file of missing) this.#reports.set(file, found.get(file) ?? []);
    this.#needsRest = true;
  }

  /** A file that several configs share is checked once, where they look at it alike. */
  #borrowReports(files: readonly string[]): void {
    const { outlook } = this.#loaded as Loaded;
    if (outlook === undefined) return;
    for (const other of this.#around.synced) {
      if (other === this || other.#loaded?.outlook !== outlook || other.#placeless.size > 0) continue;
      for (const file of files) {
        const reports = other.#reports.get(file);
        if (reports && other.holds(file) && !this.#reports.has(file)) this.#reports.set(file, reports);
      }
    }
  }

  /** After `check`. */
  reportsOn(file: string, wantsHints: boolean): Report[] {
    const own = this.configReports().filter((report) => report.file === file);
    const hints = wantsHints && !isInstalled(file) ? this.#current().program.suggestions(file) : [];
    return [...(this.#reports.get(file) ?? []), ...own, ...hints];
  }

  configReports(): Report[] {
    const loaded = this.#loaded as Loaded;
    loaded.configReports ??= loaded.program.configReports();
    return [...loaded.configReports, ...this.#placeless.values()];
  }

  /** `sync` must have been called since the disk was refreshed. An error with no place is found only by checking again. */
  saved(): SavedBuild | undefined {
    const { path, flags } = this.config;
    if (path === undefined || this.#placeless.size > 0) return undefined;
    return { path, flags, files: this.graph.files, reports: [...this.#reports] };
  }

  /** Takes the reports of an earlier build that read the disk as this one does, if it has come to the same files. */
  recall({ files, reports }: SavedBuild): void {
    if (files.join("\n") === this.graph.files.join("\n"))
      for (const [file, own] of reports) this.#reports.set(file, own);
  }

  /** For idle moments. `sync` must have been called since the disk was refreshed. */
  rest(): void {
    if (this.#needsRest && this.#loaded?.behind.size === 0) this.#loaded.program.rest();
    this.#needsRest = false;
  }

  dispose(): void {
    this.#loaded?.program.dispose();
    this.#loaded = undefined;
    this.#placeless.clear();
    this.#reports.clear();
  }
}
