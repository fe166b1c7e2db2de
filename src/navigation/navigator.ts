/** The questions that `symbol` and `rename` put to a server that is ready. */
import { existsSync } from "node:fs";
import { readSource } from "../base/files.ts";
import { canonical, isInside, pathOf } from "../base/paths.ts";
import { splitLines } from "../base/text-file.ts";
import type { Client } from "../client/client.ts";
import { readHover } from "../codecs/hover.ts";
import { readPlaces } from "../codecs/locations.ts";
import type { Extent, Point } from "../codecs/shapes.ts";
import { readSymbols, type SymbolEntry } from "../codecs/symbols.ts";
import { RpcError } from "../io/rpc.ts";

export interface Spot {
  readonly path: string;
  readonly point: Point;
}

export interface Declaration extends Spot {
  readonly name: string;
  readonly kind: string;
  /** The names of what it is declared in, outermost first. */
  readonly containers: readonly string[];
  readonly range: Extent;
  readonly isLocal: boolean;
  /** Equal for the overloads of one function. */
  readonly overloadKey: string;
}

/** Kinds whose children are locals. */
export const HOLDS_LOCALS = ["function", "method", "constructor", "property", "variable", "constant"];
const IMPORT_LINE = /^\s*(?:import\b|from\s|(?:pub(?:\(.*?\))?\s+)?use\s|export\s+(?:type\s+)?[{*])/;

export class Navigator {
  readonly client: Client;
  readonly #borrowed = new Set<string>();
  readonly #outlines = new Map<string, SymbolEntry[]>();

  constructor(client: Client) {
    this.client = client;
  }

  /** Opens a file, if it is not open, until `closeBorrowed`. */
  borrow(path: string): void {
    if (this.client.isOpen(path)) return;
    this.client.send(path);
    this.#borrowed.add(path);
  }

  closeBorrowed(): void {
    for (const path of this.#borrowed) this.client.close(path);
    this.#borrowed.clear();
  }

  ask<Result>(method: string, { path, point }: Spot, more: object = {}): Promise<Result> {
    this.borrow(path);
    const position = { line: point[0], character: point[1] };
    return this.client.request(method, { textDocument: { uri: this.client.uri(path) }, position, ...more });
  }

  async outline(path: string): Promise<SymbolEntry[]> {
    this.borrow(path);
    const params = { textDocument: { uri: this.client.uri(path) } };
    const symbols =
      this.#outlines.get(path) ?? readSymbols((await this.client.request("textDocument/documentSymbol", params)) ?? []);
    this.#outlines.set(path, symbols);
    return symbols;
  }

  async declarations(path: string): Promise<Declaration[]> {
    const lines = splitLines(readSource(path) ?? "");
    const visit = (
      symbols: readonly SymbolEntry[],
      outer: readonly string[],
      isLocal: boolean,
      scope: string,
    ): Declaration[] =>
      symbols.flatMap((symbol) => {
        const { kind, range } = symbol;
        if (!range) return [];
        const names = [...outer, ...(symbol.container ? namesIn(symbol.container) : []), ...namesIn(symbol.name)];
        const name = names.at(-1) ?? "";
        const point = nameAt(symbol.nameAt ?? [range[0], range[1]], range, name, lines);
        const inner = visit(symbol.children, names, isLocal || HOLDS_LOCALS.includes(kind), `${scope}/${symbol.name}`);
        if (IMPL_BLOCK.test(symbol.name) || names.length === outer.length) return inner;
        const overloadKey = `${scope}/${symbol.container}/${symbol.name}`;
        return [{ path, point, name, kind, containers: names.slice(0, -1), range, isLocal, overloadKey }, ...inner];
      });
    return visit(await this.outline(path), [], false, "");
  }

  /** The declaration whose name stands at or around `spot`. */
  async declarationAt({ path, point: [line, character] }: Spot, name: string): Promise<Declaration | undefined> {
    if (!existsSync(path) || !this.client.documents.isSource(path)) return undefined;
    const all = await this.declarations(path);
    const exact = all.find(
      ({ point, name: own }) => point[0] === line && character >= point[1] && character < point[1] + own.length,
    );
    return exact ?? all.findLast(({ name: own, range, point }) => own === name && range[0] <= line && line <= point[0]);
  }

  /** Whether what an outline lists at `spot` only stands for a symbol that is declared elsewhere. */
  async isAlias(spot: Spot, definitions: readonly Spot[]): Promise<boolean> {
    if (definitions.some(({ path, point }) => path === spot.path && point[0] === spot.point[0])) return false;
    const line = splitLines(readSource(spot.path) ?? "")[spot.point[0]] ?? "";
    const kind = (await this.declarationAt(spot, ""))?.kind ?? "";
    // A method that implements an interface's is a symbol of its own, though its definition may lead there.
    return IMPORT_LINE.test(line) || !["function", "method", "constructor"].includes(kind);
  }

  /** A position on a keyword, in a comment or in a string has none, and some servers say so with an error. */
  definitions(spot: Spot): Promise<Spot[]> {
    return this.#spots("textDocument/definition", spot).catch((error) => {
      if (error instanceof RpcError) return [];
      throw error;
    });
  }

  references(spot: Spot): Promise<Spot[]> {
    return this.#spots("textDocument/references", spot, { context: { includeDeclaration: false } });
  }

  async hover(spot: Spot): Promise<string> {
    const result = this.client.capabilities.hoverProvider ? await this.ask("textDocument/hover", spot) : undefined;
    return result ? readHover(result) : "";
  }

  async #spots(method: string, spot: Spot, more?: object): Promise<Spot[]> {
    return readPlaces((await this.ask(method, spot, more)) ?? []).map(({ uri, start }) => {
      const path = pathOf(uri);
      return { path: isInside(this.client.root, path) ? path : canonical(path), point: start };
    });
  }
}

const IMPL_BLOCK = /^impl[ <]/;

/** The plain names in what servers call a symbol: `(*Stock).Find`, `impl<T> Display for Stock<T>`, `ns::Stock`. */
function namesIn(label: string): string[] {
  let plain = label
    .replace(/^\((?:get|set)\) /, "")
    .replace(/^\(\*?(.*?)\)\./, "$1.")
    .replace(/\[.*?\]/g, "");
  while (/<[^<>]*>/.test(plain)) plain = plain.replace(/<[^<>]*>/g, "");
  if (IMPL_BLOCK.test(label)) plain = plain.split(/[\s&]/).at(-1) ?? "";
  return plain
    .replace(/\(.*\)$/, "")
    .split(/\.|::/)
    .filter(Boolean);
}

/** Some servers point at the start of a declaration, not at its name. */
function nameAt(start: Point, range: Extent, name: string, lines: readonly string[]): Point {
  const isWordCharacter = (character = ""): boolean => /[\p{L}\p{N}_$]/u.test(character);
  for (let row = start[0]; name !== "" && row <= range[2]; row++) {
    const line = lines[row] ?? "";
    for (let at = line.indexOf(name, row === start[0] ? start[1] : 0); at >= 0; at = line.indexOf(name, at + 1)) {
      if (!isWordCharacter(line[at - 1]) && !isWordCharacter(line[at + name.length])) return [row, at];
    }
  }
  return start;
}
