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
