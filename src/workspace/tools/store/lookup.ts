/** Finds the stored result that holds for what is on disk now, or else the one that comes nearest. */
import { join } from "node:path";
import { checkoutAround } from "../../../base/checkouts.ts";
import { answerNow, type Fact, kindAt } from "../../../base/facts.ts";
import { cacheFolder } from "../../../base/folders.ts";
import { remembered } from "../../../base/groups.ts";
import { hashOf } from "../../../base/hash.ts";
import { isInstalled } from "../../../base/paths.ts";
import { buildId } from "./build-id.ts";
import { findsTheSameOutside, relocated, soughtAbove } from "./relocate.ts";
import { markUsed, readResult, type Shelf, type Stored, versionsOn } from "./shelf.ts";

/** The same in every checkout, for values that differ only in where that lies. */
export function portableHash(value: unknown, top: string): string {
  return hashOf(relocated(JSON.stringify(value), top, "/checkout"));
}

/** `identity` names the tool, its flags and its project. Another build of lspz has other shelves. */
export function shelfFor(workspace: string, identity: unknown): Shelf {
  const top = checkoutAround(workspace) ?? workspace;
  const key = portableHash([buildId(), process.platform, identity], top);
  return { top, folder: join(cacheFolder(), "results", key) };
}

type Candidate<Answer> = Stored<Answer> & { readonly from: string; readonly version: string };

/** Compares a shelf with the disk at one moment. Each file is read once, however many versions rest on it. */
export class Lookup<Answer> {
  readonly #shelf: Shelf;
  readonly #answers = new Map<string, string | undefined>();
  readonly #read = new Map<string, Candidate<Answer> | undefined>();

  constructor(shelf: Shelf) {
    this.#shelf = shelf;
  }

  readonly #holds = ([asked, path, answer]: Fact): boolean =>
    remembered(this.#answers, `${asked} ${path}`, () => answerOrUndefined(asked, path)) === answer;

  /** The versions that may be used in this checkout, the latest first. */
  *#candidates(): Generator<Candidate<Answer>> {
    const { top } = this.#shelf;
    for (const version of versionsOn(this.#shelf)) {
      const stored = remembered(this.#read, version, () => readResult<Answer>(this.#shelf, version));
      if (!stored) continue;
      if (stored.from === top || (!stored.isPinned && findsTheSameOutside(stored.facts, stored.from, top)))
        yield stored;
    }
  }

  /** The answer to a question, where nothing that it rests on has changed. */
  current(question: string): Answer | undefined {
    for (const { facts, from, version, ...stored } of this.#candidates()) {
      if (stored.question !== question || !facts.every(this.#holds)) continue;
      if (soughtAbove(facts, from, this.#shelf.top).some(kindAt)) continue;
      markUsed(this.#shelf, version);
      return stored.answer;
    }
    return undefined;
  }

  /** The version of which the fewest files have changed, unless so many have that it would not save work. */
  nearest(): string | undefined {
    let best: { version: string; changes: number } | undefined;
    for (const { facts, version } of this.#candidates()) {
      const own = facts.filter(([asked, path, answer]) => asked === "text" && answer && !isInstalled(path));
      const changes = own.filter((fact) => !this.#holds(fact)).length;
      if (changes < (best?.changes ?? own.length / 2)) best = { version, changes };
      if (changes <= 1) break;
    }
    return best?.version;
  }
}

function answerOrUndefined(...question: Parameters<typeof answerNow>): string | undefined {
  try {
    return answerNow(...question);
  } catch {
    return undefined;
  }
}
