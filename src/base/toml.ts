import { parse, TomlError } from "smol-toml";
import { reasonOf, UserError } from "./user-error.ts";

/** Undefined if the text is valid. */
export function tomlFault(text: string): { line: number; reason: string } | undefined {
  try {
    parse(text, { integersAsBigInt: "asNeeded" });
    return undefined;
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    return { line: error.line, reason: error.message.split("\n", 1)[0]?.replace(/^Invalid TOML document: /, "") ?? "" };
  }
}

/** Throws a `UserError` that names the file and the line. */
export function parseToml(text: string, name: string): Record<string, unknown> {
  try {
    return Bun.TOML.parse(text) as Record<string, unknown>;
  } catch (error) {
    // Bun's parser gives no position, so a second one is asked where the fault is.
    const { line = 1, reason = reasonOf(error) } = tomlFault(text) ?? {};
    throw new UserError(`${name}:${line}: not valid TOML (${reason})`);
  }
}
