/** gopls has a command that diagnoses the workspace and returns once it has pushed the results. */

import { existsSync, readdirSync } from "node:fs";
import { availableParallelism } from "node:os";
import { dirname, join } from "node:path";
import type { CodeAction, Diagnostic } from "vscode-languageserver-protocol";
import { forEachInFlight } from "../../../base/batches.ts";
import { treeOf } from "../../../base/disk.ts";
import { grouped, remembered } from "../../../base/groups.ts";
import { stringsIn } from "../../../base/manifests.ts";
import { ancestors, isInside } from "../../../base/paths.ts";
import type { FileEvent } from "../../../base/stamps.ts";
import type { Environment } from "../../../io/commands.ts";
import { brief, type Driver, type Reaches, type Server, type ServerRecord } from "../../lsp/record.ts";
import { isError, type Verdicts } from "../../verdicts.ts";
import { settingAt } from "../user-servers.ts";
import { headerOf } from "./header.ts";
import { removalOfImport, withRivalImports } from "./imports.ts";
import { goPath } from "./modules.ts";
import {
  analyzersOf,
  downloadsOf,
  type GoLine,
  type Listing,
  type LocalPackage,
  listPackages,
  moduleOf,
  NOT_BUILT,
  OFFLINE,
  type RunGo,
  safeguardsIn,
} from "./packages.ts";
import { workVariable } from "./private-work.ts";

const SETTINGS = { verboseWorkDoneProgress: true, diagnosticsDelay: "0s" };
/** Files in other languages that a package is built from. */
const FOREIGN_SOURCE = /\.(?:[chsS]|cc|cpp|cxx|hh|hpp|m|syso)$/;

export const gopls: ServerRecord = {
  name: "gopls",
  extensions: { ".go": "go" },
  command: ["gopls"],
  install: "go install golang.org/x/tools/gopls@latest",
  installFolder: () => process.env.GOBIN || join(goPath(), "bin"),
  configs: /^(?:go\.(?:mod|sum|work)|modules\.txt)$/,
  reads: (path) => FOREIGN_SOURCE.test(path),
  labels: { simplify: (label) => label.replace(/^\(\*?(.*?)\)\./, "$1.") },
  fixes: { missingImport: [/^UndeclaredName$/, /^Add import/], unusedImport: [/^UnusedImport$/, /^Delete import/] },
  setup: () => ({ settings: { gopls: SETTINGS }, initializationOptions: SETTINGS, env: OFFLINE }),
  versionCommand: (program) => [program, "version"],
  drive: (server) => new GoplsDriver(server),
};

/** gopls for the members of one go.work, or for modules that are in none. */
export function servingWork(record: ServerRecord, work: string | undefined): ServerRecord {
  const setup: ServerRecord["setup"] = (place, use) => {
    const own = record.setup?.(place, use);
    return { ...own, env: { ...workVariable(work), ...own?.env } };
  };
  return { ...record, setup };
}

/** The build flags and variables among gopls' settings, which may stand at the top or in its `build` group. */
export function buildSettingsIn(settings: unknown): Pick<GoLine, "flags" | "env"> {
  const at = (name: string): unknown => settingAt(settings, name) ?? settingAt(settings, `build.${name}`);
  return { flags: stringsIn(at("buildFlags")), env: { ...(at("env") as Environment) } };
}

const embedsIn = (header: string): string => header.match(/\/\/go:embed.*/g)?.join() ?? "";

/** Files that were asked about, with the line that is to judge them. */
export interface GoRequest {
  readonly line: GoLine;
  readonly files: readonly string[];
}

/** Files that gopls diagnoses together: a package, or its external tests. */
interface Group {
  readonly files: readonly string[];
  readonly isImported: boolean;
}

/** `vetted` are the analyzers that `go vet` fails on. */
function asGoVetWould(diagnostics: readonly Diagnostic[], vetted: readonly string[]): Diagnostic[] {
  // A broken import is reported a second time if gopls happens to have listed the package since it broke.
  const broken = new Set(
    diagnostics.filter(({ code }) => code === "BrokenImport").map(({ range }) => range.start.line),
  );
  return diagnostics
    .filter(({ source, range }) => source !== "go list" || !broken.has(range.start.line))
    .map((diagnostic) => ({
      ...diagnostic,
      ...(diagnostic.code === "default" && { code: diagnostic.source }),
      ...(vetted.includes(diagnostic.source ?? "") && { severity: 1, code: diagnostic.source }),
    }));
}

export class GoplsDriver implements Driver {
  readonly #server: Server;
  /** By line. */
  readonly #listings = new Map<string, Listing>();
  readonly #analyzers = new Map<GoLine["analyzers"], readonly string[]>();
  readonly #headers = new Map<string, string>();
  /** The files for which what gopls has pushed is final. */
  readonly #diagnosed = new Set<string>();
  #reaches: Reaches = new Map();

  constructor(server: Server) {
    this.#server = server;
  }

  update(all: readonly FileEvent[]): boolean {
    const server = this.#server;
    const packages = [...this.#listings.values()].flatMap((listing) => listing.packages);
    // gopls learns what a package embeds, and builds through cgo, only when it first loads it.
    const isUnseen = ({ path, kind }: FileEvent): boolean =>
      packages.some(
        ({ folder, embeds }) => (FOREIGN_SOURCE.test(path) || (embeds && kind !== "changed")) && isInside(folder, path),
      );
    const changes = all.filter(({ path }) => server.isSource(path));
    if (all.some((change) => !server.isSource(change.path) && isUnseen(change))) return false;
    // It keeps some of what it knew of a package whose last file has gone.
    const isEmptied = (folder: string): boolean =>
      !existsSync(folder) || !readdirSync(folder).some((name) => name.endsWith(".go"));
    if (changes.some(({ path, kind }) => kind === "deleted" && isEmptied(dirname(path)))) return false;
    for (const { path, kind } of changes) {
      const [before, now] = [this.#headers.get(path), headerOf(path)];
      this.#headers.set(path, now);
      if (embedsIn(now) !== embedsIn(before ?? "")) return false;
      if (kind !== "changed" || now !== before) this.#listings.clear();
      if (kind === "changed" && server.isOpen(path)) server.send(path);
      else server.close(path);
    }
    server.announce(changes.filter(({ path }) => !server.isOpen(path)));
    const isReached = (folder: string): boolean =>
      [folder, ...(this.#reaches.get(folder) ?? [])].some((root) => changes.some(({ path }) => isInside(root, path)));
    const reached = server.folders.filter(isReached);
    for (const path of this.#diagnosed)
      if (reached.some((folder) => isInside(folder, path))) this.#diagnosed.delete(path);
    return true;
  }

  disturbed(): void {
    this.#diagnosed.clear();
  }

  async fixesFor(path: string, diagnostic: Diagnostic, ask: () => Promise<CodeAction[]>): Promise<CodeAction[]> {
    if (diagnostic.code === "UnusedImport") return removalOfImport(this.#server, path, diagnostic);
    return withRivalImports(await ask(), this.#server, path, diagnostic);
  }

  /** Its requests wait for the workspace by themselves. */
  async ready(_files: readonly string[], reaches?: Reaches): Promise<void> {
    const server = this.#server;
    if (reaches === this.#reaches || !reaches) return;
    this.#reaches = reaches;
    const outside = [...server.folders, ...[...reaches.values()].flat()].filter(
      (root) => !isInside(server.workspace, root),
    );
    for (const { files, folders } of [...new Set(outside)].map(treeOf)) server.dependOn([...files, ...folders]);
    server.dependOn(server.folders.flatMap(ancestors).map((folder) => join(folder, "go.work")));
  }

  #loadFailure(): string | undefined {
    const failed = [...this.#server.progress.values()].find(({ title }) => /^error/i.test(title));
    return failed && `could not load the workspace: ${brief(failed.message ?? failed.title)}`;
  }

  whyNotReady(): string | undefined {
    const failure = this.#loadFailure();
    return failure && `${failure}; run go vet ./... to see why`;
  }

  /** As `go vet ./...` would in each module. */
  collect(files: readonly string[], verdicts: Verdicts): Promise<void> {
    const own = buildSettingsIn(this.#server.setup.settings?.gopls);
    const byModule = grouped(files, (path) => moduleOf(dirname(path)) ?? this.#server.root);
    const requests = [...byModule].map(([folder, asked]): GoRequest => {
      const { flags, env } = safeguardsIn(folder);
      const build = { flags: [...flags, ...own.flags], env: { ...env, ...own.env, ...OFFLINE } };
      return { files: asked, line: { folder, ...build, targets: ["./..."], hasTests: true, analyzers: "all" } };
    });
    return this.judge(requests, verdicts, false);
  }

  /** All the lines fail on the same analyzers. With `isWhole`, whatever else they build is judged too. */
  async judge(requests: readonly GoRequest[], verdicts: Verdicts, isWhole: boolean): Promise<void> {
    const server = this.#server;
    const groups: Group[] = [];
    const gather = async (request: GoRequest) =>
      void groups.push(...(await this.#groupsOf(request, verdicts, isWhole)));
    await forEachInFlight(requests, gather, availableParallelism());
    const line = requests[0]?.line;
    if (!line || groups.length === 0) return;
    const waiting = groups.filter(({ files }) => files.some((path) => !this.#diagnosed.has(path)));
    const [vetted] = await Promise.all([
      this.#analyzers.get(line.analyzers) ?? analyzersOf(line, this.#go(line)),
      this.#diagnose(waiting.map(({ files }) => files)),
    ]);
    this.#analyzers.set(line.analyzers, vetted);
    for (const path of waiting.flatMap(({ files }) => files)) this.#diagnosed.add(path);

    const targeted = new Set(groups.flatMap(({ files, isImported }) => (isImported ? [] : files)));
    const pushed = (path: string): Diagnostic[] =>
      asGoVetWould(server.pushes.get(path)?.diagnostics ?? [], targeted.has(path) ? vetted : []);
    const built = new Set(requests.flatMap((request) => this.#listings.get(JSON.stringify(request.line))?.reads ?? []));
    const spoken = [...server.pushes.keys()].filter((path) => built.has(path) || !path.endsWith(".go"));
    // Like the compiler, gopls looks at no types in a package until all of it parses.
    const unparsed = new Map(
      spoken
        .filter((path) => pushed(path).some(({ source }) => source === "syntax"))
        .map((path) => [dirname(path), path]),
    );
    for (const path of spoken) verdicts.mention(path, pushed(path).filter(isError));
    for (const path of groups.flatMap(({ files }) => files)) {
      const by = unparsed.get(dirname(path));
      if (by && pushed(path).length === 0) verdicts.skip(path, { state: "blocked", by });
      else verdicts.settle(path, pushed(path));
    }
  }

  /** The packages that `judge` has left without a verdict, since gopls does not report on them. */
  passedOverIn(line: GoLine): LocalPackage[] {
    return this.#listings.get(JSON.stringify(line))?.packages.filter(({ isPassedOver }) => isPassedOver) ?? [];
  }

  #go({ folder, env }: GoLine): RunGo {
    return (args) => this.#server.run(["go", ...args], folder, env);
  }

  /** What there is to diagnose for a request. Its other files are skipped. */
  async #groupsOf({ line, files }: GoRequest, verdicts: Verdicts, isWhole: boolean): Promise<Group[]> {
    const { packages, skip, manifestErrors } = this.#listings.get(JSON.stringify(line)) ?? (await this.#list(line));
    for (const [path, errors] of grouped(manifestErrors, (error) => error.path))
      verdicts.settle(
        path,
        errors.map(({ diagnostic }) => diagnostic),
      );
    const asked = new Set(files);
    const groups = (skip ? [] : packages)
      .filter(({ isPassedOver }) => !isPassedOver)
      .flatMap(({ files: own, externalTests, isImported }) =>
        [own, externalTests].map((all) => ({ files: all, isImported })),
      )
      .filter((group) => group.files.some((path) => isWhole || asked.has(path)));
    const built = new Set(skip ? [] : packages.flatMap((local) => [...local.files, ...local.externalTests]));
    for (const path of files) if (!built.has(path)) verdicts.skip(path, skip ?? NOT_BUILT);
    return groups;
  }

  async #list(line: GoLine): Promise<Listing> {
    const server = this.#server;
    const listing = await listPackages(line, this.#go(line));
    for (const { folder, files, externalTests, embeds } of listing.packages) {
      for (const path of [...files, ...externalTests]) remembered(this.#headers, path, () => headerOf(path));
      if (embeds) server.dependOn(treeOf(folder).folders);
    }
    // Generated code may lie where the survey does not go.
    server.dependOn(listing.reads);
    // What went wrong may be fixed where lspz does not look, and only a fresh server sees a module that was missing.
    if (listing.skip) server.dependOn(await downloadsOf(line.folder, this.#go(line)));
    else this.#listings.set(JSON.stringify(line), listing);
    return listing;
  }

  async #diagnose(packages: readonly (readonly string[])[]): Promise<void> {
    const server = this.#server;
    if (packages.length === 0) return;
    const isIdle = (): boolean =>
      ![...server.progress.values()].some(({ title }) => /diagnosing|setting up/i.test(title));
    // Analyzers, go vet's among them, run only on a package that has an open file.
    for (const files of packages) if (!files.some((path) => server.isOpen(path))) server.send(files[0] as string);
    const Files = packages.map((files) => server.uri(files[0] as string));
    // Its own passes push compiler errors first and analyzers later, so they must be over on both sides of ours.
    for (let pass = 0; pass === 0 || !isIdle(); pass++) {
      await server.until(isIdle);
      await server.request("workspace/executeCommand", { command: "gopls.diagnose_files", arguments: [{ Files }] });
    }
    const failure = this.#loadFailure();
    if (failure) throw new Error(failure);
  }
}
