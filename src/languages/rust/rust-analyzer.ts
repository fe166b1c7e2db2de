/** rust-analyzer pushes what `cargo check` finds, and keeps its own analysis for pulls. Both are taken. */
import { existsSync, readdirSync, rmSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { Diagnostic } from "vscode-languageserver-protocol";
import { forEachInFlight } from "../../base/batches.ts";
import { ancestors, findUp, readOrEmpty } from "../../base/files.ts";
import type { Driver, Server, ServerRecord } from "../../client/record.ts";

interface Status {
  readonly quiescent?: boolean;
  readonly message?: string | null;
}

/** A restarted `cargo check` ends the old run, and begins the new one 50 ms later. */
const RESTART_GAP_MS = 120;
/** It drops a request for a check that comes while it reloads, so one that brings no run is repeated. */
const BEGIN_MS = 2000;
const NOT_LOADED = /failed to (?:load|discover) workspace/i;
const NO_STANDARD_LIBRARY = /sysroot|standard library|rust-src/i;

const isWorkspace = (folder: string): boolean => /^\s*\[workspace[\].]/m.test(readOrEmpty(join(folder, "Cargo.toml")));

/** Where cargo has built already, if it has: that saves compiling every dependency again. */
function usedTargetFolder(root: string): string | undefined {
  const folder = resolve(
    root,
    process.env.CARGO_TARGET_DIR ?? join(ancestors(root).find(isWorkspace) ?? root, "target"),
  );
  return process.env.CARGO_TARGET_DIR || existsSync(folder) ? folder : undefined;
}

export const rustAnalyzer: ServerRecord = {
  name: "rust-analyzer",
  language: {
    name: "Rust",
    extensions: { ".rs": "rust" },
    markers: ["Cargo.toml"],
    servesNested: isWorkspace,
    configs: /^(?:Cargo\.toml|rust-analyzer\.toml|rust-toolchain(?:\.toml)?|build\.rs)$/,
    needsProject: true,
  },
  command: ["rust-analyzer"],
  install: "rustup component add rust-analyzer rust-src",
  setup(root, cache) {
    const settings = { cachePriming: { enable: false } };
    const env = {
      CARGO_TARGET_DIR: (cache.isolated ? undefined : usedTargetFolder(root)) ?? join(cache.folder, "target"),
    };
    return { settings: { "rust-analyzer": settings }, initializationOptions: settings, env };
  },
  writes: ["Cargo.lock"],
  drive,
};

function drive(server: Server): Driver {
  let status: Status = {};
  let runsBegun = 0;
  const isFlycheck = (token: unknown): boolean => String(token).includes("flycheck");
  const isChecking = (): boolean => [...server.progress.keys()].some(isFlycheck);
  const isIdle = (): boolean => status.quiescent === true && !isChecking();
  server.listen((method, params) => {
    if (method === "experimental/serverStatus") status = params;
    if (method === "$/progress" && isFlycheck(params.token) && (params.value as { kind: string }).kind === "begin")
      runsBegun++;
  });

  /** Why cargo's silence would not mean a clean project. */
  const failure = (): string | undefined => {
    const message = status.message ?? "";
    const cargo = /cargo check failed[\s\S]*/.exec(message)?.[0];
    if (cargo) return /^error\b.*/m.exec(cargo)?.[0] ?? cargo;
    if (NOT_LOADED.test(message)) return "the workspace does not load";
    const hasErrors = [...server.pushes.values()].some((list) => list.diagnostics.some((one) => one.severity === 1));
    return !hasErrors && /failed to run build scripts/i.test(message) ? "a build script failed" : undefined;
  };

  const runCargoCheck = async (): Promise<void> => {
    await server.until(isIdle);
    const before = runsBegun;
    do {
      if (NOT_LOADED.test(status.message ?? "")) return;
      server.notify("rust-analyzer/runFlycheck", { textDocument: null });
    } while (!(await server.until(() => runsBegun > before, BEGIN_MS)));
    do await server.until(isIdle);
    while (await server.until(() => !isIdle(), RESTART_GAP_MS));
  };

  return {
    // A crate can include any file, and only cargo knows which.
    volatile: true,
    update(changes) {
      server.sendChanges(changes);
      return true;
    },
    async ready() {
      await server.until(() => status.quiescent === true);
    },
    async collect(files, tally) {
      exposeBackdatedEdits(files, server.env.CARGO_TARGET_DIR ?? "");
      await runCargoCheck();
      // Without the standard library its own analysis reports errors that are not there.
      const trusted = !NO_STANDARD_LIBRARY.test(status.message ?? "");
      const pulled = new Map<string, Diagnostic[]>();
      // These answers also come after the last push of the run, which can trail its end.
      if (!failure()) await forEachInFlight(files, async (path) => void pulled.set(path, await server.pull(path)));
      if (failure()) throw new Error(`could not run cargo check: ${failure()}; run cargo check to see more`);
      const failing = [...server.pushes].filter(([, list]) => list.diagnostics.some((one) => one.severity === 1));
      if (failing.length > 0 && !failing.some(([path]) => path.startsWith(join(server.root, "/")))) {
        for (const [path, { diagnostics }] of failing) tally.settle(path, diagnostics);
        throw new Error(`may not have reached this crate, since ${failing[0]?.[0]} does not compile; mend that first`);
      }
      for (const path of new Set([...files, ...server.pushes.keys()])) {
        const own = pulled.get(path) ?? [];
        const rustc = server.pushes.get(path)?.diagnostics ?? [];
        if (rustc.length === 0 && own.some((one) => one.code === "unlinked-file")) tally.exclude(path);
        else tally.settle(path, [...rustc, ...(trusted ? own : [])]);
      }
    },
  };
}

/**
 * cargo takes a file for unchanged unless its modification time is later than the last build, so an edit that keeps
 * an old time (`mv`, `cp -p`) would look clean. The change time gives it away, and cargo's record of that build goes.
 */
function exposeBackdatedEdits(files: readonly string[], target: string): void {
  const records = join(target, "debug", ".fingerprint");
  if (!existsSync(records)) return;
  const changedAt = new Map<string, number>();
  for (const path of files) {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats || stats.ctimeMs <= stats.mtimeMs) continue;
    const name = /^\s*name\s*=\s*"([^"]+)"/m.exec(readOrEmpty(findUp(dirname(path), "Cargo.toml") ?? ""))?.[1];
    if (name) changedAt.set(name, Math.max(stats.ctimeMs, changedAt.get(name) ?? 0));
  }
  for (const unit of changedAt.size > 0 ? readdirSync(records) : []) {
    const time = changedAt.get(unit.replace(/-[0-9a-f]+$/, ""));
    for (const name of time === undefined ? [] : readdirSync(join(records, unit))) {
      const record = join(records, unit, name);
      if (name.startsWith("dep-") && statSync(record).mtimeMs < (time as number)) rmSync(record);
    }
  }
}
