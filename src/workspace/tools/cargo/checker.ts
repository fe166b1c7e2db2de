/** Runs all the cargo lines of one project, in turn, since cargo would make them wait for each other anyway. */
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { treeOf } from "../../../base/disk.ts";
import type { Log } from "../../../base/log.ts";
import { ancestors, canonical, isInside } from "../../../base/paths.ts";
import { type FileEvent, Stamps } from "../../../base/stamps.ts";
import { Commands, type Environment, versionIn } from "../../../io/commands.ts";
import { environmentKey } from "../../../io/environment.ts";
import { requireProgram } from "../../../io/programs.ts";
import type { Project } from "../../languages/language.ts";
import type { RustProject } from "../../languages/rust/index.ts";
import { type Metadata, OFFLINE } from "../../languages/rust/metadata.ts";
import type { Skip, Verdicts } from "../../verdicts.ts";
import type { Checker, CheckerFacts, CheckerSpec, Job, Part } from "../checker.ts";
import { exposeBackdatedEdits, sourcesOfFailure } from "./build-output.ts";
import { reportFailure } from "./failure.ts";
import { type Findings, readFindings, whyUnread } from "./findings.ts";
import { type CargoLine, linesOf } from "./lines.ts";
import { type RunCargo, runLine } from "./run.ts";
import type { CargoCommand } from "./user-settings.ts";

/** File times may lag a little behind the clock. */
const CLOCK_LAG_MS = 50;
const SETTINGS = ["Cargo.toml", "Cargo.lock", "rust-toolchain", "rust-toolchain.toml", "clippy.toml", ".clippy.toml"];

export interface CargoSpec extends CheckerSpec {
  readonly users: CargoCommand;
}

export class CargoChecker implements Checker {
  readonly #commands: Commands;
  readonly #users: CargoCommand;
  /** By line: what it found in the workspace as it was at `moment`, and all that it read. */
  readonly #kept = new Map<string, { readonly findings: Findings; readonly moment: number; readonly reads: Stamps }>();
  #program: string | undefined;

  constructor(users: CargoCommand, log: Log) {
    this.#users = users;
    this.#commands = new Commands(log);
  }

  get pids(): number[] {
    return this.#commands.pids;
  }

  /** It is never cut short, since the crate that it is compiling would only have to be begun again. */
  async check(job: Job<RustProject>, verdicts: Verdicts): Promise<void> {
    const part = job.parts[0] as Part<RustProject>;
    const { project, files } = part;
    const { root, metadata } = project;
    this.#program = requireProgram("cargo", { root, workspace: job.workspace }, "install Rust with rustup");
    if (typeof metadata !== "object") {
      const why = reportFailure(metadata ?? "", project, root, verdicts);
      for (const path of files) verdicts.skip(path, why);
      return;
    }
    const all: Findings[] = [];
    let stopped: Skip | undefined;
    for (const line of linesOf(part, job, metadata, this.#users)) {
      const findings = await this.#findingsOf(line, job, metadata);
      all.push(findings);
      if (findings.stopped) stopped ??= reportFailure(findings.stopped, project, line.folder, verdicts);
    }
    const foundIn = (path: string) => all.flatMap(({ diagnostics }) => diagnostics.get(path) ?? []);
    const faulty = new Set(all.flatMap(({ diagnostics }) => [...diagnostics.keys()]));
    for (const path of faulty) verdicts.mention(path, foundIn(path));
    // A build script that fails, or a cargo that is killed, may have kept rustc from any target.
    const read = new Set(stopped ? [] : [...faulty, ...all.flatMap((findings) => [...findings.read])]);
    // A path dependency belongs to another project, whose own check may not have the features that this one turns on.
    for (const path of read) if (isInside(job.workspace, path)) verdicts.settle(path, foundIn(path));
    for (const path of files.filter((file) => !read.has(file))) {
      // rustc names a file by the path that led to it, which may be through a link.
      if (read.has(canonical(path))) verdicts.settle(path, foundIn(path));
      else verdicts.skip(path, stopped ?? whyUnread(path, metadata.packages, all.at(-1) as Findings));
    }
  }

  async #findingsOf(line: CargoLine, job: Job, metadata: Metadata): Promise<Findings> {
    const moment = job.changes().now;
    const key = JSON.stringify([line, environmentKey(job.env)]);
    const kept = this.#kept.get(key);
    // A line with other features, or for another package, may not read the sources that were edited.
    const isUntouched = kept && job.changes().since(kept.moment).every(isUnreadEdit(kept.findings));
    if (isUntouched && !job.mustRun && kept.reads.look().length === 0) return kept.findings;
    this.#kept.delete(key);
    const began = Date.now();
    const findings = await this.#run(line, job, metadata);
    // Only cargo knows what a build script reads, and a compiler that gave up early has not listed its files.
    const failures = [...findings.failed.values()];
    const isListed = failures.every(({ target }) => findings.read.has(target.src_path));
    if (isListed && !findings.stopped && !findings.hasBuildScript && !line.override) {
      const reads = new Stamps();
      reads.follow([this.#program as string, ...findings.read, ...settingsOf(line, findings, job.env)], began);
      this.#kept.set(key, { findings, moment, reads });
    }
    return findings;
  }

  async #run(line: CargoLine, job: Job, { workspace_root: top, packages }: Metadata): Promise<Findings> {
    const { folder, targetFolder, override } = line;
    const sources = job.surveyed.filter((path) => path.endsWith(".rs"));
    exposeBackdatedEdits(sources, packages, targetFolder);
    const began = Date.now() - CLOCK_LAG_MS;
    const run: RunCargo = (command, env) => this.#commands.run(command, folder, { ...line.env, ...env }, job.env);
    const cargo: RunCargo = (args, env) => run([this.#program as string, ...args], env);
    const finished = await (override ? run(override) : runLine(line, top, cargo));
    const findings = readFindings(finished, top, this.#users.ignored);
    for (const { target, isEarly } of findings.failed.values())
      if (!isEarly) for (const path of sourcesOfFailure(target, targetFolder, top, began)) findings.read.add(path);
    return findings;
  }

  async describe({ root }: Project): Promise<CheckerFacts> {
    const program = this.#program;
    const asked = program && (await this.#commands.run([program, "-V"], root, OFFLINE).catch(() => undefined));
    return {
      name: "cargo",
      command: program ? [program] : undefined,
      version: asked ? versionIn(asked.stdout) : undefined,
    };
  }

  stop(): Promise<void> {
    return this.#commands.stop();
  }
}

/** A target that failed may have read files that it never listed. */
function isUnreadEdit({ read, failed }: Findings): (change: FileEvent) => boolean {
  return ({ path, kind }) =>
    failed.size === 0 && kind === "changed" && path.endsWith(".rs") && !read.has(path) && !read.has(canonical(path));
}

/** The files that tell cargo what to do, and rustup which cargo to run. */
function settingsOf({ folder }: CargoLine, { manifests }: Findings, env: Environment): string[] {
  const folders = new Set([folder, ...[...manifests].map(dirname)].flatMap(ancestors));
  const homes = [env.CARGO_HOME ?? join(homedir(), ".cargo"), ...ancestors(folder).map((top) => join(top, ".cargo"))];
  const rustup = env.RUSTUP_HOME ?? join(homedir(), ".rustup");
  return [
    ...[...folders].flatMap((above) => SETTINGS.map((name) => join(above, name))),
    ...homes.flatMap((home) => [join(home, "config"), join(home, "config.toml")]),
    join(rustup, "settings.toml"),
    ...treeOf(join(rustup, "update-hashes")).files,
  ];
}
