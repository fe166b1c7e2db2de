/** Adds and removes one entry in JSON with comments, leaving every other character where it was. */
import {
  applyEdits,
  createScanner,
  findNodeAtLocation,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";

export type JsonPath = (string | number)[];

/** A config file that lspz will not edit, at an offset in its text. */
export class Unparsable extends Error {
  readonly offset: number;

  constructor(message: string, offset: number) {
    super(message);
    this.offset = offset;
  }
}

export function treeOf(text: string): Node {
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true });
  if (errors[0]) throw new Unparsable(`not valid JSON (${printParseErrorCode(errors[0].error)})`, errors[0].offset);
  if (tree?.type !== "object") throw new Unparsable("not a JSON object", 0);
  return tree;
}

/** The offset of the comma that follows `node`, if one does. */
function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(node.offset + node.length);
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1))?.[0] ?? "";
}

/** Sets a key that is not there, making its parents as needed. A path that ends in -1 appends to a list. */
export function addEntry(text: string, path: JsonPath, value: unknown): string {
  const parentPath = path.slice(0, -1);
  const key = path.at(-1) as string | -1;
  const parent = findNodeAtLocation(treeOf(text), [...parentPath]);
  if (!parent) return addEntry(text, parentPath, key === -1 ? [value] : { [key]: value });
  const expected = key === -1 ? "array" : "object";
  if (parent.type !== expected) throw new Unparsable(`"${parentPath.join(".")}" is not an ${expected}`, parent.offset);
  const lineEnd = text.includes("\r\n") ? "\r\n" : "\n";
  const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const outer = indentAt(text, parent.offset);
  const written = `${key === -1 ? "" : `${JSON.stringify(key)}: `}${JSON.stringify(value, undefined, unit)}`;
  const last = parent.children?.at(-1);
  const hasTrailingComma = last !== undefined && commaAfter(text, last) !== undefined;
  const close = parent.offset + parent.length - 1;
  // After any comments that end the parent, so that each stays with what it is about.
  const at = text.slice(0, close).trimEnd().length;
  const closing = last || text.slice(at, close).includes("\n") ? "" : lineEnd + outer;
  const entry = `\n${written}`.replaceAll("\n", lineEnd + outer + unit) + (hasTrailingComma ? "," : "") + closing;
  const withEntry = text.slice(0, at) + entry + text.slice(at);
  return last && !hasTrailingComma
    ? applyEdits(withEntry, [{ offset: last.offset + last.length, length: 0, content: "," }])
    : withEntry;
}

/** Removes an entry, and then each parent that holds nothing else, not even a comment. */
export function removeEntry(text: string, path: JsonPath): string {
  const value = findNodeAtLocation(treeOf(text), [...path]);
  const node = value?.parent?.type === "property" ? value.parent : value;
  const siblings = node?.parent?.children;
  if (!node || !siblings) return text;
  const previous = siblings[siblings.indexOf(node) - 1];
  const comma = commaAfter(text, node) ?? (previous && commaAfter(text, previous));
  const end = node.offset + node.length;
  const before = text.slice(0, node.offset);
  // The line break before it goes too, unless that is what ends a comment.
  const endsComment = /\/\/[^\n]*\n\s*$/.test(before.slice(-500)) && !/^,?[ \t]*\r?\n/.test(text.slice(end));
  const start = endsComment ? node.offset : before.trimEnd().length;
  const edits = [{ offset: start, length: end - start, content: "" }];
  if (comma !== undefined) edits.push({ offset: comma, length: 1, content: "" });
  const result = applyEdits(text, edits);
  const parent = findNodeAtLocation(treeOf(result), path.slice(0, -1)) as Node;
  return path.length > 1 && result.slice(parent.offset + 1, parent.offset + parent.length - 1).trim() === ""
    ? removeEntry(result, path.slice(0, -1))
    : result;
}
