/** What the CLI, the hook and the MCP tools have in common: where they stand, and how they ask. */
import { existsSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { ancestors } from "../base/files.ts";
import type { Log } from "../base/log.ts";
import { canonical, isInside } from "../base/paths.ts";
import { reasonOf, UserError } from "../base/user-error.ts";
import type { UserServers } from "../client/record.ts";
import type { SeverityName } from "../codecs/diagnostics.ts";
import { toolsets } from "../languages/index.ts";
import type { CheckResult } from "../operations/check.ts";
import type { Operation, Operations, RequestOf, ResultOf } from "../operations/index.ts";
import { Baseline } from "../report/baseline.ts";
import { answer, plural, wholeText } from "../report/select.ts";
import { workspaceAround } from "../workspace/plan.ts";
import { openWorkspace } from "./connect.ts";

export interface ContextOptions {
  /** Where the asker stands. */
  readonly folder: string;
  /** Fixes the workspace, and what paths are shown relative to. */
  readonly root?: string;
  readonly servers: UserServers;
  readonly useDaemon: boolean;
  readonly timeoutSeconds: number;
  readonly minSeverity: SeverityName;
  readonly max?: number;
  readonly log: Log;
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
    const languages = toolsets(servers).map((toolset) => toolset.language);
    let workspace = root === undefined ? workspaceAround(this.folder, languages) : this.folder;
    const named = paths.map((path) => this.#existing(path));
    if (root === undefined && !named.every((path) => isInside(workspace, path))) {
      const shared = ancestors(named[0] as string).find((folder) =>
        named.every((path) => isInside(folder, path)),
      ) as string;
      workspace = workspaceAround(statSync(shared).isDirectory() ? shared : dirname(shared), languages);
    }
    this.workspace = workspace;
    this.#operations = openWorkspace({ ...options, root: workspace });
  }

  #existing(path: string): string {
    const found = [this.options.folder, this.folder].map((base) => resolve(base, path)).find((one) => existsSync(one));
    if (found === undefined)
      throw new UserError(`${path} does not exist; check the path, or give none for the whole project`);
    return canonical(found);
  }

  run<Name extends Operation>(name: Name, request: RequestOf<Name>): Promise<ResultOf<Name>> {
    return this.#operations.run(name, request, Date.now() + this.options.timeoutSeconds * 1000);
  }

  /** Only a bad path throws. Any other failure is an incomplete result. */
  async check(named: readonly string[] = []): Promise<CheckResult> {
    const paths = named.map((path) => this.#existing(path));
    const outside = paths.find((path) => !isInside(this.workspace, path));
    if (outside) throw new UserError(`${outside} is outside the workspace ${this.workspace}; give paths inside it`);
    return this.run("check", { paths, wantsHints: this.options.minSeverity === "hint" }).catch((error) => {
      return { files: [], settled: [], checked: 0, excluded: 0, foreign: [], problems: [reasonOf(error)] };
    });
  }

  /** Renames, and says what it did and what that broke. */
  async rename(
    target: string,
    newName: string,
    dryRun: boolean,
    budget?: { characters: number; remedy: string },
  ): Promise<{ text: string; errors: number; incomplete: boolean }> {
    const { folder } = this;
    const { oldName, files, diff = "", broken } = await this.run("rename", { target, newName, dryRun, folder });
    const edits = files.reduce((sum, file) => sum + file.count, 0);
    const counts = `${oldName} to ${newName}: ${plural(edits, "edit")} in ${plural(files.length, "file")}`;
    if (!broken) return { text: `${diff}would rename ${counts}`, errors: 0, incomplete: false };
    const listed = files.slice(0, budget ? 30 : undefined).map(({ name, count }) => `${name} ${count}`);
    const after = answer(broken, { folder, minSeverity: "error", baseline: new Baseline(), onlyNew: true, budget });
    const text = `renamed ${counts} (${listed.join(", ")}${listed.length < files.length ? ", …" : ""})\n${wholeText(after)}`;
    return { text, errors: after.errors, incomplete: broken.problems.length > 0 };
  }

  close(): Promise<void> {
    return this.#operations.close();
  }
}
