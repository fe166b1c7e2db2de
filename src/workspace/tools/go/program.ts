/** The real `go vet`, or `go build` where the gate has only that. Tests are compiled and vetted, and never run. */
import { devNull, homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { treeOf } from "../../../base/disk.ts";
import { ancestors } from "../../../base/paths.ts";
import type { Finished } from "../../../io/commands.ts";
import { headerOf } from "../../languages/go/header.ts";
import {
  analyzersOf,
  downloadsOf,
  type GoLine,
  type Listing,
  listPackages,
  moduleOf,
  NOT_BUILT,
} from "../../languages/go/packages.ts";
import type { UserServers } from "../../languages/user-servers.ts";
import type { Command, PrintedFinding, Reading, Run } from "../command.ts";
import type { Trace } from "../store/programs.ts";
import { lineOf } from "./line.ts";
import { analyzerFindings, buildErrors } from "./output.ts";

/** `go` may be a launcher that chooses among versions, and it has settings of its own besides the variables. */
const SETTINGS = ["GOVERSION", "GOFLAGS", "GOOS", "GOARCH", "CGO_ENABLED", "GOEXPERIMENT"];

/** `go list` competes with vet for the cores, and this saves a quarter of its work. */
const LESS_COLLECTING = { GOGC: "400" };

export function goCommand(users: UserServers): Command {
  let listing: Promise<Listing> | undefined;
  /** Of the files that have been edited, as they were for the last listing. */
  let headers = new Map<string, string>();
  return {
    program: "go",
    args({ task }) {
      const { hasTests, flags, targets } = lineOf(task, users);
      return [...(hasTests ? ["vet", "-json"] : ["build", "-buildvcs=false", "-o", devNull]), ...flags, ...targets];
    },
    // The files are listed while they are compiled, since that takes a tenth as long again.
    prepare(run, edited) {
      if (edited?.every((path) => headers.get(path) === headerOf(path))) return;
      headers = new Map([...headers.keys(), ...(edited ?? [])].map((path) => [path, headerOf(path)]));
      listing = listPackages(lineOf(run.task, users), (args) => run.ask(args, undefined, LESS_COLLECTING));
      listing.catch(() => {});
    },
    env: ({ task }) => lineOf(task, users).env,
    columns: "bytes",
    read: async (finished, run) => read(finished, run, lineOf(run.task, users), (await listing) as Listing),
    isReused: true,
    storedBy: async ({ ask, task }) => [lineOf(task, users).analyzers, (await ask(["env", ...SETTINGS])).stdout],
    versionArgs: ["version"],
  };
}

async function read(finished: Finished, { ask, env }: Run, line: GoLine, listing: Listing): Promise<Reading> {
  const { stdout, stderr, status } = finished;
  const { skip, manifestErrors, packages } = listing;
  const reads = [
    ...listing.reads,
    ...packages.flatMap(({ folder, embeds }) => (embeds ? treeOf(folder).folders : [])),
    ...ancestors(line.folder).flatMap((folder) => [join(folder, "go.work"), join(folder, "go.mod")]),
    env.GOENV ?? join(env.XDG_CONFIG_HOME ?? join(homedir(), ".config"), "go", "env"),
  ];
  if (skip) {
    // Downloading changes the folders above what was missing.
    const downloads = (await downloadsOf(line.folder, ask)).flatMap((folder) => [folder, dirname(folder)]);
    const hasFailed = manifestErrors.length > 0;
    return { findings: manifestErrors, covers: [], hasFailed, whyUnread: () => skip, reads: [...reads, ...downloads] };
  }
  const errors = buildErrors(stderr);
  if (status !== 0 && errors.length === 0) throw new Error("it failed, and named no place");
  const found = analyzerFindings(`${stdout}\n${stderr}`);
  const failing = found.length > 0 && line.analyzers !== "all" ? await analyzersOf(line, ask) : undefined;
  const findings = [...errors, ...found.filter(({ code }) => failing?.includes(String(code)) ?? true)];
  // go heads a package's errors with its name. Without any such line, it never began to compile.
  const blocked = blockedFiles(listing, errors, line.folder, /^# /m.test(stderr));
  const built = packages.flatMap(({ files, externalTests }) => [...files, ...externalTests]);
  return {
    findings,
    reads,
    traces: tracesOf(listing, line, reads),
    hasFailed: findings.length > 0,
    covers: built.filter((path) => !blocked.has(path)),
    whyUnread: (path) => (blocked.has(path) ? { state: "blocked", by: blocked.get(path) as string } : NOT_BUILT),
  };
}

/**
 * go reads every Go and assembly file beside a package's, for their build constraints, and walks the folders for new
 * packages. Downloaded modules are fixed by go.sum. What C code includes cannot be told.
 */
function tracesOf({ packages }: Listing, { folder }: GoLine, reads: readonly string[]): Trace[] | undefined {
  const module = moduleOf(folder) ?? folder;
  const trees = [...new Set([module, ...packages.map((local) => moduleOf(local.folder) ?? local.folder)])].map(treeOf);
  const sources = trees
    .flatMap(({ files }) => files)
    .filter((path) => /(?:\.(?:go|s|h|mod|sum)|modules\.txt)$/.test(path));
  if (packages.some(({ usesC }) => usesC) || trees.some(({ isCutShort }) => isCutShort)) return undefined;
  return [{ read: [...reads, ...sources, ...trees.flatMap(({ folders }) => folders)] }];
}

/** vet stops at a package's first error, and never reaches those that need it. Each file, with the one that it waits for. */
function blockedFiles(
  { packages }: Listing,
  errors: readonly PrintedFinding[],
  from: string,
  hasCompiled: boolean,
): Map<string, string> {
  const faulty = [...new Set(errors.map(({ path }) => resolve(from, path)))].sort();
  const importPaths = new Map(packages.map(({ folder, importPath }) => [folder, importPath]));
  const blocked = new Map<string, string>();
  for (const { folder, files, externalTests, needs } of packages) {
    const isNeeded = (path: string): boolean => {
      const importPath = importPaths.get(dirname(path));
      return !hasCompiled || !importPath || (!path.endsWith("_test.go") && needs.includes(importPath));
    };
    const by = faulty.find((path) => dirname(path) === folder) ?? faulty.find(isNeeded);
    if (by) for (const path of [...files, ...externalTests]) if (!faulty.includes(path)) blocked.set(path, by);
  }
  return blocked;
}
