/** The work of warm checkers behind an answer that has been given: starting, and being compared with their programs. */
import { ANSWER_LEAVES_MS } from "../../base/time.ts";
import type { Task } from "../tools/tool.ts";

/** Starts the work unless it has begun, and gives its end. */
type Work = () => Promise<void> | undefined;

export class Behind {
  /** By the task's key. */
  readonly #works = new Map<string, Work>();

  /** The work begins once the answer has left, or sooner if `hurry` is called. */
  add(tasks: readonly Task[], start: () => Promise<void>): void {
    let hasBegun = false;
    let ended: Promise<void> | undefined;
    const forget = (): void => {
      for (const { key } of tasks) if (this.#works.get(key) === work) this.#works.delete(key);
    };
    const work: Work = () => {
      if (hasBegun) return ended;
      hasBegun = true;
      ended = start();
      ended.then(forget, forget);
      return ended;
    };
    for (const { key } of tasks) this.#works.set(key, work);
    setTimeout(() => this.hurry(tasks), ANSWER_LEAVES_MS);
  }

  has(tasks: readonly Task[]): boolean {
    return tasks.some(({ key }) => this.#works.has(key));
  }

  /** Begins the work on these tasks, so that it has its turn before any later job. Gives its ends. */
  hurry(tasks: readonly Task[]): (Promise<void> | undefined)[] {
    return tasks.map(({ key }) => this.#works.get(key)?.());
  }

  /** What has not begun never will. */
  cancel(): void {
    this.#works.clear();
  }
}
