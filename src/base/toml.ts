import { splitLines } from "./text-file.ts";
import { reasonOf, UserError } from "./user-error.ts";

/** Finding the line takes a parse for each line, so the search is bounded. */
const MAX_SEARCHED_LINES = 2000;

/** Throws a `UserError` that names the file and the line. */
export function parseToml(text: string, name: string): Record<string, unknown> {
  const lines = splitLines(text);
  const attempt = (count: number): object | string => {
    try {
      return Bun.TOML.parse(lines.slice(0, count).join("\n"));
    } catch (error) {
      return reasonOf(error);
    }
  };
  const document = attempt(lines.length);
  if (typeof document === "object") return document as Record<string, unknown>;
  // The parser gives no position, so the fault is on the line after the longest beginning that does parse.
  let line = Math.min(lines.length, MAX_SEARCHED_LINES);
  while (line > 1 && typeof attempt(line - 1) === "string") line--;
  throw new UserError(`${name}:${line}: not valid TOML (${document.replace(/^TOML Parse error: /, "")})`);
}
