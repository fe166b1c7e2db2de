/** What the CLI, the hook and the MCP tools have in common: where they stand, and how they ask. */

import { existsSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, relative, resolve } from "node:path";
import { checkoutAround, checkoutsOf, worktreeBelow } from "../base/checkouts.ts";
import type { Exclusion } from "../base/ignores.ts";
import type { Log } from "../base/log.ts";
import { canonical, commonAncestor, isInside } from "../base/paths.ts";
import { reasonOf, UserError } from "../base/user-error.ts";
import { openWorkspace } from "../daemon/connect.ts";
import { landmarksOf } from "../daemon/landmarks.ts";
import type { SeverityName } from "../formats/codecs/diagnostics.ts";
import type { LayoutRequest } from "../workspace/check/layout.ts";
import { workspaceAround } from "../workspace/check/locate.ts";
import type { CheckResult } from "../workspace/check/result.ts";
import type { UserServers } from "../workspace/languages/user-servers.ts";
import type { Caller, SearchRequest } from "../workspace/operations/call.ts";
import type { Operation, Operations, RequestOf, ResultOf } from "../workspace/operations/index.ts";
import { failedCheck } from "../workspace/report/problems.ts";
import type { Setting } from "../workspace/tools/gate/types.ts";
import { mindingHalfMadeEdit } from "./half-made.ts";

export interface ContextOptions {
  /** Where the asker stands. */
  readonly folder: string;
  /** Fixes the workspace, and what paths are shown relative to. */
  readonly root?: string;
  readonly servers: UserServers;
  readonly useDaemon: boolean;
  readonly memory?: number;
  readonly timeoutSeconds: number;
  readonly minSeverity: SeverityName;
  readonly max?: number;
  readonly exclude: readonly Exclusion[];
  readonly isSeveritySet?: boolean;
  readonly lint?: LayoutRequest["lint"];
  readonly tools?: Omit<Setting, "folder">;
  /** Undefined leaves it to whoever asks. */
  readonly verify?: boolean;
  readonly log: Log;
  /** Receives a line about long work now and then, and an empty one at its end. */
  readonly progress?: (line: string) => void;
}

export class Context {
  readonly options: ContextOptions;
  /** What paths in answers are relative to. */
  readonly folder: string;
  readonly workspace: string;
  readonly #operations: Operations;

  /** If `paths` lie outside the workspace around the asker, the one around them is taken. */
  constructor(options: ContextOptions, paths: readonly string[] = []) {
    const { root, servers } = options;
    if (root !== undefined && !existsSync(root))
      throw new UserError(`the root ${root} does not exist; give an existing folder`);
    this.options = options;
    this.folder = canonical(root ?? options.folder);
    const { markers } = landmarksOf(servers);
    this.workspace = root === undefined ? workspaceAround(this.folder, markers) : this.folder;
    const named = paths.map((path) => this.#existing(path));
    if (
      root === undefined &&
      named.length > 0 &&
      (this.isTooWide || !named.every((path) => isInside(this.workspace, path) && !worktreeBelow(this.workspace, path)))
    ) {
      const shared = commonAncestor(named);
      const folder = statSync(shared).isDirectory() ? shared : dirname(shared);
      // A worktree is the same workspace over again, and not just the package that the path is in.
      const [own, other] = [this.workspace, folder].map(checkoutAround);
      const isTwin = own && other && own !== other && checkoutsOf(own).includes(other);
      const twin = isTwin ? join(other, relative(own, this.workspace)) : undefined;
      this.workspace = twin && isInside(twin, folder) ? twin : workspaceAround(folder, markers);
    }
    this.#operations = openWorkspace({ ...options, root: this.workspace });
  }

  /** It holds all of someone's projects, and nobody asked for that. */
  get isTooWide(): boolean {
    const { workspace } = this;
    return this.options.root === undefined && (workspace === canonical(homedir()) || workspace === dirname(workspace));
  }

  #existing(path: string): string {
    const bases = [canonical(this.options.folder), this.folder];
    const found = bases.map((base) => resolve(base, path)).find((candidate) => existsSync(candidate));
    if (found === undefined)
      throw new UserError(`${path} does not exist; check the path, or give none for the whole project`);
    // What a link in the workspace brings in from outside is known by the link's name.
    const real = canonical(found);
    return isInside(this.workspace, found) && !isInside(this.workspace, real) ? found : real;
  }

  /** Throws rather than walk a whole home folder or disk. */
  requireProject(): void {
    if (!this.isTooWide) return;
    const what = this.workspace === dirname(this.workspace) ? "the top of the disk" : "your home folder";
    throw new UserError(`${this.workspace} is ${what}, not a project; run lspz in a project, or name one with --root`);
  }

  /** How this asker waits, unless `own` says otherwise. */
  caller(own: Partial<Caller> = {}): Caller {
    const { timeoutSeconds, progress = () => {} } = this.options;
    return { deadline: Date.now() + timeoutSeconds * 1000, gone: new AbortController().signal, progress, ...own };
  }

  async run<Name extends Operation>(
    name: Name,
    request: RequestOf<Name>,
    own?: Partial<Caller>,
  ): Promise<ResultOf<Name>> {
    this.requireProject();
    const caller = this.caller(own);
    try {
      return await mindingHalfMadeEdit(name, this.workspace, caller.deadline, () =>
        this.#operations.run(name, { ...this.layoutRequest, ...request }, caller),
      );
    } finally {
      this.options.progress?.("");
    }
  }

  /** What every request has. */
  get layoutRequest(): LayoutRequest {
    const { exclude, lint, tools } = this.options;
    return { exclude, lint, tools: tools && { ...tools, folder: this.workspace } };
  }

  /** Whether a check that is asked for by name is verified. */
  get verifiesByDefault(): boolean {
    return this.options.verify ?? !/^(?:|0|false)$/i.test(process.env.CI ?? "");
  }

  /** What every request for a symbol or an edit has. */
  get searching(): SearchRequest {
    return { folder: this.folder, looksBeyond: this.options.root === undefined };
  }

  /** The full paths of what the asker named. */
  inWorkspace(named: readonly string[]): string[] {
    const paths = named.map((path) => this.#existing(path));
    const outside = paths.find((path) => !isInside(this.workspace, path));
    if (outside) throw new UserError(`${outside} is outside the workspace ${this.workspace}; give paths inside it`);
    return paths;
  }

  /** Only the asker's own mistake throws. Any other failure is an incomplete result. */
  async check(named: readonly string[] = [], own?: Partial<Caller>, verifies = false): Promise<CheckResult> {
    const paths = this.inWorkspace(named);
    return this.run("check", { paths, verifies, wantsHints: this.options.minSeverity === "hint" }, own).catch(
      (error) => {
        if (error instanceof UserError) throw error;
        return failedCheck(this.workspace, reasonOf(error));
      },
    );
  }

  close(): Promise<void> {
    return this.#operations.close();
  }
}
