/** A tool's program that is started ahead of its next run. */
import { ANSWER_LEAVES_MS } from "../../base/time.ts";
import type { Started } from "../../io/commands.ts";

/** Each takes memory while it waits, and a monorepo may have a task for every package. */
const MAX_WAITING = 4;

const all = new Set<Standby>();

export class Standby {
  #key: string | undefined;
  #timer: Timer | undefined;
  #started: Started | undefined;

  /** `key` stands for the program and the variables that it is started with. */
  startSoon(key: string, start: () => Started | undefined): void {
    this.dismiss();
    this.#key = key;
    this.#timer = setTimeout(() => {
      try {
        this.#started = start();
      } catch {
        // The next run starts the program itself, and reports whatever is wrong with it.
      }
    }, ANSWER_LEAVES_MS);
    all.add(this);
    for (const oldest of [...all].slice(0, -MAX_WAITING)) oldest.dismiss();
  }

  /** The process, if it is still there and was started for this key. It serves one run. */
  take(key: string): Started | undefined {
    const started = this.#key === key ? this.#started : undefined;
    if (started) this.#started = undefined;
    this.dismiss();
    return started?.isRunning() ? started : undefined;
  }

  dismiss(): void {
    clearTimeout(this.#timer);
    this.#started?.stop();
    this.#started = undefined;
    all.delete(this);
  }
}
