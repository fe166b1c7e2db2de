/**
 * mypy's quick answer. The command gives the first one, since it has a cache on disk and dmypy has none. dmypy starts
 * behind the first answer after an edit, so a run with no daemon never pays for it and nobody waits for it.
 */

import type { Log } from "../../../base/log.ts";
import { reasonOf } from "../../../base/user-error.ts";
import type { Project } from "../../languages/language.ts";
import type { Verdicts } from "../../verdicts.ts";
import type { Checker, CheckerFacts, CheckerSpec, Job } from "../checker.ts";
import type { PrintedFinding } from "../command.ts";
import { type Answer, answerOf, giveVerdicts } from "../command-checker.ts";
import type { Task } from "../tool.ts";
import { Dmypy, interpreterBehind, type Reply } from "./dmypy.ts";
import { findingsIn, withoutOwnImports } from "./output.ts";
import { mypyProgram } from "./program.ts";
import type { Setup } from "./setup.ts";

export function warmMypy(setup: Setup): CheckerSpec | undefined {
  const python = setup.program && interpreterBehind(setup.program);
  if (!python) return undefined;
  const program = mypyProgram(setup);
  return {
    key: `dmypy ${program.key}`,
    name: "mypy",
    keepsEnvironment: true,
    create: (log) => new WarmMypy(python, setup, program.create(log), log),
  };
}

/** What `local_partial_types` adds is a missing annotation, or a variable that stays None. */
function mayBeOfPartialType({ code, message }: PrintedFinding): boolean {
  return code === "var-annotated" || code === "unreachable" || code === "unused-ignore" || message.includes('"None"');
}

/** Undefined where only the command can be trusted. */
function answerFrom(
  { lines, checked = [], hasOtherPartialTypes }: Reply,
  task: Task,
  { isIsolated }: Setup,
): Answer | undefined {
  const all = findingsIn(lines ?? []);
  const findings = isIsolated ? withoutOwnImports(all) : all;
  if (!lines || (hasOtherPartialTypes && findings.some(mayBeOfPartialType))) return undefined;
  const status = Number(findings.some(({ severity }) => severity === "error"));
  return answerOf({ findings, covers: checked }, { status }, { task, folder: task.folder }, { columns: "bytes" });
}

/** It may crash on one edit and do well after it, but a project that it refuses is not tried for ever. */
const MAX_FAILURES = 3;

class WarmMypy implements Checker {
  readonly #python: string;
  readonly #setup: Setup;
  readonly #program: Checker;
  readonly #log: Log;
  #dmypy: Dmypy | undefined;
  /** dmypy's last word, once it has built the project. */
  #last: { readonly answer?: Answer } | undefined;
  #firstMoment: number | undefined;
  #failures = 0;

  constructor(python: string, setup: Setup, program: Checker, log: Log) {
    this.#python = python;
    this.#setup = setup;
    this.#program = program;
    this.#log = log;
  }

  get pids(): number[] {
    return [...(this.#dmypy ? [this.#dmypy.pid] : []), ...this.#program.pids];
  }

  async check(job: Job, verdicts: Verdicts, signal: AbortSignal): Promise<void> {
    this.#firstMoment ??= job.changes().now;
    const answer = await this.#ask(job);
    if (answer)
      return giveVerdicts(
        answer,
        job.parts.flatMap((part) => part.files),
        verdicts,
      );
    await this.#program.check(job, verdicts, signal);
    const isEdited = job.changes().now !== this.#firstMoment;
    if (isEdited && !this.#dmypy && this.#failures < MAX_FAILURES && !signal.aborted) void this.#start(job);
  }

  async #ask(job: Job): Promise<Answer | undefined> {
    const dmypy = this.#dmypy;
    if (!dmypy || !this.#last) return undefined;
    const changes = dmypy.takeChanges(job);
    if (!changes) await this.#drop(dmypy);
    else if (changes.length > 0) await this.#update(dmypy, dmypy.check(changes, job), job);
    if (this.#last?.answer) this.#log.debug(`dmypy answers in ${this.#setup.folder}`);
    return this.#last?.answer;
  }

  async #start(job: Job): Promise<void> {
    try {
      this.#dmypy = new Dmypy(this.#python, this.#setup, job);
    } catch (error) {
      return this.#noteFailure(error);
    }
    await this.#update(this.#dmypy, this.#dmypy.check([], job), job);
  }

  async #update(dmypy: Dmypy, asked: Promise<Reply>, { parts }: Job): Promise<void> {
    try {
      const reply = await asked;
      if (reply.isBlocked && !reply.isBuilt) return await this.#drop(dmypy);
      if (this.#dmypy === dmypy) this.#last = { answer: answerFrom(reply, parts[0]?.task as Task, this.#setup) };
    } catch (error) {
      if (this.#dmypy === dmypy) this.#noteFailure(error);
      await this.#drop(dmypy);
    }
  }

  #noteFailure(error: unknown): void {
    this.#failures++;
    this.#log.debug(`mypy's command answers in place of dmypy: ${reasonOf(error)}`);
  }

  async #drop(dmypy: Dmypy | undefined): Promise<void> {
    if (this.#dmypy === dmypy) [this.#dmypy, this.#last] = [undefined, undefined];
    await dmypy?.stop();
  }

  describe(project: Project): Promise<CheckerFacts> {
    return this.#program.describe(project);
  }

  async stop(): Promise<void> {
    await Promise.all([this.#drop(this.#dmypy), this.#program.stop()]);
  }
}
