/** What has changed in the workspace, for checkers that cannot say exactly which of its files they have read. */
import { type FileEvent, Stamps } from "../../base/stamps.ts";

interface History {
  readonly changedAt: number;
  /** The last time that it came or went. */
  readonly reshaped?: { readonly at: number; readonly kind: FileEvent["kind"] };
}

/** One look at the disk serves every task of a request. A checker notes `now` when it starts, and asks `since` later. */
export class Changes {
  readonly #stamps = new Stamps();
  readonly #history = new Map<string, History>();
  #paths: readonly string[] | undefined;
  #now = 0;

  /** Grows with each look that finds a change. */
  get now(): number {
    return this.#now;
  }

  /** `paths` are the files to follow. */
  look(paths: readonly string[]): void {
    const changes = this.#stamps.look();
    const fresh = paths === this.#paths ? [] : paths.filter((path) => !this.#stamps.has(path));
    const created = this.#paths ? fresh.map((path): FileEvent => ({ path, kind: "created" })) : [];
    this.#stamps.follow(fresh);
    this.#paths = paths;
    if (changes.length + created.length > 0) this.#now++;
    for (const { path, kind } of [...changes, ...created]) {
      const reshaped = kind === "changed" ? this.#history.get(path)?.reshaped : { at: this.#now, kind };
      this.#history.set(path, { changedAt: this.#now, reshaped });
    }
  }

  follows(path: string): boolean {
    return this.#stamps.has(path);
  }

  since(moment: number): FileEvent[] {
    if (moment === this.#now) return [];
    return [...this.#history].flatMap(([path, { changedAt, reshaped }]): FileEvent[] =>
      changedAt > moment ? [{ path, kind: reshaped && reshaped.at > moment ? reshaped.kind : "changed" }] : [],
    );
  }
}
