/** The checkers and language servers of one workspace, each started when it is first needed. */

import { totalmem } from "node:os";
import { Slots } from "../../base/batches.ts";
import { remembered } from "../../base/groups.ts";
import type { Log } from "../../base/log.ts";
import type { Environment } from "../../io/commands.ts";
import { environmentKey } from "../../io/environment.ts";
import { languagesFor } from "../languages/index.ts";
import type { Project } from "../languages/language.ts";
import { otherBuildOf, standIn } from "../languages/language.ts";
import type { UserServers } from "../languages/user-servers.ts";
import type { Client } from "../lsp/client.ts";
import { ServerSession } from "../lsp/session.ts";
import { measure, overBudget } from "../lsp/usage.ts";
import { Changes } from "../tools/changes.ts";
import type { Checker, CheckerSpec, Job } from "../tools/checker.ts";
import { toolsFor } from "../tools/index.ts";
import type { Task } from "../tools/tool.ts";
import { Behind } from "./behind.ts";
import { type Layout, Layouts } from "./layout.ts";
import { type Outcome, Runner } from "./runner.ts";

/** Checkers that start at once compete for the same cores and memory. */
const CHECKERS_AT_ONCE = 4;
/** A checker that has used no processor time over this long, and two timeouts, is frozen. */
const FROZEN_MS = 20_000;
export const DEFAULT_BUDGET = Math.max(2048, Math.round(totalmem() / 2 ** 20 / 4));

export interface Running {
  readonly name: string;
  readonly root: string;
  readonly pid: number;
  readonly megabytes: number;
}

/** A checker or a server, as the memory budget sees it. */
interface Resident {
  root: string;
  name(): string;
  pids(): readonly number[];
  stop(): Promise<void>;
  lastUsed: number;
  users: number;
  /** Its work outlasted a call, and no later call has picked that up. */
  lastTimeout?: { readonly at: number; readonly ticks: number };
}

type Checking = Resident & { readonly runner: Runner; readonly specKey: string };

/** A task whose own program has disagreed with its warm checker. */
export interface Overruling {
  readonly commandLine: string;
  readonly folder: string;
}

export class Pool {
  readonly root: string;
  readonly layouts: Layouts;
  /** In megabytes. */
  budget = DEFAULT_BUDGET;
  /** It outlives the present request, as the daemon's does. */
  isKept = false;
  /** By the task's key. From then on only the program answers for it. */
  readonly overruled = new Map<string, Overruling>();
  /** The keys of the tasks whose program failed when it was last asked. */
  readonly failing = new Set<string>();
  readonly behind = new Behind();
  readonly #log: Log;
  readonly #slots = new Slots(CHECKERS_AT_ONCE);
  readonly #runners = new Map<string, Checking>();
  readonly #sessions = new Map<string, Resident & { readonly session: ServerSession }>();
  readonly #changes = new Changes();
  #inputs: readonly string[] = [];
  #measuredAt = 0;

  get log(): Log {
    return this.#log;
  }

  constructor(root: string, users: UserServers, log: Log) {
    const languages = languagesFor(users);
    this.root = root;
    this.layouts = new Layouts({ workspace: root, languages, tools: toolsFor(languages, users), users }, log);
    this.#log = log;
  }

  get #residents(): Resident[] {
    return [...this.#runners.values(), ...this.#sessions.values()];
  }

  /** Looks at the disk, and gives the history of the workspace's files. */
  changesIn({ inputs }: Layout): Changes {
    this.#inputs = inputs;
    this.#changes.look(inputs);
    return this.#changes;
  }

  isUnchangedSince(moment: number): boolean {
    this.#changes.look(this.#inputs);
    return this.#changes.now === moment;
  }

  overrule({ key, commandLine, folder }: Task): void {
    this.#log.debug(
      `in ${folder}, ${commandLine} disagrees with its warm checker, so it gives every answer from now on`,
    );
    this.overruled.set(key, { commandLine, folder });
  }

  checkerOf(spec: CheckerSpec, env: Environment): Checker {
    return this.#checking(spec, env).runner.checker;
  }

  isRunning(spec: CheckerSpec, env: Environment): boolean {
    return (spec.served ? this.#serving(spec.served) : this.#checking(spec, env)).pids().length > 0;
  }

  #checking({ key, name, create, keepsEnvironment }: CheckerSpec, env: Environment): Checking {
    return remembered(this.#runners, keepsEnvironment ? `${key} ${environmentKey(env)}` : key, () => {
      const checker = create(this.#log);
      const runner = new Runner(name, checker, this.#log);
      const parts = { name: () => name, pids: () => checker.pids, stop: () => checker.stop() };
      return { ...parts, runner, specKey: key, root: this.root, lastUsed: 0, users: 0 };
    });
  }

  #serving(project: Project): Resident & { readonly session: ServerSession } {
    return remembered(this.#sessions, project.server.key, () => {
      const session = new ServerSession(this.#log);
      const name = (): string => session.client?.launch.record.name ?? "";
      const pids = (): number[] => (session.client ? [session.client.pid] : []);
      return { name, pids, stop: () => session.stop(), session, root: project.root, lastUsed: 0, users: 0 };
    });
  }

  /** Runs a job on a checker, until the deadline. */
  async run(spec: CheckerSpec, job: Job, outcome: Outcome, deadline: number): Promise<void> {
    const checking = this.#checking(spec, job.env);
    if (checking.lastUsed === 0) checking.root = job.parts[0]?.project.root ?? this.root;
    const serving = spec.served && this.#serving(spec.served);
    const worker: Resident = serving ?? checking;
    const around = (work: () => Promise<void>): Promise<void> =>
      this.#using(checking, () =>
        this.#slots.take(async () => {
          await this.#makeRoom(worker);
          if (serving) serving.session.env = job.env;
          await work();
        }),
      );
    const hasEnded = await checking.runner.run(job, outcome, deadline, around);
    // Where a server crashed or has yet to settle, what it has pushed is still worth showing.
    const pushes = outcome.rest && serving?.session.pushes;
    for (const [path, { fresh, diagnostics }] of pushes ?? []) if (fresh) outcome.mentioned.set(path, diagnostics);
    if (hasEnded) {
      worker.lastTimeout = undefined;
      return;
    }
    const { ticks } = measure(worker.pids())(worker.pids());
    const earlier = worker.lastTimeout;
    if (earlier?.ticks !== ticks) worker.lastTimeout = { at: Date.now(), ticks };
    else if (Date.now() - earlier.at > FROZEN_MS) void this.#evict(worker, "it is frozen");
  }

  /** Runs `work` on a project's language server, which knows the disk as it is now. */
  withServer<T>(
    layout: Layout,
    project: Project,
    signal: AbortSignal,
    work: (client: Client) => Promise<T>,
  ): Promise<T> {
    const serving = this.#serving(project);
    return this.#using(serving, () => serving.session.use(layout.scopeOf(project), signal, work));
  }

  async #using<T>(resident: Resident, work: () => Promise<T>): Promise<T> {
    resident.users++;
    try {
      return await work();
    } finally {
      resident.users--;
      resident.lastUsed = Date.now();
    }
  }

  /** Measuring takes some milliseconds, so before a job it is done only if a process may start, and others may have grown. */
  async #makeRoom(worker: Resident): Promise<void> {
    const mayHaveGrown = (other: Resident): boolean =>
      other !== worker && other.pids().length > 0 && (other.users > 0 || other.lastUsed > this.#measuredAt);
    if (worker.pids().length === 0 && this.#residents.some(mayHaveGrown)) await this.keepWithinBudget();
  }

  /** Stops the least recently used. One that is working, or whose answer is yet to be fetched, is spared. */
  async keepWithinBudget(): Promise<void> {
    this.#measuredAt = Date.now();
    const usageOf = measure(this.#residents.flatMap((resident) => resident.pids()));
    const weighed = this.#residents.map((resident) => ({
      resident,
      megabytes: usageOf(resident.pids()).megabytes,
      lastUsed: resident.lastUsed,
      isBusy: resident.users > 0 || resident.lastTimeout !== undefined,
    }));
    const reason = `the memory budget of ${this.budget} MB is used up`;
    await Promise.all(overBudget(weighed, this.budget).map(({ resident }) => this.#evict(resident, reason)));
  }

  /** Stops what served only projects that are gone. */
  async keepOnly({ plan }: Layout): Promise<void> {
    const projects = [...plan.projects.keys()].flatMap((project) => [
      project,
      otherBuildOf(project) ?? project,
      standIn(project, "beside") ?? project,
    ]);
    // A linter that this request does not want may be wanted by the next.
    const specs = [...plan.tasks, ...plan.unwanted].flatMap(({ warm, program }) => [warm, program]);
    const keys = new Set(specs.map((spec) => spec?.key));
    const served = [...projects, ...specs.flatMap((spec) => spec?.served ?? [])];
    const wanted = new Set<Resident | undefined>([
      ...[...this.#runners.values()].filter(({ specKey }) => keys.has(specKey)),
      ...served.map((project) => this.#sessions.get(project.server.key)),
    ]);
    const gone = this.#residents.filter(
      (resident) => !wanted.has(resident) && resident.users === 0 && resident.pids().length > 0,
    );
    await Promise.all(gone.map((resident) => this.#evict(resident, "its project is gone")));
  }

  #evict(resident: Resident, reason: string): Promise<void> {
    this.#log.debug(`stopping ${resident.name()} in ${resident.root}: ${reason}`);
    resident.lastTimeout = undefined;
    return resident.stop();
  }

  running(): Running[] {
    const usageOf = measure(this.#residents.flatMap((resident) => resident.pids()));
    const all = this.#residents.flatMap(({ name, root, pids }) =>
      pids().map((pid) => ({ name: name(), root, pid, megabytes: usageOf([pid]).megabytes })),
    );
    // A warm checker may share its program with the verified checks.
    return all.filter(({ pid }, index) => all.findIndex((other) => other.pid === pid) === index);
  }

  async stop(): Promise<void> {
    this.behind.cancel();
    for (const { runner } of this.#runners.values()) runner.cancel();
    await Promise.all(this.#residents.map((resident) => resident.stop()));
  }
}
