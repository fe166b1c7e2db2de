import { rmSync } from "node:fs";
import { settlesWithin } from "../base/time.ts";
import { socketsFor } from "./address.ts";
import { type DaemonStatus, dial } from "./link.ts";

const ANSWER_MS = 5000;

/** The daemons of a workspace, which with `stop` have exited by the time this resolves. */
export async function daemonsOf(root: string, stop = false): Promise<DaemonStatus[]> {
  let sockets: string[];
  try {
    sockets = socketsFor(root);
  } catch {
    // Where there can be no socket, there is no daemon.
    return [];
  }
  const statuses = sockets.map(async (path) => {
    const link = await dial(path);
    const asked = link?.rpc.request<DaemonStatus>("status").catch(() => undefined);
    const status = asked && (await settlesWithin(asked, ANSWER_MS)) ? await asked : undefined;
    if (stop && link && status) {
      link.rpc.request("stop").catch(() => {});
      if (!(await settlesWithin(link.closed, ANSWER_MS))) process.kill(status.pid, "SIGTERM");
    }
    // A daemon that is frozen exits by itself when it wakes and finds its socket gone.
    if (stop && !status) rmSync(path, { force: true });
    link?.close();
    return status ?? [];
  });
  return (await Promise.all(statuses)).flat();
}

export function describeDaemons(daemons: readonly DaemonStatus[], root: string): string[] {
  if (daemons.length === 0) return [`no daemon for ${root}`];
  return daemons.flatMap(({ pid, uptimeSeconds, servers }) => [
    `daemon running for ${root}: pid ${pid}, up ${uptimeSeconds} s`,
    ...servers.map((server) => `  ${server.name}: pid ${server.pid}, in ${server.root}`),
  ]);
}
