/** Everything about one symbol in one answer, so that no file has to be read afterwards. */

import { readSource } from "../base/files.ts";
import { shown } from "../base/paths.ts";
import { splitLines } from "../base/text-file.ts";
import { withDeadline } from "../base/time.ts";
import type { SymbolEntry } from "../codecs/symbols.ts";
import { flatten, groupBy, lineSpan } from "../formats/listings.ts";
import { oneLine, sourceExcerpt } from "../formats/notation.ts";
import { HOLDS_LOCALS, type Spot } from "../navigation/navigator.ts";
import { type Found, navigate, projectOf, resolveTarget, type Search } from "../navigation/search.ts";
import { parseTarget } from "../navigation/target.ts";
import type { LayoutRequest } from "../workspace/layout.ts";
import type { Pool } from "../workspace/pool.ts";
import type { Call } from "./call.ts";

const MAX_BODY_LINES = 40;
const MAX_DOC_LINES = 30;
const MAX_LINE_LENGTH = 300;

export interface SymbolRequest extends LayoutRequest {
  readonly target: string;
  readonly refs?: boolean;
  /** What paths are relative to, in the target and in the answer. */
  readonly folder: string;
  /** The most lines of references, or of an outline, to list. */
  readonly maxItems?: number;
}

export function symbol(request: SymbolRequest, { pool, deadline, gone }: Call): Promise<string> {
  return withDeadline(deadline, (signal) => lookUp(pool, request, signal), gone);
}

async function lookUp(pool: Pool, request: SymbolRequest, signal: AbortSignal): Promise<string> {
  const { folder, refs, maxItems = Number.POSITIVE_INFINITY } = request;
  const target = parseTarget(request.target, folder, pool.root);
  const { file } = target;
  const search: Search = {
    pool,
    layout: await pool.layouts.current({ ...request, paths: file ? [file] : [] }),
    folder,
    signal,
  };
  if (file && target.name === undefined) {
    const symbols = await navigate(search, projectOf(search.layout, file, folder), (navigator) =>
      navigator.outline(file),
    );
    return writeOutline(shown(folder, file), symbols, maxItems);
  }
  const found = await resolveTarget(search, target);
  return navigate(search, found.project, async (navigator) => {
    const parts = writeDefinition(found, target.name ?? "", await navigator.hover(found.from), folder);
    if (refs) parts.push(...writeReferences(await navigator.references(found.from), found.at, folder, maxItems));
    return parts.join("\n");
  });
}

function withoutLocals(symbols: readonly SymbolEntry[]): SymbolEntry[] {
  return symbols
    .filter((one) => one.kind !== "typeparam" && !/^<\w+>$| callback$/.test(one.name))
    .toSorted((a, b) => (a.range?.[0] ?? 0) - (b.range?.[0] ?? 0))
    .map((one) => {
      // The methods of an object that a constant holds are part of the file's surface.
      const isValue = one.kind === "variable" || one.kind === "constant";
      const kept = HOLDS_LOCALS.includes(one.kind)
        ? one.children.filter((child) => isValue && child.kind === "method")
        : one.children;
      return { ...one, children: withoutLocals(kept) };
    });
}

function writeOutline(name: string, symbols: readonly SymbolEntry[], maxItems: number): string {
  const all = flatten(withoutLocals(symbols));
  if (all.length === 0) return `${name} declares no symbols`;
  const lines = all.slice(0, maxItems).map(({ symbol: one, depth }) => {
    return " ".repeat(depth) + oneLine([lineSpan(one), one.kind, one.name, one.detail].filter(Boolean).join(" "));
  });
  if (all.length > lines.length)
    lines.push(`${lines.length} of ${all.length} symbols shown; ask for one as ${name}:name`);
  return [name, ...lines].join("\n");
}

function writeDefinition({ at, declaration }: Found, name: string, hover: string, folder: string): string[] {
  const source = splitLines(readSource(at.path) ?? "");
  const [first, last] = [at.point[0], Math.max(at.point[0], declaration?.range[2] ?? 0)];
  const span = last > first ? `${first + 1}-${last + 1}` : `${first + 1}`;
  const title = declaration ? `${declaration.kind} ${[...declaration.containers, declaration.name].join(".")}` : name;
  const body = source.slice(first, Math.min(last + 1, first + MAX_BODY_LINES));
  const indent = /^\s*/.exec(body[0] ?? "")?.[0] ?? "";
  const numbered = body.map((line, index) => {
    const content = (line.startsWith(indent) ? line.slice(indent.length) : line).trimEnd();
    return `${first + index + 1}| ${content.length > MAX_LINE_LENGTH ? `${content.slice(0, MAX_LINE_LENGTH)}…` : content}`.trimEnd();
  });
  const cut = last + 1 - first - body.length;
  const rest = cut > 0 && body.length > 0 ? [`${cut} more lines, to line ${last + 1}`] : [];
  return [`${shown(folder, at.path)}:${span} ${title}`, ...plainDocumentation(hover), ...numbered, ...rest];
}

/** A hover without the Markdown that only a screen needs. */
function plainDocumentation(hover: string): string[] {
  const lines = splitLines(hover)
    .filter((line) => !/^\s*(?:```\w*|-{3,})?\s*$/.test(line) && !/^\[[^\]]*\]\(https?:[^)]*\)$/.test(line))
    .map((line) =>
      line
        .replaceAll("&nbsp;", " ")
        .replace(/\]\((?:https?|file):[^)\s]*\)/g, "]")
        .replace(/\\([_[\]*$])/g, "$1")
        .trimEnd(),
    );
  return lines.length <= MAX_DOC_LINES
    ? lines
    : [...lines.slice(0, MAX_DOC_LINES), `${lines.length - MAX_DOC_LINES} more lines of documentation`];
}

function writeReferences(spots: readonly Spot[], declared: Spot, folder: string, maxItems: number): string[] {
  const isDeclaration = ({ path, point }: Spot): boolean =>
    path === declared.path && `${point}` === `${declared.point}`;
  const unique = [
    ...new Map(
      spots.filter((spot) => !isDeclaration(spot)).map((spot) => [`${spot.path} ${spot.point}`, spot]),
    ).values(),
  ];
  if (unique.length === 0) return ["no references"];
  const files = groupBy(unique, (spot) => spot.path).sort(([a], [b]) => (a < b ? -1 : 1));
  const lines = [
    `${unique.length} reference${unique.length === 1 ? "" : "s"} in ${files.length} file${files.length === 1 ? "" : "s"}`,
  ];
  let listed = 0;
  for (const [path, group] of files) {
    const kept = group.toSorted((a, b) => a.point[0] - b.point[0]).slice(0, Math.max(0, maxItems - listed));
    if (kept.length === 0) break;
    listed += kept.length;
    const source = splitLines(readSource(path) ?? "");
    lines.push(shown(folder, path));
    for (const [row, [spot]] of groupBy(kept, ({ point }) => point[0]))
      lines.push(`${row + 1}| ${sourceExcerpt(source[row] ?? "", spot?.point[1] ?? 0)}`);
  }
  if (listed < unique.length)
    lines.push(`${listed} of ${unique.length} shown; the command lspz symbol <target> --refs --all lists all`);
  return lines;
}
