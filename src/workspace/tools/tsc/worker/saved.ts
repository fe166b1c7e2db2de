/** The worker's state on disk, from which another worker goes on as if it had been running all along. */
import { relative, resolve } from "node:path";
import { hashOf } from "../../../../base/hash.ts";
import { isInstalled } from "../../../../base/paths.ts";
import { reasonOf } from "../../../../base/user-error.ts";
import { namesCheckout } from "../../store/relocate.ts";
import { discard, readResult, readState, type Shelf, store } from "../../store/shelf.ts";
import type { SavedBuild } from "./build.ts";
import type { Builds } from "./builds.ts";
import type { WorkerRequest, WorkerVerdicts } from "./protocol.ts";

type Texts = Record<string, string>;

/** An agent's edits come in bursts, and the state between two of them is not worth its cost. */
const IDLE_MS = 2000;

export class Saver {
  isOff = false;
  readonly #builds: Builds;
  #planned: { readonly request: WorkerRequest; readonly answer: WorkerVerdicts[] } | undefined;
  #timer: NodeJS.Timeout | undefined;
  /** The first is kept, since that is most often a commit as it stands. Each later one takes the place of the last. */
  readonly #versions: [Shelf, string][] = [];
  #lastSaved: string | undefined;

  constructor(builds: Builds) {
    this.#builds = builds;
  }

  /** After a job that was run to its end. */
  plan(request: WorkerRequest, answer: WorkerVerdicts[]): void {
    this.#planned = { request, answer };
    this.#timer = setTimeout(() => this.save(), IDLE_MS);
  }

  /** Before the disk is refreshed, after which that job's answer may no longer hold. */
  cancel(): void {
    clearTimeout(this.#timer);
    this.#planned = undefined;
  }

  save(): void {
    const planned = this.#planned;
    this.cancel();
    try {
      if (planned && !this.isOff) this.#write(planned.request, planned.answer);
    } catch (error) {
      console.error(`the state was not stored: ${reasonOf(error)}`);
    }
  }

  #write({ shelf, question, isStored }: WorkerRequest, answer: WorkerVerdicts[]): void {
    const { disk, synced } = this.#builds;
    const facts = disk.facts();
    const [last, now] = [this.#lastSaved, hashOf(question + facts.join())];
    this.#lastSaved = now;
    if (now === last || isStored) return;
    const own = disk.texts().filter(([path]) => !isInstalled(path));
    const isPinned = own.some(([, text]) => namesCheckout(text, shelf.top));
    const texts: Texts = Object.fromEntries(own.map(([path, text]) => [relative(shelf.top, path), text]));
    const saved = [...synced].flatMap((build) => build.saved() ?? []);
    const version = store(shelf, { question, answer, facts, isPinned }, [saved, texts]);
    for (const superseded of this.#versions.splice(1)) discard(...superseded);
    this.#versions.push([shelf, version]);
  }
}

/**
 * Loads the programs as they were then, with what was known of their files. The next refresh finds what has changed
 * since, as it does between any two jobs. `builds` must be new. False if that state cannot be had.
 */
export function restore(builds: Builds, shelf: Shelf, version: string): boolean {
  const { facts } = readResult(shelf, version) ?? {};
  const [saved, texts] = readState<SavedBuild[], Texts>(shelf, version) ?? [];
  if (!facts || !saved || !texts) return false;
  const earlier = new Map(Object.entries(texts).map(([name, text]) => [resolve(shelf.top, name), text]));
  if (!builds.disk.assume(facts, (path) => earlier.get(path))) return false;
  for (const build of saved) builds.buildOf(builds.configAt(build.path, build.flags)).recall(build);
  return true;
}
