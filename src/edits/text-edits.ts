/** Turns a server's rename into new file contents, and writes all of them or none. */
import * as fs from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Position, TextEdit, WorkspaceEdit } from "vscode-languageserver-protocol";
import { pathOf } from "../base/paths.ts";
import { decodeText, encodeText } from "../base/text-file.ts";
import { reasonOf, UserError } from "../base/user-error.ts";

export interface FileEdit {
  readonly path: string;
  /** For messages. */
  readonly name: string;
  readonly before: Buffer;
  readonly after: Buffer;
  readonly count: number;
}

export function refuse(cause: string): never {
  throw new UserError(`${cause}; nothing was changed`);
}

export function editsByFile(edit: WorkspaceEdit | null): Map<string, TextEdit[]> {
  const byFile = new Map<string, TextEdit[]>();
  const add = (uri: string, edits: readonly TextEdit[]): void => {
    if (edits.length > 0) byFile.set(pathOf(uri), [...(byFile.get(pathOf(uri)) ?? []), ...edits]);
  };
  for (const change of edit?.documentChanges ?? []) {
    if ("kind" in change) refuse("this rename would also create, move or delete a file, which lspz does not do");
    add(change.textDocument.uri, change.edits as TextEdit[]);
  }
  if (!edit?.documentChanges) for (const [uri, edits] of Object.entries(edit?.changes ?? {})) add(uri, edits);
  return byFile;
}

export interface Renaming {
  readonly oldName: string;
  readonly newName: string;
}

/** `served` is the text that the server made its edits for. */
export function planFile(
  path: string,
  name: string,
  served: string | undefined,
  edits: readonly TextEdit[],
  renaming: Renaming,
): FileEdit {
  const before = attempt(`cannot read ${name}`, () => fs.readFileSync(path));
  const decoded = decodeText(before);
  const { text } = decoded;
  if (text !== served) refuse(`${name} changed during the rename; try again`);
  const offsetOf = offsets(text);
  const unique = new Map(
    edits.map((edit) => [JSON.stringify([offsetOf(edit.range.start), offsetOf(edit.range.end), edit.newText]), edit]),
  );
  const spans = [...unique.values()].map((edit) => ({
    edit,
    start: offsetOf(edit.range.start),
    end: offsetOf(edit.range.end),
  }));
  const lineEnd = /\r\n|\n|\r/.exec(text)?.[0] ?? "\n";
  let result = "";
  let copied = 0;
  for (const { edit, start, end } of spans.sort((a, b) => a.start - b.start || a.end - b.end)) {
    if (!(start >= copied && end >= start) || !touchesName(text, start, end, edit.newText, renaming)) {
      refuse(
        `the server's edit at ${name}:${edit.range.start.line + 1} is not on "${renaming.oldName}"; try again, or rename by hand`,
      );
    }
    result += text.slice(copied, start) + edit.newText.replace(/\r\n|\n/g, lineEnd);
    copied = end;
  }
  result += text.slice(copied);
  const after = encodeText({ ...decoded, text: result });
  if (decoded.encoding === "latin1" && after.toString("latin1") !== result)
    refuse(`${name} is not UTF-8, and cannot hold "${renaming.newName}"`);
  return { path, name, before, after, count: spans.length };
}

/** NaN for a position that the text does not have. */
function offsets(text: string): (position: Position) => number {
  const starts = [0, ...[...text.matchAll(/\r\n|\n|\r/g)].map((match) => match.index + match[0].length)];
  return ({ line, character }) => {
    const offset = (starts[line] ?? Number.NaN) + character;
    return offset <= (starts[line + 1] ?? text.length) ? offset : Number.NaN;
  };
}

/**
 * Most edits replace exactly the old name. Two other kinds are sound: a part of the name that spells the new one when
 * replaced, and the `name: ` or ` as name` that comes or goes beside it when a shorthand is expanded or collapsed.
 */
function touchesName(
  text: string,
  start: number,
  end: number,
  newText: string,
  { oldName, newName }: Renaming,
): boolean {
  const isWordAt = (at: number): boolean => /[\p{L}\p{N}_$]/u.test(text[at] ?? "");
  const isShorthand = (part: string): boolean =>
    part.split(/[\s:]+/).every((word) => ["", "as", oldName, newName].includes(word));
  const removed = text.slice(start, end);
  const editsShorthand = isShorthand(removed) && isShorthand(newText) && /:|\bas\b/.test(`${removed} ${newText}`);
  for (
    let at = text.indexOf(oldName, start - oldName.length);
    at >= 0 && at <= end;
    at = text.indexOf(oldName, at + 1)
  ) {
    const stop = at + oldName.length;
    if (isWordAt(at - 1) || isWordAt(stop)) continue;
    if ((start === at && end === stop) || editsShorthand) return true;
    if (start >= at && end <= stop && text.slice(at, start) + newText + text.slice(end, stop) === newName) return true;
  }
  return false;
}

function attempt<T>(what: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    if (error instanceof UserError) throw error;
    return refuse(`${what}: ${reasonOf(error)}`);
  }
}

/** Writes every new file beside its old one first, so that most failures come before anything has been replaced. */
export function writeAll(
  edits: readonly FileEdit[],
  replace: (from: string, to: string) => void = fs.renameSync,
): void {
  const stagedOf = ({ path }: FileEdit): string => join(dirname(path), `.${basename(path)}.${process.pid}.lspz`);
  const done: FileEdit[] = [];
  try {
    for (const edit of edits) attempt(`cannot write ${edit.name}`, () => stage(edit, stagedOf(edit)));
    for (const edit of edits) {
      attempt(`cannot write ${edit.name}`, () => {
        if (!fs.readFileSync(edit.path).equals(edit.before))
          refuse(`${edit.name} changed during the rename; try again`);
        // Replacing a file would part it from its other hard links.
        const inPlace = fs.statSync(edit.path).nlink > 1;
        if (!inPlace) replace(stagedOf(edit), edit.path);
        done.push(edit);
        if (inPlace) fs.writeFileSync(edit.path, edit.after);
      });
    }
  } catch (error) {
    const stuck = done.filter((edit) => !restored(edit)).map((edit) => edit.name);
    if (stuck.length === 0) throw error;
    throw new Error(
      `the rename failed, and ${stuck.join(", ")} could not be put back; restore them from version control`,
    );
  } finally {
    for (const edit of edits) if (fs.existsSync(stagedOf(edit))) fs.rmSync(stagedOf(edit));
  }
}

function stage({ path, name, after }: FileEdit, staged: string): void {
  const { mode, uid, gid } = fs.statSync(path);
  if ((mode & 0o222) === 0) refuse(`${name} is read-only; make it writable`);
  fs.accessSync(path, fs.constants.W_OK);
  fs.writeFileSync(staged, after, { flag: "wx", mode: 0o600 });
  const own = fs.statSync(staged);
  if (own.uid !== uid || own.gid !== gid) fs.chownSync(staged, uid, gid);
  fs.chmodSync(staged, mode);
}

function restored({ path, before }: FileEdit): boolean {
  try {
    fs.writeFileSync(path, before);
    return true;
  } catch {
    return false;
  }
}
