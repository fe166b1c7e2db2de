import type { Splice } from "../../../base/positions.ts";
import type { Region } from "../parsing/regions.ts";
import type { Word } from "../syntax.ts";

/**
 * What is needed to rewrite the uses of something that moves. All offsets are in the present text. A place that has been
 * spliced, confirmed or doubted is accounted for, and the searches for what is left pass over it.
 */
export interface MoveContext {
  readonly workspace: string;
  readonly from: string;
  readonly to: string;
  /** Every file of the workspace that git does not ignore, and those of them that are in the language at hand. */
  readonly files: readonly string[];
  readonly sources: readonly string[];
  /** Where a path will be afterwards. */
  placeOf(path: string): string;
  /** Whether a build writes this file, and will give it another name. The old one may still be on the disk. */
  isOldOutput?(path: string): boolean;
  /** For messages. */
  name(path: string): string;
  text(path: string): string;
  /** The files of text that have this in them. */
  holding(part: string): string[];
  isProgram(path: string): boolean;
  /** The text with its comments and the insides of its strings blanked out, and every offset as it was. */
  mask(path: string): string;
  /** Undefined in code. */
  regionAt(word: Word): Region | undefined;
  /** For each word, the places where its server says that it is defined. */
  definitionsOf(words: readonly Word[]): Promise<(readonly Word[])[]>;
  splice(path: string, splice: Splice): void;
  create(path: string, text: string): void;
  moveToo(from: string, to: string): void;
  /** These characters are known to mean afterwards what they mean now. */
  confirm(word: Word, length: number): void;
  /** This may refer to what moves, and has been left as it is. */
  doubt(word: Word): void;
  /** Prose that names what moves. */
  mention(word: Word): void;
  isAccountedFor(word: Word): boolean;
  note(sentence: string): void;
  /** The move changes something that no one line stands for. It counts as unverified. */
  warn(sentence: string): void;
}
