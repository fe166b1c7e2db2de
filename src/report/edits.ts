/** What a rename did, and what that broke. */

import { plural, someOf } from "../base/words.ts";
import type { RenameResult } from "../edits/result.ts";
import { Baseline } from "./baseline.ts";
import { select } from "./select.ts";
import type { Answer, TextOptions } from "./text.ts";
import { textAnswer } from "./text.ts";

const MAX_FILES = 30;

export function renameAnswer(result: RenameResult, newName: string, options: TextOptions): Omit<Answer, "shown"> {
  const { oldName, files, diff = "", broken } = result;
  const edits = files.reduce((sum, file) => sum + file.count, 0);
  const counts = `${oldName} to ${newName}: ${plural(edits, "edit")} in ${plural(files.length, "file")}`;
  if (!broken) return { text: `${diff}would rename ${counts}`, errors: 0, isIncomplete: false };
  const listed = someOf(
    files.map(({ name, count }) => `${name} ${count}`),
    MAX_FILES,
  );
  const after = textAnswer(select(broken, { minSeverity: "error", baseline: new Baseline(), onlyNew: true }), options);
  return { ...after, text: `renamed ${counts} (${listed})\n${after.text}` };
}
