/**
 * A view of the disk that remembers every answer that it gave, "no such file" included. Whatever was worked out from
 * those answers alone still holds for as long as `refresh` finds none of them out of date.
 */
import { join } from "node:path";
import { entriesIn, type Fact, type FolderEntry, type Kind, kindAt, parseEntries, spellEntries } from "./facts.ts";
import { readSource } from "./files.ts";
import { remembered } from "./groups.ts";
import { hashOf } from "./hash.ts";
import { canonical } from "./paths.ts";
import { isSurelyUnchanged, type Stamp, Stamps, stampOf } from "./stamps.ts";

export interface DiskChanges {
  /** Files whose text is different, each with the text that it had. */
  readonly edited: ReadonlyMap<string, string>;
  /** A file, folder or link that was asked about has come, gone or been redirected. */
  readonly isReshaped: boolean;
  /** A folder that was listed has other entries. */
  readonly isRelisted: boolean;
}

interface Answer<Value> {
  stamp: Stamp | undefined;
  value: Value;
}

type Text = Answer<string | undefined> & { hashed?: { readonly text: string | undefined; readonly hash: string } };

const ABSENT = { stamp: undefined, value: undefined };

/** An answer that another program works out from some files. */
interface Derived {
  readonly inputs: Stamps;
  readonly ask: () => string;
  value: string;
}

export class Disk {
  readonly #texts = new Map<string, Text>();
  readonly #listings = new Map<string, Answer<readonly FolderEntry[] | undefined>>();
  readonly #kinds = new Map<string, Kind>();
  readonly #targets = new Map<string, string>();
  readonly #derived = new Map<string, Derived>();
  #isAssuming = false;

  /** Undefined if it cannot be read. */
  text(path: string): string | undefined {
    // The stamp is taken first, so that an edit between the two shows at the next refresh.
    return remembered(this.#texts, path, () =>
      this.#isAssuming ? { ...ABSENT } : { stamp: stampOf(path), value: readSource(path) },
    ).value;
  }

  /** In order of name. Undefined if it cannot be listed. */
  entries(folder: string): readonly FolderEntry[] | undefined {
    return remembered(this.#listings, folder, () =>
      this.#isAssuming ? { ...ABSENT } : { stamp: stampOf(folder), value: this.#list(folder) },
    ).value;
  }

  kind(path: string): Kind {
    return remembered(this.#kinds, path, () => {
      if (this.#texts.get(path)?.value !== undefined) return "file";
      return this.#isAssuming ? undefined : kindAt(path);
    });
  }

  isFile(path: string): boolean {
    return this.kind(path) === "file";
  }

  /** The path with its links resolved. */
  target(path: string): string {
    return remembered(this.#targets, path, () => canonical(path));
  }

  /** What `ask` gives. A refresh asks again if one of `inputs` has changed, and counts another answer as a reshaping. */
  derived(key: string, inputs: readonly string[], ask: () => string): string {
    return remembered(this.#derived, key, () => {
      const stamps = new Stamps();
      stamps.follow(inputs);
      return { inputs: stamps, ask, value: ask() };
    }).value;
  }

  #list(folder: string): FolderEntry[] | undefined {
    return entriesIn(folder, (path) => this.kind(path));
  }

  /** Every answer that it has given, but those of `derived`. */
  facts(): Fact[] {
    const textFact = ([path, answer]: [string, Text]): Fact => {
      if (answer.hashed?.text !== answer.value) answer.hashed = { text: answer.value, hash: hashOf(answer.value) };
      return ["text", path, answer.hashed?.hash ?? ""];
    };
    // A file that has a text is a file.
    const kinds = [...this.#kinds].filter(([path]) => this.#texts.get(path)?.value === undefined);
    return [
      ...[...this.#texts].map(textFact),
      ...kinds.map(([path, kind]): Fact => ["kind", path, kind ?? ""]),
      ...[...this.#listings].map(([path, { value }]): Fact => ["entries", path, spellEntries(value)]),
      ...[...this.#targets].map(([path, target]): Fact => ["target", path, target === path ? "" : target]),
    ];
  }

  /** The texts that it has given. */
  texts(): [path: string, text: string][] {
    return [...this.#texts].flatMap(([path, { value }]) => (value === undefined ? [] : [[path, value] as const]));
  }

  /**
   * Makes a new disk answer as an earlier one did, until the next refresh. Whatever that one was not asked about is
   * absent meanwhile. `textOf` gives the earlier text of a file that has changed. False if one could not be had.
   */
  assume(facts: readonly Fact[], textOf: (path: string) => string | undefined): boolean {
    const texts = earlierTexts(facts, textOf);
    if (!texts) return false;
    for (const [path, answer] of texts) {
      this.#texts.set(path, answer);
      if (answer.value !== undefined) this.#kinds.set(path, "file");
    }
    for (const [question, path, answer] of facts) {
      if (question === "kind") this.#kinds.set(path, (answer || undefined) as Kind);
      if (question === "entries") this.#listings.set(path, { stamp: undefined, value: parseEntries(answer) });
      if (question === "target") this.#targets.set(path, answer || path);
    }
    this.#isAssuming = true;
    return true;
  }

  /** Brings every answer up to date. */
  refresh(): DiskChanges {
    this.#isAssuming = false;
    const edited = new Map<string, string>();
    let isReshaped = false;
    for (const [path, answer] of this.#texts) {
      const before = renew(path, answer, readSource);
      if (before === answer.value) continue;
      if (before === undefined || answer.value === undefined) isReshaped = true;
      else edited.set(path, before);
    }
    if (this.#refreshPaths()) isReshaped = true;
    if (this.#refreshDerived()) isReshaped = true;
    return { edited, isReshaped, isRelisted: this.#refreshListings(isReshaped) };
  }

  /** Whether a path has come, gone or been linked elsewhere. */
  #refreshPaths(): boolean {
    let isReshaped = false;
    for (const [path, kind] of this.#kinds) {
      // A file whose text was just confirmed is still a file.
      if (kind === "file" && this.#texts.get(path)?.value !== undefined) continue;
      const now = kindAt(path);
      if (now !== kind) isReshaped = true;
      this.#kinds.set(path, now);
    }
    for (const [path, target] of this.#targets) {
      const now = canonical(path);
      if (now !== target) isReshaped = true;
      this.#targets.set(path, now);
    }
    return isReshaped;
  }

  #refreshDerived(): boolean {
    let hasChanged = false;
    for (const derived of this.#derived.values()) {
      const before = derived.value;
      if (derived.inputs.look().length > 0) derived.value = derived.ask();
      if (derived.value !== before) hasChanged = true;
    }
    return hasChanged;
  }

  #refreshListings(isReshaped: boolean): boolean {
    let isRelisted = false;
    for (const [folder, answer] of this.#listings) {
      // A link's target can come or go with no change to the folder that holds the link.
      if (isReshaped && answer.value?.some((entry) => entry.isLink)) answer.stamp = undefined;
      const before = renew(folder, answer, (path) => this.#list(path));
      if (before !== answer.value && JSON.stringify(before) !== JSON.stringify(answer.value)) isRelisted = true;
    }
    return isRelisted;
  }
}

/** The texts that `facts` name by their hashes, from the disk or else from `textOf`. Undefined if one is in neither. */
function earlierTexts(
  facts: readonly Fact[],
  textOf: (path: string) => string | undefined,
): Map<string, Text> | undefined {
  const texts = new Map<string, Text>();
  for (const [question, path, hash] of facts) {
    if (question !== "text") continue;
    const now = { stamp: stampOf(path), value: readSource(path) };
    const isSame = hashOf(now.value) === hash;
    const answer = isSame ? now : { stamp: undefined, value: hash ? textOf(path) : undefined };
    if (!isSame && hashOf(answer.value) !== hash) return undefined;
    texts.set(path, { ...answer, hashed: { text: answer.value, hash } });
  }
  return texts;
}

/** Reads the value again unless its stamp shows it to be unchanged, and gives the value that it had. */
function renew<Value>(path: string, answer: Answer<Value>, read: (path: string) => Value): Value {
  const before = answer.value;
  const stamp = stampOf(path);
  if (stamp === undefined || !isSurelyUnchanged(answer.stamp, stamp))
    answer.value = stamp ? read(path) : (undefined as Value);
  answer.stamp = stamp;
  return before;
}

/** More entries than a project has, which bounds the walk of a folder that turns out to be something else. */
const MAX_TREE_ENTRIES = 20_000;

/** What is in a folder, at any depth, apart from version control and installed packages. */
export function treeOf(root: string): { files: string[]; folders: string[]; isCutShort: boolean } {
  const [files, folders] = [[] as string[], [root]];
  const disk = new Disk();
  for (const folder of folders) {
    if (files.length + folders.length > MAX_TREE_ENTRIES) break;
    for (const { name, kind, isLink } of disk.entries(folder) ?? []) {
      if (kind === "file") files.push(join(folder, name));
      else if (kind === "folder" && !isLink && name !== ".git" && name !== "node_modules")
        folders.push(join(folder, name));
    }
  }
  return { files, folders, isCutShort: files.length + folders.length > MAX_TREE_ENTRIES };
}
