/** A tool's program that has been started ahead of its next run. */
import type { Started } from "../../io/commands.ts";

/** Each takes memory while it waits, and a monorepo may have a task for every package. */
const MAX_WAITING = 4;

const all = new Set<Standby>();

export class Standby {
  #waiting: { readonly key: string; readonly started: Started } | undefined;

  /** `key` stands for the program and the variables that it was started with. */
  keep(key: string, started: Started): void {
    this.#dismiss();
    this.#waiting = { key, started };
    all.add(this);
    for (const oldest of [...all].slice(0, -MAX_WAITING)) oldest.#dismiss();
  }

  /** The process, if it is still there and was started for this key. It serves one run. */
  take(key: string): Started | undefined {
    const started = this.#waiting?.key === key ? this.#waiting.started : undefined;
    if (started) this.#waiting = undefined;
    this.#dismiss();
    return started?.isRunning() ? started : undefined;
  }

  #dismiss(): void {
    this.#waiting?.started.stop();
    this.#waiting = undefined;
    all.delete(this);
  }
}
