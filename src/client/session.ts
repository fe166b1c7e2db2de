/** One project's server, kept in step with the disk. Whatever cannot be brought up to date for certain is restarted. */
import { basename } from "node:path";
import type { Diagnostic } from "vscode-languageserver-protocol";
import { type StampedChange, Stamps } from "../base/stamps.ts";
import { UserError } from "../base/user-error.ts";
import { neighbours, type ProjectFiles } from "../workspace/plan.ts";
import type { Client } from "./client.ts";
import { launches, NoServer, startFirst } from "./launch.ts";
import type { Tally } from "./record.ts";
import { TimedOut } from "./waits.ts";

/** After a checkout or a mass edit, a fresh server is as quick as telling the old one. */
const MAX_CHANGES = 100;
const PATIENCE_MS = 30_000;

export interface Collected {
  /** Null for a file that the project's own config leaves out. */
  readonly settled: ReadonlyMap<string, readonly Diagnostic[] | null>;
  /** What was pushed for files that did not settle. */
  readonly unsettled: ReadonlyMap<string, readonly Diagnostic[]>;
  readonly problem?: string;
}

export class Project {
  readonly root: string;
  #client: Client | undefined;
  #sources = new Stamps();
  #dependencies = new Stamps();
  #followed = new Set<string>();
  /** Valid for as long as nothing changes. */
  #settled = new Map<string, readonly Diagnostic[] | null>();
  #settledWithHints = false;
  /** The files that the driver last got ready for. */
  #readyFor: string | undefined;
  /** Its state is unknown: it failed, or was cut short while being told of changes. */
  #inDoubt = false;
  #silentTimeouts = 0;

  constructor(root: string) {
    this.root = root;
  }

  get client(): Client | undefined {
    return this.#client?.waits.isDead ? undefined : this.#client;
  }

  async collect(
    files: ProjectFiles,
    scope: readonly string[],
    wantsHints: boolean,
    deadline: number,
  ): Promise<Collected> {
    const tally: Tally = {
      wantsHints,
      patienceMs: PATIENCE_MS,
      settle: (path, diagnostics) => this.#settled.set(path, diagnostics),
      exclude: (path) => this.#settled.set(path, null),
    };
    let problem: string | undefined;
    try {
      await this.use(files, deadline, async ({ driver }) => {
        if (driver.volatile || wantsHints !== this.#settledWithHints) this.#settled.clear();
        this.#settledWithHints = wantsHints;
        const missing = scope.filter((path) => !this.#settled.has(path));
        if (missing.length === 0) return;
        await driver.collect(missing, tally).catch((error) => {
          // What went wrong may be mended where lspz does not look, and only a fresh server is sure to see that.
          this.#inDoubt ||= !(error instanceof TimedOut);
          throw error;
        });
      });
      const silent = scope.filter((path) => !this.#settled.has(path)).length;
      if (silent > 0)
        problem = `${this.#name(files)} said nothing about ${silent} of ${scope.length} files; see lspz doctor`;
    } catch (error) {
      problem = (error as Error).message;
    }
    const pushes = problem === undefined ? [] : [...(this.#client?.pushes ?? [])];
    const unsettled = pushes.filter(([path, { fresh }]) => fresh && !this.#settled.has(path));
    return {
      settled: new Map(this.#settled),
      unsettled: new Map(unsettled.map(([path, list]) => [path, list.diagnostics])),
      problem,
    };
  }

  /** Runs `work` on a server that knows the disk as it is now. A failure's message names the cause and the remedy. */
  async use<T>(files: ProjectFiles, deadline: number, work: (client: Client) => Promise<T>): Promise<T> {
    const warm = this.client;
    const heard = warm?.waits.heard;
    try {
      const client = await this.#current(files, deadline);
      const result = await client.waits.before(deadline, async () => {
        await this.#getReady(client, files);
        return work(client);
      });
      this.#silentTimeouts = 0;
      return result;
    } catch (error) {
      // A warm server that dies must not give an answer that a fresh one would not.
      if (warm?.waits.isDead && warm === this.#client) return this.use(files, deadline, work);
      if (error instanceof TimedOut)
        this.#silentTimeouts = this.#client?.waits.heard === heard ? this.#silentTimeouts + 1 : 0;
      throw this.#explained(error as Error, files);
    }
  }

  #name(files: ProjectFiles): string {
    return this.#client?.launch.record.name ?? files.toolset.language.name;
  }

  #explained(error: Error, files: ProjectFiles): Error {
    if (error instanceof NoServer || error instanceof UserError) return error;
    if (error instanceof TimedOut) return new Error(`${this.#name(files)} timed out; try again, or raise --timeout`);
    const cause = error.message.replace(/\s+/g, " ").slice(0, 400);
    return new Error(
      `${this.#name(files)} ${this.#client?.waits.isDead ? `crashed: it ${cause}; try again, or see lspz doctor` : cause}`,
    );
  }

  async #current(files: ProjectFiles, deadline: number): Promise<Client> {
    const warm = this.client;
    if (warm && (await this.#bringUpToDate(warm, files, deadline))) return warm;
    await this.stop();
    // Stamped before the server reads anything, so that an edit in between is seen next time.
    this.#sources = new Stamps();
    this.#sources.look(files.watched);
    this.#dependencies = new Stamps();
    this.#followed = new Set();
    this.#dependencies.add(neighbours(files), this.#followed);
    const { records } = files.toolset;
    this.#client = await startFirst(launches(records, this.root), records, deadline);
    this.#dependencies.add([this.#client.launch.command[0] as string], this.#followed);
    return this.#client;
  }

  async #bringUpToDate(client: Client, files: ProjectFiles, deadline: number): Promise<boolean> {
    if (this.#inDoubt || this.#silentTimeouts > 1 || this.#dependencies.look(this.#followed).length > 0) return false;
    const changes = this.#sources.look(files.watched);
    if (changes.length === 0) return true;
    const needsRestart = ({ path, disguised }: StampedChange): boolean =>
      files.toolset.language.configs?.test(basename(path)) === true || (disguised === true && !client.isOpen(path));
    if (changes.length > MAX_CHANGES || changes.some(needsRestart)) return false;
    this.#settled.clear();
    this.#readyFor = undefined;
    for (const { path, kind } of changes) if (kind === "deleted") client.documents.pushes.delete(path);
    this.#inDoubt = true;
    this.#inDoubt = !(await client.waits.before(deadline, async () => {
      await client.initialize();
      return client.driver.update(changes);
    }));
    return !this.#inDoubt;
  }

  async #getReady(client: Client, { sources }: ProjectFiles): Promise<void> {
    const wanted = sources.join("\n");
    if (this.#readyFor === wanted) return;
    await client.initialize();
    await client.driver.ready(sources);
    this.#dependencies.add(client.dependencies, this.#followed);
    this.#readyFor = wanted;
  }

  async stop(): Promise<void> {
    const client = this.#client;
    this.#client = undefined;
    this.#settled.clear();
    this.#readyFor = undefined;
    this.#inDoubt = false;
    this.#silentTimeouts = 0;
    await client?.stop();
  }
}
