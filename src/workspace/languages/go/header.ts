import { readOrEmpty } from "../../../base/files.ts";

/** Any token up to the keyword that begins a declaration. Comments and strings are taken whole, as Go's lexer takes them. */
const HEADER_TOKEN =
  /\/\/.*|\/\*[\s\S]*?\*\/|"(?:\\.|[^"\\\n])*"|`[^`]*`|(?!(?:func|type|var|const)\s)(?:[\p{L}\p{N}_]+|[\s\S])/guy;

/** All that `go list` reads of a file: what comes before its first declaration, since imports must, and what it embeds. */
export function headerOf(path: string): string {
  const text = readOrEmpty(path);
  const end = [...text.matchAll(HEADER_TOKEN)].reduce((_, { 0: token, index }) => index + token.length, 0);
  return [text.slice(0, end), ...(text.match(/\/\/go:embed.*/g) ?? [])].join("\n");
}
