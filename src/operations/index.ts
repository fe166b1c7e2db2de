/** The three things that can be asked of a workspace, whether it is in this process or in the daemon. */
import { settlesWithin } from "../base/time.ts";
import type { UserServers } from "../client/record.ts";
import { Pool } from "../workspace/pool.ts";
import { type CheckRequest, type CheckResult, check } from "./check.ts";
import { type RenameRequest, type RenameResult, rename } from "./rename.ts";
import { type SymbolRequest, symbol } from "./symbol.ts";

interface Contract {
  check: [CheckRequest, CheckResult];
  symbol: [SymbolRequest, string];
  rename: [RenameRequest, RenameResult];
}

export type Operation = keyof Contract;
export type RequestOf<Name extends Operation> = Contract[Name][0];
export type ResultOf<Name extends Operation> = Contract[Name][1];

export interface Operations {
  /** `deadline` is in milliseconds since the epoch. A `UserError` is the asker's mistake. */
  run<Name extends Operation>(name: Name, request: RequestOf<Name>, deadline: number): Promise<ResultOf<Name>>;
  close(): Promise<void>;
}

const IMPLEMENTATIONS: {
  [Name in Operation]: (pool: Pool, request: RequestOf<Name>, deadline: number) => Promise<ResultOf<Name>>;
} = {
  check,
  symbol,
  rename,
};

/** Runs one operation at a time, since each one brings the servers in step with the disk. */
export class LocalWorkspace implements Operations {
  readonly pool: Pool;
  #last: Promise<unknown> = Promise.resolve();

  constructor(root: string, servers: UserServers) {
    this.pool = new Pool(root, servers);
  }

  run<Name extends Operation>(name: Name, request: RequestOf<Name>, deadline: number): Promise<ResultOf<Name>> {
    const previous = this.#last;
    const result = settlesWithin(previous, Math.min(2 ** 31 - 1, deadline - Date.now())).then((isOurTurn) => {
      if (!isOurTurn) throw new Error("timed out behind an earlier request; try again, or raise --timeout");
      return IMPLEMENTATIONS[name](this.pool, request, deadline);
    });
    this.#last = Promise.allSettled([previous, result]).then(() => {});
    return result;
  }

  close(): Promise<void> {
    return this.pool.stop();
  }
}
