/** A line of source with its number, and a mark under a part of it. */
import type { Range } from "vscode-languageserver-protocol";
import { escapeControls } from "../../base/controls.ts";
import type { Line, Style } from "../../base/styled.ts";

const TAB = "    ";
/** Of a line that is too long, how many columns are kept before the mark. */
const LEAD = 20;

export interface Marking {
  readonly sign: string;
  readonly style: Style;
  /** The columns that line numbers take, and those of the terminal. */
  readonly gutter: number;
  readonly width: number;
}

const printable = (text: string): string => escapeControls(text).replaceAll("\t", TAB);

/** As much of its start, or of its end, as fits. */
function fitted(text: string, columns: number, keep: "start" | "end"): string {
  // A minified line is cut roughly first, with room for characters that take no column.
  const rough = keep === "start" ? text.slice(0, columns * 8) : text.slice(-columns * 8);
  if (rough === text && Bun.stringWidth(text) <= columns) return text;
  const graphemes = [...new Intl.Segmenter().segment(rough)].map(({ segment }) => segment);
  let used = 1;
  const fits = (grapheme: string): boolean => {
    used += Bun.stringWidth(grapheme);
    return used <= columns;
  };
  if (keep === "start") return `${graphemes.filter(fits).join("")}…`;
  return `…${graphemes.reverse().filter(fits).reverse().join("")}`;
}

/** Of a range over several lines, the first is shown. */
export function sourceFrame(source: string, { start, end }: Range, { sign, style, gutter, width }: Marking): Line[] {
  const room = Math.max(LEAD * 2, width - gutter - 3);
  const last = end.line > start.line ? source.length : Math.max(start.character, end.character);
  const marked = printable(source.slice(start.character, last));
  const rest = marked + printable(source.slice(last).trimEnd());
  const lead = Math.max(LEAD, room - Bun.stringWidth(rest));
  const before = fitted(printable(source.slice(0, start.character)), lead, "end");
  const indent = Bun.stringWidth(before);
  const marks = Math.max(1, Math.min(Bun.stringWidth(marked), room - indent - 1));
  return [
    [[`${String(start.line + 1).padStart(gutter)} │ `, "dim"], before, fitted(rest, room - indent, "start")],
    [[`${" ".repeat(gutter)} │ `, "dim"], " ".repeat(indent), [sign.repeat(marks), style, "bold"]],
  ];
}
