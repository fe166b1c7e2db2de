/** Runs a tool's own program for one task. Columns, exit statuses, coverage and reuse are dealt with here, once. */

import { mkdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { projectCache } from "../../base/cache-upkeep.ts";
import { digest } from "../../base/folders.ts";
import type { Log } from "../../base/log.ts";
import { ancestors, canonical, extensionOf } from "../../base/paths.ts";
import { type FileEvent, Stamps } from "../../base/stamps.ts";
import { Commands, type Environment, type Finished } from "../../io/commands.ts";
import { environmentKey, lastingVariables } from "../../io/environment.ts";
import { MissingProgram, requireProgram } from "../../io/programs.ts";
import type { Project } from "../languages/language.ts";
import { isError, leftOut, type Skip, type Verdicts } from "../verdicts.ts";
import type { Checker, CheckerFacts, CheckerSpec, Job } from "./checker.ts";
import { type Command, type Reading, Refusal, type Run } from "./command.ts";
import { type DiagnosticsByFile, diagnosticsOf, gradedByOutcome } from "./diagnostics.ts";
import { Standby } from "./standby.ts";
import { portableHash, shelfFor } from "./store/lookup.ts";
import { ProgramResults, type StoredRun } from "./store/programs.ts";
import { programOf, type Task } from "./tool.ts";

const MAX_LAST_WORDS = 300;
const MAX_NAMED_FILES = 100;
/** Installing or removing a package changes one of these. */
const INSTALL_MARKS = ["", ".bin", "@types", ".package-lock.json", ".modules.yaml", ".yarn-state.yml"];

export interface Answer {
  readonly diagnostics: DiagnosticsByFile;
  readonly covered: ReadonlySet<string>;
  whyUnread(path: string): Skip;
}

/** An answer, with all that has to be the same for it to hold. */
interface Kept {
  readonly answer: Answer;
  readonly key: string;
  readonly asked: ReadonlySet<string>;
  readonly moment: number;
  readonly reads: Stamps;
}

/** `key` is the task's. */
export function commandSpec(command: Command, name: string, key: string): CheckerSpec {
  return { key: `program ${key}`, name, create: (log) => new CommandChecker(command, name, log) };
}

/** Makes the task's folder for caches and output. */
function scratchOf({ folder, tool, key }: Task): string {
  const scratch = join(projectCache(folder), `${tool.name.replace(/\W/g, "-")}-${digest(key)}`);
  mkdirSync(scratch, { recursive: true });
  return scratch;
}

export function installMarksAround(folder: string): string[] {
  return ancestors(folder).flatMap((above) => INSTALL_MARKS.map((name) => join(above, "node_modules", name)));
}

/** What the program last said, on one line. */
function lastWordsOf({ stdout, stderr, ending }: Finished): string {
  const words = Bun.stripANSI(stderr.trim() || stdout.trim() || `it ${ending}`).replace(/\s+/g, " ");
  return words.length > MAX_LAST_WORDS ? `${words.slice(0, MAX_LAST_WORDS)}…` : words;
}

/** Those that were edited, and those that had findings. Undefined unless all are sources that the earlier answer covered. */
function sourcesInDoubt(changes: readonly FileEvent[], earlier: Answer, { tool }: Task): string[] | undefined {
  const paths = [...new Set([...changes.map(({ path }) => path), ...earlier.diagnostics.keys()])];
  const isSource = (path: string): boolean => earlier.covered.has(path) && tool.extensions.includes(extensionOf(path));
  return changes.every(({ kind }) => kind === "changed") && paths.every(isSource) ? paths : undefined;
}

class CommandChecker implements Checker {
  readonly #command: Command;
  readonly #name: string;
  readonly #results: ProgramResults;
  readonly #commands: Commands;
  readonly #standby = new Standby();
  #program: readonly string[] | undefined;
  #kept: Kept | undefined;
  /** The files that the task's targets led to in its last whole run. */
  #reached: ReadonlySet<string> = new Set();

  constructor(command: Command, name: string, log: Log) {
    this.#command = command;
    this.#name = name;
    this.#results = new ProgramResults(log);
    this.#commands = new Commands(log);
  }

  get pids(): number[] {
    return this.#commands.pids;
  }

  async check(job: Job, verdicts: Verdicts): Promise<void> {
    const run = this.#prepare(job);
    const earlier = this.#earlier(job, run);
    if (earlier?.isCurrent) {
      verdicts.areReused?.();
      return giveVerdicts(earlier.answer, run.files, verdicts);
    }
    const narrowed = this.#narrowed(job, run);
    if (narrowed) {
      const { answer } = await this.#run(this.#command.args(narrowed), narrowed);
      return giveVerdicts(answer, run.files, verdicts);
    }
    const stored = this.#storedRun(run);
    if (stored && !job.mustRun && (await this.#results.retell(stored, verdicts))) return;
    const began = Date.now();
    const { answer, reading } = await this.#runAndKeep(job, run, earlier?.edited);
    this.#reached = answer.covered;
    const tell = (to: Verdicts): void => giveVerdicts(answer, run.files, to);
    tell(verdicts);
    if (job.expectsMore) this.#standBy(run);
    if (stored && reading.traces) this.#results.storeSoon(stored, tell, reading.traces, began);
  }

  #narrowed({ isWhole }: Job, run: Run): Run | undefined {
    const { files, task } = run;
    const isFew = !isWhole && files.length > 0 && files.length <= MAX_NAMED_FILES;
    if (!this.#command.judgesFilesAlone || !isFew || !files.every((path) => this.#reached.has(path))) return undefined;
    return { ...run, task: { ...task, targets: [...files] } };
  }

  async recall(job: Job, verdicts: Verdicts): Promise<boolean> {
    const stored = this.#command.storedBy && this.#storedRun(this.#prepare(job));
    return stored !== undefined && this.#results.retell(stored, verdicts);
  }

  #storedRun(run: Run): StoredRun | undefined {
    const { storedBy } = this.#command;
    if (!storedBy) return undefined;
    const { task, folder, scratch, workspace, env, files } = run;
    const words = [...(this.#program ?? []), ...this.#command.args(run)].map((word) => word.replace(scratch, ""));
    const shelf = shelfFor(workspace, [folder, task.commandLine, task.basis, words]);
    const question = portableHash([this.#command.env?.(run), lastingVariables(env), files], shelf.top);
    return { shelf, question, circumstances: () => storedBy(run) };
  }

  #prepare({ parts, workspace, env: callers }: Job): Run {
    const task = parts[0]?.task as Task;
    const { folder, tool } = task;
    const scratch = scratchOf(task);
    const find = (name: string): string[] => [requireProgram(name, { root: folder, workspace }, tool.install)];
    const run: Run = {
      task,
      workspace,
      folder,
      scratch,
      files: parts.flatMap((part) => part.files),
      env: { ...callers, ...task.env },
      ask: (args, other, env) => {
        const command = [...(other ? find(other) : (this.#program ?? [])), ...args];
        return this.#commands.run(command, folder, { ...this.#ownVariables(run), ...env }, run.env);
      },
    };
    const { program = programOf(tool) } = this.#command;
    this.#program = typeof program === "string" ? find(program) : program(run);
    return run;
  }

  #ownVariables(run: Run): Environment {
    return { NO_COLOR: "1", FORCE_COLOR: undefined, ...this.#command.env?.(run) };
  }

  #standBy(run: Run): void {
    const { standby } = this.#command;
    if (!standby) return;
    const program = this.#program?.[0] as string;
    this.#standby.startSoon(this.#keyOf(run), () => {
      const command = standby(program);
      return command && this.#commands.start(command, run.folder, this.#ownVariables(run), run.env);
    });
  }

  #keyOf(run: Run): string {
    return JSON.stringify([this.#program, this.#command.args(run), environmentKey(run.env)]);
  }

  /** The answer of its last run in this process, and how that stands to the disk now. */
  #earlier(job: Job, run: Run): { answer: Answer; isCurrent: boolean; edited?: string[] } | undefined {
    const kept = this.#kept;
    this.#kept = undefined;
    if (!kept || job.mustRun || kept.key !== this.#keyOf(run)) return undefined;
    const { answer, asked, moment, reads } = kept;
    const changes = [...job.changes().since(moment), ...reads.look()];
    const isCurrent = changes.length === 0 && run.files.every((path) => asked.has(path) || answer.covered.has(path));
    if (isCurrent) this.#kept = kept;
    return { answer, isCurrent, edited: sourcesInDoubt(changes, answer, run.task) };
  }

  async #runAndKeep(job: Job, run: Run, edited?: string[]): Promise<{ answer: Answer; reading: Reading }> {
    const args = this.#command.args(run);
    if (!this.#command.isReused) return this.#run(args, run);
    const [key, moment] = [this.#keyOf(run), job.changes().now];
    const reads = new Stamps();
    const configs = Object.keys(run.task.tool.markers ?? {});
    reads.follow([
      ...(this.#program ?? []),
      ...ancestors(run.folder).flatMap((folder) => configs.map((name) => join(folder, name))),
      ...installMarksAround(run.folder),
    ]);
    const began = Date.now();
    const { answer, reading } = await this.#run(args, run, edited);
    const others = [...(reading.reads ?? [])].map((path) => resolve(run.folder, path));
    const unfollowed = [...answer.covered, ...others].filter((path) => !job.changes().follows(path));
    reads.follow(unfollowed, began);
    this.#kept = { answer, key, moment, reads, asked: new Set(run.files) };
    return { answer, reading };
  }

  async #run(args: readonly string[], run: Run, edited?: string[]): Promise<{ answer: Answer; reading: Reading }> {
    this.#command.prepare?.(run, edited);
    const waiting = this.#command.standby && this.#standby.take(this.#keyOf(run));
    const words = [...(this.#program ?? []), ...args];
    const finished = await (waiting ? waiting.finish(`${JSON.stringify(args)}\n`, words) : run.ask(args));
    try {
      if (finished.wasKilled) throw new Error("it was killed");
      const reading = await this.#command.read(finished, run);
      return { reading, answer: answerOf(reading, finished, run, this.#command) };
    } catch (error) {
      if (error instanceof MissingProgram) throw error;
      const said = error instanceof Refusal ? { ...finished, stderr: error.message } : finished;
      const cause = finished.wasKilled ? `it ${finished.ending}` : lastWordsOf(said);
      throw new Error(`${this.#name} failed: ${cause}; run ${run.task.commandLine} to see more`);
    }
  }

  async describe({ root }: Project): Promise<CheckerFacts> {
    const command = this.#program;
    const { versionArgs = ["--version"] } = this.#command;
    const version = command && (await this.#commands.version([...command, ...versionArgs], root));
    return { name: this.#name, command, version };
  }

  async stop(): Promise<void> {
    this.#standby.dismiss();
    await this.#results.flush();
    await this.#commands.stop();
  }
}

export function giveVerdicts(
  { diagnostics, covered, whyUnread }: Answer,
  files: readonly string[],
  verdicts: Verdicts,
): void {
  for (const [path, list] of diagnostics) verdicts.mention(path, list);
  for (const path of covered) verdicts.settle(path, diagnostics.get(path) ?? []);
  for (const path of files.filter((file) => !covered.has(file))) {
    // A program may name a file by the path that a link leads to.
    if (covered.has(canonical(path))) verdicts.settle(path, diagnostics.get(path) ?? []);
    else verdicts.skip(path, whyUnread(path));
  }
}

/** Throws if the program has not done its work. */
export function answerOf(
  reading: Reading,
  { status }: Pick<Finished, "status">,
  { task, folder }: Pick<Run, "task" | "folder">,
  { columns }: Pick<Command, "columns">,
): Answer {
  const { name } = task.tool;
  const { hasFailed = status !== 0, stoppedAt } = reading;
  const found = diagnosticsOf(reading.findings, { folder, columns, source: name });
  if (hasFailed && found.size === 0) throw new Error("it failed, and named no fault");
  // A checker that the project did not ask for has no say in how strict the project is.
  const mayFail = task.basis !== "default" || task.tool.role !== "checker" || [...found.values()].flat().some(isError);
  const covered = new Set([...reading.covers].map((path) => resolve(folder, path)));
  if (stoppedAt === undefined) for (const path of found.keys()) covered.add(path);
  const unread: Skip =
    stoppedAt === undefined
      ? leftOut(`not read by ${name}`, "add it to that tool's config or targets")
      : { state: "blocked", by: resolve(folder, stoppedAt) };
  return {
    covered,
    diagnostics: gradedByOutcome(found, hasFailed && mayFail),
    whyUnread: (path) => reading.whyUnread?.(path) ?? unread,
  };
}
