/** Finds a server that really runs. Nothing is ever downloaded. */
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { ancestors, virtualEnvironments } from "../base/files.ts";
import { cacheFolder, digest } from "../base/folders.ts";
import { canonical } from "../base/paths.ts";
import { Client, type Launch } from "./client.ts";
import type { Cache, ServerRecord } from "./record.ts";
import { TimedOut } from "./waits.ts";

/** No server could be started. The message is whole: it names the servers, the cause and the remedy. */
export class NoServer extends Error {}

/** The project's own tools first, then PATH, then where installers put programs that PATH often lacks. */
function searchFolders(root: string): string[] {
  const { PATH = "", GOBIN, GOPATH = join(homedir(), "go") } = process.env;
  const local = ancestors(root).map((folder) => join(folder, "node_modules", ".bin"));
  return [...local, ...virtualEnvironments(root), ...PATH.split(delimiter), GOBIN ?? join(GOPATH, "bin")].filter(
    Boolean,
  );
}

/** Every way to start one of the servers, best first. */
export function launches(
  records: readonly ServerRecord[],
  root: string,
  cache: Cache = { folder: join(cacheFolder(), "projects", digest(root)) },
): Launch[] {
  const found = new Map<string, Launch>();
  for (const folder of searchFolders(root)) {
    for (const record of records) {
      const [name = "", ...args] = record.command;
      const program = Bun.which(name, { PATH: folder, cwd: root });
      if (!program || record.accepts?.(program, root) === false || found.has(record.name + canonical(program)))
        continue;
      const setup = record.setup?.(root, cache) ?? {};
      found.set(record.name + canonical(program), { record, command: [program, ...args], root, setup });
    }
  }
  return [...found.values()];
}

export function installHint(records: readonly ServerRecord[]): string {
  return (records.find((record) => !record.accepts) ?? records[0])?.install ?? "";
}

/**
 * Starts the first of `candidates` that answers `initialize`, passing over shims that only exit. One that is merely
 * slow is returned as it is, for the caller to go on waiting or not.
 */
export async function startFirst(
  candidates: readonly Launch[],
  records: readonly ServerRecord[],
  deadline: number,
): Promise<Client> {
  const failures: string[] = [];
  for (const launch of candidates) {
    let client: Client | undefined;
    try {
      const started = new Client(launch);
      client = started;
      await started.waits.before(deadline, () => started.initialize());
      return started;
    } catch (error) {
      if (client && error instanceof TimedOut) return client;
      await client?.stop();
      failures.push(
        client ? `${launch.command[0]} failed to start: ${(error as Error).message}` : (error as Error).message,
      );
    }
  }
  const programs = records
    .filter((record) => !record.accepts || records.length === 1)
    .map((record) => record.command[0]);
  const cause = failures.length > 0 ? failures.join("; ") : `${programs.join(" or ")} was not found`;
  throw new NoServer(`${cause}; to get it: ${installHint(records)}`);
}
