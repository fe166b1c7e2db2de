/** Stores the verdicts of a tool's own program, where it has told all that it read or looked for. */
import { dirname } from "node:path";
import type { Diagnostic } from "vscode-languageserver-protocol";
import { answerNow, type Fact, type Question, readBytes } from "../../../base/facts.ts";
import { withFirst } from "../../../base/groups.ts";
import { hashOf } from "../../../base/hash.ts";
import type { Log } from "../../../base/log.ts";
import { ancestors, isInside, isInstalled } from "../../../base/paths.ts";
import { stampOf } from "../../../base/stamps.ts";
import { reasonOf } from "../../../base/user-error.ts";
import type { Skip, Verdicts } from "../../verdicts.ts";
import { Lookup, portableHash } from "./lookup.ts";
import { namesCheckout } from "./relocate.ts";
import { type Shelf, type Stored, store } from "./shelf.ts";

/** All of a program's dealings with the disk, by absolute paths. */
export interface Trace {
  /** The files whose bytes it read and the folders that it listed, or tried to. */
  readonly read: readonly string[];
  /** The paths of which it asked only whether they are there. */
  readonly probed?: readonly string[];
  /** The paths whose links it resolved. */
  readonly resolved?: readonly string[];
}

/** The calls that a checker made of `Verdicts`. */
type Told = (
  | readonly ["settle" | "mention", path: string, diagnostics: readonly Diagnostic[]]
  | readonly ["skip", path: string, why: Skip]
)[];

/** One run of a program, as far as the store is concerned. */
export interface StoredRun {
  readonly shelf: Shelf;
  readonly question: string;
  /** Whatever else its answer rests on. It may take a process to find out, so it is asked last. */
  circumstances(): unknown;
}

interface Answer {
  readonly circumstances: string;
  readonly told: Told;
}

/** File times lag behind the clock by up to a tick of the kernel's. */
const TICK_MS = 10;

/** Long enough for the answer to have left. */
const DELAY_MS = 100;

export class ProgramResults {
  readonly #log: Log;
  #waiting: (() => Promise<void>) | undefined;
  #writing: Promise<void> | undefined;

  constructor(log: Log) {
    this.#log = log;
  }

  /** False if no stored result holds for what is on disk now. */
  async retell(run: StoredRun, verdicts: Verdicts): Promise<boolean> {
    const answer = new Lookup<Answer>(run.shelf).current(run.question);
    if (!answer || answer.circumstances !== (await circumstancesOf(run))) return false;
    verdicts.areReused?.();
    for (const call of answer.told) {
      if (call[0] === "skip") verdicts.skip(call[1], call[2]);
      else verdicts[call[0]](call[1], call[2]);
    }
    return true;
  }

  /** Stores, a moment later, what `tell` says of a run that began at that time. */
  storeSoon(run: StoredRun, tell: (verdicts: Verdicts) => void, traces: readonly Trace[], began: number): void {
    this.#waiting = async () => {
      const told: Told = [];
      tell({
        settle: (path, diagnostics) => void told.push(["settle", path, diagnostics]),
        mention: (path, diagnostics) => void told.push(["mention", path, diagnostics]),
        skip: (path, why) => void told.push(["skip", path, why]),
      });
      const answer: Answer = { told, circumstances: await circumstancesOf(run) };
      const seen = factsOf(traces, run.shelf.top, began);
      if (seen) store(run.shelf, { ...seen, answer, question: run.question });
    };
    setTimeout(() => this.flush(), DELAY_MS).unref();
  }

  async flush(): Promise<void> {
    const write = this.#waiting;
    this.#waiting = undefined;
    if (write) this.#writing = write().catch((error) => this.#log.debug(`a result was not stored: ${reasonOf(error)}`));
    await this.#writing;
  }
}

async function circumstancesOf(run: StoredRun): Promise<string> {
  return portableHash(await run.circumstances(), run.shelf.top);
}

/** The disk is looked at after the run, so this is undefined if what the program saw may have changed since `began`. */
function factsOf(traces: readonly Trace[], top: string, began: number): Pick<Stored, "facts" | "isPinned"> | undefined {
  const all = (how: keyof Trace): string[] => [...new Set(traces.flatMap((trace) => trace[how] ?? []))];
  // The project's own files are the likeliest to change, and a comparison ends at the first that has.
  const read = withFirst(all("read"), (path) => !isInstalled(path));
  let isPinned = false;
  const readFacts = (path: string): Fact[] => {
    const bytes = readBytes(path);
    if (!bytes) return [factNow("kind", path), factNow("entries", path)];
    isPinned ||= !isInstalled(path) && namesCheckout(bytes, top);
    return [["bytes", path, hashOf(bytes)]];
  };
  const facts = [
    ...read.flatMap(readFacts),
    ...[...new Set(all("probed")).difference(new Set(read))].map((path) => factNow("kind", path)),
    ...all("resolved").map((path) => factNow("target", path)),
  ];
  // A name that comes or goes changes its folder's time. Folders such as /tmp always change, so only ours are looked at.
  const folders = [...new Set(facts.map(([, path]) => dirname(path)))].flatMap(ancestors);
  const witnesses = new Set([...read, ...folders.filter((folder) => isInside(top, folder))]);
  const hasChanged = (path: string): boolean => (stampOf(path)?.stats.ctimeMs ?? 0) > began - TICK_MS;
  return [...witnesses].some(hasChanged) ? undefined : { facts, isPinned };
}

function factNow(question: Question, path: string): Fact {
  return [question, path, answerNow(question, path)];
}
