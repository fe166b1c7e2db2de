/** Work that nobody waits for begins this long after an answer, whose caller then has the cores for printing it. */
export const ANSWER_LEAVES_MS = 50;

/** Whether `promise` settled within `ms`. No timer is left behind to keep the process alive. */
export async function settlesWithin(promise: Promise<unknown>, ms: number): Promise<boolean> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const late = new Promise<boolean>((resolve) => {
    timer = setTimeout(resolve, ms, false);
  });
  const done = (): boolean => true;
  try {
    return await Promise.race([promise.then(done, done), late]);
  } finally {
    clearTimeout(timer);
  }
}

export interface Latch<T> {
  readonly promise: Promise<T>;
  readonly open: (value: T) => void;
}

export function latch<T = void>(): Latch<T> {
  let open: (value: T) => void = () => {};
  const promise = new Promise<T>((resolve) => {
    open = resolve;
  });
  return { promise, open };
}

/** The milliseconds until `deadline`, as a timer can take them. */
export function timeUntil(deadline: number): number {
  return Math.min(2 ** 31 - 1, Math.max(0, deadline - Date.now()));
}

export class TimedOut extends Error {}

/** Gives something that serves one user at a time to each in turn. */
export class Turns {
  #last: Promise<unknown> = Promise.resolve();

  /** Throws the signal's reason, without running `work`, if it is aborted before the turn comes. */
  take<T>(signal: AbortSignal, work: () => Promise<T>): Promise<T> {
    const previous = this.#last;
    const result = unlessAborted(previous, signal).then(work);
    this.#last = Promise.allSettled([previous, result]).then(() => {});
    return result;
  }
}

/** Settles as `promise` does, or rejects with the signal's reason as soon as that is aborted. */
export function unlessAborted<T>(promise: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort);
    promise.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}

/** Runs `work` with a signal that is aborted with `TimedOut` at the deadline, or when `outer` is. */
export async function withDeadline<T>(
  deadline: number,
  work: (signal: AbortSignal) => Promise<T>,
  outer?: AbortSignal,
): Promise<T> {
  const controller = new AbortController();
  const timer = setTimeout(() => controller.abort(new TimedOut()), timeUntil(deadline));
  try {
    return await work(outer ? AbortSignal.any([controller.signal, outer]) : controller.signal);
  } finally {
    clearTimeout(timer);
  }
}
