/** What runs a task: a tool's own program, a compiler kept warm, or a language server. */

import type { Log } from "../../base/log.ts";
import type { Environment } from "../../io/commands.ts";
import type { Project } from "../languages/language.ts";
import type { Client } from "../lsp/client.ts";
import type { Verdicts } from "../verdicts.ts";
import type { Changes } from "./changes.ts";
import type { Task } from "./tool.ts";

export interface CheckerSpec {
  /** Tasks with the same key share one checker. */
  readonly key: string;
  readonly name: string;
  /** It keeps the variables that it was started with, so a caller with other ones gets a checker of its own. */
  readonly keepsEnvironment?: boolean;
  /** Set where the checker is this project's language server, which the pool owns since navigation uses it too. */
  readonly served?: Project;
  /** From this many files on, its first answer takes much longer than the tool's own program does. */
  readonly slowToStartFrom?: number;
  create(log: Log): Checker;
}

export interface Checker {
  /** The processes that it has running, each the leader of its group. */
  readonly pids: readonly number[];
  /**
   * Gives a verdict on each file of the job, for what is on disk now, edited files first. One job runs at a time.
   * When `signal` is aborted another job is waiting, and this one should end if that loses no work.
   */
  check(job: Job, verdicts: Verdicts, signal: AbortSignal): Promise<void>;
  /** Gives the job's verdicts from a stored result, if one holds for what is on disk now, and says whether it did. */
  recall?(job: Job, verdicts: Verdicts): Promise<boolean>;
  /** Its program has disagreed with it, so what it has stored is not to be believed. */
  forget?(): void;
  describe(project: Project): Promise<CheckerFacts>;
  stop(): Promise<void>;
}

export interface Part<Own extends Project = Project> {
  readonly task: Task;
  readonly project: Own;
  readonly files: readonly string[];
}

export interface Job<Own extends Project = Project> {
  readonly workspace: string;
  /** One for each task and project. A tool's own program gets the parts of a single task. */
  readonly parts: readonly Part<Own>[];
  /** No paths were named, so whatever else the projects' builds hold is wanted too. */
  readonly isWhole: boolean;
  readonly wantsHints: boolean;
  /** An answer from an earlier run is in doubt, and must not be given again. */
  readonly mustRun?: boolean;
  /** More checks are likely to follow in this process, so work ahead of them pays. */
  readonly expectsMore: boolean;
  /** The caller's variables. A program is run with these, and not with the daemon's. */
  readonly env: Environment;
  /** Every file that the survey saw. It is the same list for as long as none comes or goes. */
  readonly surveyed: readonly string[];
  /** Whether a file is a source of any project, and so is accounted for whether or not this job speaks of it. */
  isPlanned(path: string): boolean;
  /** The history of the workspace's files, up to date for this request. */
  changes(): Changes;
  /** Runs `work` on a project's language server. */
  withServer<T>(project: Project, signal: AbortSignal, work: (client: Client) => Promise<T>): Promise<T>;
}

export interface CheckerFacts {
  readonly name: string;
  readonly command?: readonly string[];
  readonly version?: string;
}
