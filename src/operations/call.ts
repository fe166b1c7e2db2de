import type { Pool } from "../workspace/pool.ts";

/** Who is asking for an operation, and how long they will wait. */
export interface Caller {
  /** In milliseconds since the epoch. */
  readonly deadline: number;
  /** Aborted once the caller has gone. */
  readonly gone: AbortSignal;
  /** Receives a line about long work, now and then. */
  progress(line: string): void;
}

export interface Call extends Caller {
  readonly pool: Pool;
}
