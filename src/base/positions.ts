/** Offsets in a text as LSP positions and back. Only CR and LF end a line, whatever a compiler counts as one. */
import type { Position } from "vscode-languageserver-protocol";

export class LineMap {
  readonly #starts: number[];
  readonly #length: number;

  constructor(text: string) {
    this.#starts = [0, ...[...text.matchAll(/\r\n|\n|\r/g)].map((match) => match.index + match[0].length)];
    this.#length = text.length;
  }

  positionAt(offset: number): Position {
    let [line, tooFar] = [0, this.#starts.length];
    while (tooFar - line > 1) {
      const middle = (line + tooFar) >> 1;
      if ((this.#starts[middle] as number) <= offset) line = middle;
      else tooFar = middle;
    }
    return { line, character: offset - (this.#starts[line] as number) };
  }

  /** NaN for a position that the text does not have. */
  offsetAt({ line, character }: Position): number {
    // Servers end an edit of the whole file at the start of the line after its last.
    if (line === this.#starts.length && character === 0) return this.#length;
    const offset = (this.#starts[line] ?? Number.NaN) + character;
    return offset <= (this.#starts[line + 1] ?? this.#length) ? offset : Number.NaN;
  }
}

/** The text to put between two offsets. */
export interface Splice {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}
