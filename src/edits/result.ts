import type { CheckResult } from "../workspace/result.ts";
export interface RenameResult {
  readonly oldName: string;
  readonly files: readonly { readonly name: string; readonly count: number }[];
  /** After a dry run. */
  readonly diff?: string;
  /** After a real one: the errors that were not there before. */
  readonly broken?: CheckResult;
}
