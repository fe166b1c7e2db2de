export const EXIT = { ok: 0, errors: 1, usage: 2, incomplete: 3 } as const;

/** An incomplete answer outranks errors, since the errors that are listed may not be all. */
export function exitFor({ errors, isIncomplete }: { errors: number; isIncomplete: boolean }): number {
  return isIncomplete ? EXIT.incomplete : errors > 0 ? EXIT.errors : EXIT.ok;
}
