/**
 * One checker's jobs, one at a time. A job that outlasts its caller's time goes on, and the
 * checker keeps what it learns, so the next job starts from there.
 */
import type { Diagnostic } from "vscode-languageserver-protocol";
import type { Log } from "../../base/log.ts";
import { settlesWithin, Turns, timeUntil } from "../../base/time.ts";
import { reasonOf } from "../../base/user-error.ts";
import { MissingProgram } from "../../io/programs.ts";
import type { Checker, Job } from "../tools/checker.ts";
import { failure, isError, type Skip, type Verdicts } from "../verdicts.ts";

/** What one checker said in one job. */
export interface Outcome {
  readonly settled: Map<string, readonly Diagnostic[]>;
  readonly mentioned: Map<string, readonly Diagnostic[]>;
  readonly skipped: Map<string, Skip>;
  /** For each settled file, the time after which no edit can have changed its verdict. */
  readonly readBy: Map<string, number>;
  /** What holds for every file that got no verdict. */
  rest?: Skip;
  /** Why the answer is incomplete although every file has a verdict. */
  alsoMissed?: Skip;
  isReused?: boolean;
}

export function emptyOutcome(): Outcome {
  return { settled: new Map(), mentioned: new Map(), skipped: new Map(), readBy: new Map() };
}

export function saidOf(path: string, { settled, mentioned }: Outcome): readonly Diagnostic[] {
  return settled.get(path) ?? mentioned.get(path) ?? [];
}

export function filesSpokenOf({ settled, mentioned }: Outcome): string[] {
  return [...new Set([...settled.keys(), ...mentioned.keys()])];
}

export function errorsIn(outcome: Outcome): { path: string; diagnostic: Diagnostic }[] {
  return filesSpokenOf(outcome).flatMap((path) =>
    saidOf(path, outcome).flatMap((diagnostic) => (isError(diagnostic) ? [{ path, diagnostic }] : [])),
  );
}

export function verdictsInto(outcome: Outcome): Verdicts {
  const { settled, mentioned, skipped, readBy } = outcome;
  let allReadAt: number | undefined;
  return {
    haveRead() {
      allReadAt = Date.now();
    },
    areReused() {
      outcome.isReused = true;
    },
    settle(path, diagnostics) {
      settled.set(path, diagnostics);
      readBy.set(path, allReadAt ?? Date.now());
    },
    mention: (path, diagnostics) => void mentioned.set(path, diagnostics),
    skip: (path, why) => void skipped.set(path, why),
  };
}

export class Runner {
  readonly name: string;
  readonly checker: Checker;
  readonly #log: Log;
  readonly #turns = new Turns();
  /** The jobs that are waiting or running, each with whether its caller has gone. */
  readonly #jobs = new Map<AbortController, { isAbandoned: boolean }>();

  constructor(name: string, checker: Checker, log: Log) {
    this.name = name;
    this.checker = checker;
    this.#log = log;
  }

  cancel(): void {
    for (const controller of this.#jobs.keys()) controller.abort(new Error(`${this.name} was stopped`));
  }

  /**
   * Fills `outcome` as the job goes on. Resolves at its end with true, or at the deadline with false. `around` runs
   * the job once its turn has come.
   */
  async run(
    job: Job,
    outcome: Outcome,
    deadline: number,
    around: (work: () => Promise<void>) => Promise<void>,
  ): Promise<boolean> {
    // An earlier job began on an earlier state of the disk, so it cannot answer this call.
    for (const [earlier, { isAbandoned }] of this.#jobs) if (isAbandoned) earlier.abort(new Error("was superseded"));
    const controller = new AbortController();
    const { signal } = controller;
    const state = { isAbandoned: false };
    this.#jobs.set(controller, state);
    const work = async (): Promise<void> => {
      signal.throwIfAborted();
      const began = Date.now();
      await this.checker.check(job, verdictsInto(outcome), signal);
      this.#log.debug(`${this.name} settled ${outcome.settled.size} files in ${Date.now() - began} ms`);
    };
    const finished = this.#turns
      .take(signal, () => around(work))
      .catch((error) => {
        this.#log.debug(`${this.name} stopped early: ${reasonOf(error)}`);
        outcome.rest = failure(reasonOf(error), error instanceof MissingProgram ? "missing" : "failed");
      })
      .finally(() => this.#jobs.delete(controller));
    state.isAbandoned = !(await settlesWithin(finished, timeUntil(deadline)));
    if (state.isAbandoned) outcome.rest = failure(`${this.name} timed out; try again, or raise --timeout`, "timeout");
    return !state.isAbandoned;
  }
}
