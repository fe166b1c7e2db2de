/** The project's own `typescript` package as a checker, kept warm in a worker process. */

import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, parse } from "node:path";
import type { Log } from "../../base/log.ts";
import { reasonOf } from "../../base/user-error.ts";
import { MissingProgram } from "../../client/programs.ts";
import { NO_DEPENDENCIES, type Verdicts } from "../../client/verdicts.ts";
import { Child } from "../../io/child.ts";
import { Rpc } from "../../io/rpc.ts";
import type { Checker, CheckerFacts, Job } from "../language.ts";
import { NOT_INCLUDED } from "./configs.ts";
import type { CompilerPackage } from "./packages.ts";
import type { TypeScriptProject } from "./projects.ts";
import type { WorkerJob, WorkerVerdicts } from "./worker/protocol.ts";
import { workerCode } from "./worker-code.ts";

/** A compiler makes much short-lived garbage, and Node's default room for that is small. */
const YOUNG_HEAP = "--max-semi-space-size=64";

interface Worker {
  readonly child: Child;
  readonly rpc: Rpc;
}

export class CompilerChecker implements Checker {
  readonly #compiler: CompilerPackage;
  readonly #log: Log;
  #worker: Worker | undefined;
  /** Where the running job's verdicts go. */
  #verdicts: Verdicts | undefined;

  constructor(compiler: CompilerPackage, log: Log) {
    this.#compiler = compiler;
    this.#log = log;
  }

  get pids(): number[] {
    return this.#worker ? [this.#worker.child.pid] : [];
  }

  async check(job: Job<TypeScriptProject>, verdicts: Verdicts, signal: AbortSignal): Promise<void> {
    const wasWarm = this.#worker !== undefined;
    const { rpc } = this.#worker ?? (await this.#start(job.workspace));
    const cancel = (): void => rpc.notify("cancel");
    signal.throwIfAborted();
    signal.addEventListener("abort", cancel);
    this.#verdicts = verdicts;
    try {
      await rpc.request("check", requestFor(job));
    } catch (error) {
      await this.stop();
      // A warm compiler that fails, perhaps killed for its memory, gets one more try as a fresh one.
      if (wasWarm && !signal.aborted) return await this.check(job, verdicts, signal);
      throw new Error(`tsc crashed: ${reasonOf(error)}; try again, or see lspz doctor`);
    } finally {
      signal.removeEventListener("abort", cancel);
    }
  }

  async #start(workspace: string): Promise<Worker> {
    const runtime = Bun.which("node") ?? Bun.which("bun");
    if (!runtime)
      throw new MissingProgram("node, which tsc runs on, was not found; to get it: install Node 20 or later");
    const scratch = mkdtempSync(join(tmpdir(), "lspz-"));
    const script = join(scratch, "lspz-typescript.mjs");
    writeFileSync(script, await workerCode());
    this.#log.debug(`starting TypeScript ${this.#compiler.version} from ${this.#compiler.folder} on ${runtime}`);
    const onStderr = (bytes: Uint8Array): void => this.#log.debug(`tsc: ${Buffer.from(bytes).toString().trimEnd()}`);
    // Bun would obey a bunfig.toml in the folder where it starts, so that is never the user's.
    const child = new Child([runtime, YOUNG_HEAP, script, this.#compiler.folder], {
      cwd: parse(workspace).root,
      onStderr,
    });
    const rpc = new Rpc(child.stdin, {
      message: ({ method, params }) => {
        if (method === "read") this.#verdicts?.haveRead?.();
        if (method === "verdicts") this.#receive(params as WorkerVerdicts);
      },
    });
    const worker = { child, rpc };
    this.#worker = worker;
    void (async () => {
      for (let next = await child.stdout.read(); next.value; next = await child.stdout.read()) rpc.receive(next.value);
    })().catch(() => child.signal("SIGKILL"));
    void child.exited.then(() => {
      if (this.#worker === worker) this.#worker = undefined;
      rpc.fail(new Error(`it ${child.describeExit()}`));
    });
    const clearAway = (): void => rmSync(scratch, { recursive: true, force: true });
    rpc.request("ping").then(clearAway, clearAway);
    return worker;
  }

  #receive({ settled, skipped }: WorkerVerdicts): void {
    for (const [path, diagnostics] of settled) this.#verdicts?.settle(path, diagnostics);
    for (const [path, why] of skipped)
      this.#verdicts?.skip(path, why === "not included" ? NOT_INCLUDED : NO_DEPENDENCIES);
  }

  async describe(): Promise<CheckerFacts> {
    return { name: "tsc", command: [join(this.#compiler.folder, "bin", "tsc")], version: this.#compiler.version };
  }

  async stop(): Promise<void> {
    const worker = this.#worker;
    this.#worker = undefined;
    await worker?.child.stop(0, "SIGKILL");
  }
}

function requestFor({ parts, isWhole, wantsHints }: Job<TypeScriptProject>): WorkerJob {
  const { configs = [], hasUnreadComponents = false } = parts[0]?.project.neighbourhood ?? {};
  return {
    isWhole,
    wantsHints,
    configs,
    hasUnreadComponents,
    parts: parts.map(({ project: { root, config, mayLackPackages, looseFiles }, files }) => {
      return { root, config, files, looseFiles, mayLackPackages };
    }),
  };
}
