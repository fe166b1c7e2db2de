/** A check's result as one reader sees it: filtered, compared with their baseline, cut to fit, and summed up. */
import type { Diagnostic } from "vscode-languageserver-protocol";
import { pathOf, shown, uriOf } from "../base/paths.ts";
import { splitLines } from "../base/text-file.ts";
import { readSource } from "../client/documents.ts";
import { rankOfName, readFinding, SEVERITY_NAMES, type SeverityName } from "../codecs/diagnostics.ts";
import { groupBy } from "../formats/listings.ts";
import { encodeOverview, type Located } from "../formats/overview.ts";
import { PathNames } from "../formats/paths.ts";
import type { CheckResult } from "../operations/check.ts";
import type { Baseline } from "./baseline.ts";

export interface AnswerOptions {
  /** What paths are relative to. */
  readonly folder: string;
  readonly minSeverity: SeverityName;
  /** It is advanced by what the answer shows. */
  readonly baseline: Baseline;
  readonly onlyNew: boolean;
  /** The most diagnostics a file. */
  readonly max?: number;
  /** The most characters of text, and how the reader can get what is cut. */
  readonly budget?: { readonly characters: number; readonly remedy: string };
}

export interface Item {
  readonly path: string;
  readonly diagnostic: Diagnostic;
}

export interface Answer {
  readonly items: readonly Item[];
  /** The items in the `text` format. Empty if there are none. */
  readonly text: string;
  readonly summary: string;
  /** How many were cut from each file that lost any. */
  readonly omitted: ReadonlyMap<string, number>;
  /** Among those that count: all, or the new ones. */
  readonly errors: number;
}

/** Names files as seen from a folder, also those just above it. */
export class NamesFrom extends PathNames {
  readonly #folder: string;

  constructor(folder: string) {
    super(uriOf(folder));
    this.#folder = folder;
  }

  override name(uri: string): string {
    return shown(this.#folder, pathOf(uri));
  }
}

const SUMMARY_ROOM = 700;

function severityOf({ diagnostic }: Item): number {
  return diagnostic.severity ?? 1;
}

export function answer(result: CheckResult, options: AnswerOptions): Answer {
  const { baseline, onlyNew, max, budget, folder } = options;
  const worst = rankOfName(options.minSeverity);
  const comparison = baseline.compare(result, worst);
  const itemsOf = (files: CheckResult["files"]): Item[] =>
    files.flatMap(({ path, diagnostics }) => diagnostics.map((diagnostic) => ({ path, diagnostic })));
  const counted = itemsOf(onlyNew ? comparison.fresh : result.files)
    .filter((item) => severityOf(item) <= worst)
    .sort((a, b) => severityOf(a) - severityOf(b));
  const capped = new Set(groupBy(counted, (item) => item.path).flatMap(([, group]) => group.slice(0, max)));
  const { items, text } = fit(
    counted.filter((item) => capped.has(item)),
    folder,
    (budget?.characters ?? Number.POSITIVE_INFINITY) - SUMMARY_ROOM,
  );
  const wasShown = new Set(items.map((item) => item.diagnostic));
  comparison.advance((diagnostic) => wasShown.has(diagnostic));

  const below = itemsOf(result.files)
    .filter((item) => severityOf(item) > worst)
    .map(severityOf);
  const foreign = result.foreign.filter((severity) => severity <= worst).length;
  const leftOut = [
    ...(onlyNew ? [] : countsBySeverity(below)),
    ...(foreign > 0 ? [`${foreign} outside the project`] : []),
    ...(result.excluded > 0 ? [`${plural(result.excluded, "file")} that no project includes`] : []),
  ];
  const parts = [
    countsBySeverity(counted.map(severityOf), onlyNew ? "new " : "").join(", ") ||
      (result.problems.length > 0 ? "" : `no ${onlyNew ? "new " : ""}errors`),
    onlyNew && comparison.open > 0 ? `${comparison.open} still open` : "",
    onlyNew && comparison.fixed > 0 ? `${comparison.fixed} fixed` : "",
    `${plural(result.checked, "file")} checked`,
  ];
  const sentences = [
    parts.filter(Boolean).join(", "),
    items.length < counted.length
      ? `${items.length} of ${counted.length} shown, ${counted.length - items.length} omitted: ${budget?.remedy ?? "raise --max"}`
      : "",
    leftOut.length > 0 ? `left out: ${leftOut.join(", ")}` : "",
    incompleteNote(result.problems),
  ];
  const cut = groupBy(
    counted.filter((item) => !wasShown.has(item.diagnostic)),
    (item) => item.path,
  );
  return {
    items,
    text,
    omitted: new Map(cut.map(([path, group]) => [path, group.length])),
    summary: sentences.filter(Boolean).join("; "),
    errors: counted.filter((item) => severityOf(item) === 1).length,
  };
}

export function incompleteNote(problems: readonly string[]): string {
  return problems.length > 0 ? `incomplete: ${problems.join("; ").replace(/\s*\n\s*/g, " ")}` : "";
}

/** The answer whole: its text, then its summary. */
export function wholeText({ text, summary }: Answer): string {
  return text === "" ? summary : `${text}\n${summary}`;
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

function countsBySeverity(severities: readonly number[], adjective = ""): string[] {
  return SEVERITY_NAMES.flatMap((name, index) => {
    const count = severities.filter((severity) => severity === index + 1).length;
    return count > 0 ? [plural(count, adjective + name)] : [];
  });
}

function write(items: readonly Item[], folder: string): string {
  const sources = new Map<string, string[]>();
  const sourceLine = ({ uri, range }: Located): string => {
    if (!sources.has(uri)) sources.set(uri, splitLines(readSource(pathOf(uri)) ?? ""));
    return sources.get(uri)?.[range[0]] ?? "";
  };
  const findings = items.map(({ path, diagnostic }) => ({ ...readFinding(diagnostic), uri: uriOf(path) }));
  return encodeOverview(findings, new NamesFrom(folder), sourceLine).join("\n");
}

/** As many of the first items as fit. */
function fit(items: readonly Item[], folder: string, room: number): { items: readonly Item[]; text: string } {
  const whole = write(items, folder);
  if (whole.length <= room) return { items, text: whole };
  let [fits, tooMany] = [0, Math.min(items.length, room)];
  while (tooMany - fits > 1) {
    const middle = (fits + tooMany) >> 1;
    if (write(items.slice(0, middle), folder).length <= room) fits = middle;
    else tooMany = middle;
  }
  if (fits > 0) return { items: items.slice(0, fits), text: write(items.slice(0, fits), folder) };
  // One message alone is too long. Its place and its beginning are shown, or it would block all the others for ever.
  const first = items[0] as Item;
  const message = `${String(first.diagnostic.message).slice(0, room / 4)}… (cut; the command lspz check prints it whole)`;
  return {
    items: [first],
    text: write(
      [{ ...first, diagnostic: { ...first.diagnostic, message, relatedInformation: undefined } }],
      folder,
    ).slice(0, room),
  };
}
