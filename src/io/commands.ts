/** Runs programs that do one job and exit. */
import type { Log } from "../base/log.ts";
import { settlesWithin } from "../base/time.ts";
import { Child } from "./child.ts";

export type Environment = Readonly<Record<string, string | undefined>>;

export interface Finished {
  readonly status: number;
  readonly stdout: string;
  readonly stderr: string;
  /** How it ended, for a message: "exited with status 2 (…)". */
  readonly ending: string;
  readonly wasKilled: boolean;
}

export interface Started {
  isRunning(): boolean;
  stop(): void;
  /** Gives it its input, and waits for its end. `words` are what the log calls it. */
  finish(input: string | undefined, words: readonly string[]): Promise<Finished>;
}

const VERSION = /v?\d+\.\d+[\w.+-]*/;
const VERSION_MS = 5000;

/** The commands of one owner, so that they can be counted and stopped together. */
export class Commands {
  readonly #running = new Set<Child>();
  readonly #log: Log;

  constructor(log: Log) {
    this.#log = log;
  }

  get pids(): number[] {
    return [...this.#running].map((child) => child.pid);
  }

  /** `env` is added to `base`. Throws `StartFailure`. */
  async run(
    command: readonly string[],
    cwd: string,
    env: Environment = {},
    base: Environment = process.env,
    input?: string,
  ): Promise<Finished> {
    return this.start(command, cwd, env, base).finish(input, command);
  }

  /** Like `run`, but the program is left to wait for its input. */
  start(command: readonly string[], cwd: string, env: Environment, base: Environment): Started {
    const errors: Uint8Array[] = [];
    const child = new Child(command, {
      cwd,
      env: { ...base, PWD: cwd, ...env },
      onStderr: (bytes) => void errors.push(bytes),
    });
    this.#running.add(child);
    void child.exited.then(() => this.#running.delete(child));
    return {
      isRunning: () => this.#running.has(child),
      stop: () => child.signal("SIGKILL"),
      finish: async (input, words) => {
        const began = Date.now();
        // A program that leaves without reading its input says why in its exit status.
        if (input) Promise.resolve(child.stdin.write([Buffer.from(input)])).catch(() => {});
        child.stdin.close();
        const [stdout, status] = await Promise.all([child.output(), child.exited]);
        this.#log.debug(`in ${cwd}, ${words.join(" ")}: status ${status} after ${Date.now() - began} ms`);
        const stderr = Buffer.concat(errors).toString();
        return { status, stdout, stderr, ending: child.describeExit(), wasKilled: child.wasKilled };
      },
    };
  }

  /** The version that a command prints, if it does. */
  async version(command: readonly string[], cwd: string): Promise<string | undefined> {
    const asked = this.run(command, cwd).catch(() => undefined);
    const finished = (await settlesWithin(asked, VERSION_MS)) ? await asked : undefined;
    return finished?.status === 0 ? versionIn(finished.stdout || finished.stderr) : undefined;
  }

  async stop(): Promise<void> {
    await Promise.all([...this.#running].map((child) => child.stop(0, "SIGKILL")));
  }
}

export function versionIn(text: string): string | undefined {
  // A build from source may have only a word such as "(devel)".
  return VERSION.exec(text)?.[0] ?? (text.trim().split(/\s/).at(-1)?.slice(0, 40) || undefined);
}
