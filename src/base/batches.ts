/** Enough requests in flight to keep a server busy, and few enough that a timeout leaves little queued in it. */
const IN_FLIGHT = 16;

export async function forEachInFlight<T>(
  items: readonly T[],
  action: (item: T) => Promise<void>,
  limit = IN_FLIGHT,
): Promise<void> {
  let next = 0;
  const work = async (): Promise<void> => {
    try {
      while (next < items.length) await action(items[next++] as T);
    } catch (error) {
      next = items.length;
      throw error;
    }
  };
  // All must have stopped before the caller moves on, or a late one would settle a file with an old answer.
  const outcomes = await Promise.allSettled(Array.from({ length: limit }, work));
  for (const outcome of outcomes) if (outcome.status === "rejected") throw outcome.reason;
}

/** Lets only so many pieces of work run at once, in the order in which they came. */
export class Slots {
  readonly #waiting: (() => void)[] = [];
  #free: number;

  constructor(count: number) {
    this.#free = count;
  }

  async take<T>(work: () => Promise<T>): Promise<T> {
    if (this.#free > 0) this.#free--;
    else await new Promise<void>((resolve) => this.#waiting.push(resolve));
    try {
      return await work();
    } finally {
      const next = this.#waiting.shift();
      if (next) next();
      else this.#free++;
    }
  }
}
