/** Any other server. With no signal of its own to go by, it has settled once it has answered for each file and gone quiet. */
import { forEachInFlight } from "../../base/batches.ts";
import type { Driver, Server, ServerRecord, UserServer } from "../../client/record.ts";

/** Longer than the 2 s that servers have been seen to leave between an early empty list and the real one. */
const QUIET_MS = 3000;

export function genericRecord(name: string, { command = [name], extensions = [], settings }: UserServer): ServerRecord {
  return {
    name,
    language: { name, markers: [], extensions: Object.fromEntries(extensions.map((one) => [one, one.slice(1)])) },
    command,
    install: `install ${command[0]}, or correct [servers.${name}] in your config`,
    setup: () => ({ initializationOptions: settings }),
    drive,
  };
}

function drive(server: Server): Driver {
  const opened = new Set<string>();
  const pulls = (): boolean => Boolean(server.capabilities.diagnosticProvider);
  const hasAnswered = (path: string): boolean => server.pushes.get(path)?.fresh === true;
  let isQuiet = false;
  const quiet = async (): Promise<void> => {
    while (!isQuiet) {
      await server.until(() => server.progress.size === 0);
      isQuiet = !(await server.until(() => server.progress.size > 0, QUIET_MS));
    }
  };
  return {
    // It may have pushed more since it went quiet.
    volatile: true,
    async update(changes) {
      isQuiet = false;
      server.sendChanges(changes);
      for (const { path, kind } of changes) {
        if (kind === "deleted") opened.delete(path);
        else opened.add(path);
      }
      // An edit can break any file, and only a file that is sent again is sure to be looked at again.
      for (const path of opened) {
        if (!changes.some((change) => change.path === path)) server.send(path);
        if (server.isOpen(path)) server.notify("textDocument/didSave", { textDocument: { uri: server.uri(path) } });
      }
      await quiet();
      // Some servers keep silent about a list that has not changed. A fresh one has no such excuse.
      return pulls() || [...opened].every(hasAnswered);
    },
    async ready(files) {
      for (const path of files.filter((file) => !opened.has(file))) {
        opened.add(path);
        server.send(path);
        isQuiet = false;
      }
      await quiet();
    },
    async collect(files, tally) {
      if (!pulls() && !files.every(hasAnswered)) {
        isQuiet = !(await server.until(() => files.every(hasAnswered), Math.max(0, tally.patienceMs - QUIET_MS)));
        await quiet();
      }
      const pushed = (path: string) => (hasAnswered(path) && server.pushes.get(path)?.diagnostics) || [];
      if (pulls())
        await forEachInFlight(files, async (path) =>
          tally.settle(path, [...(await server.pull(path)), ...pushed(path)]),
        );
      for (const path of server.pushes.keys()) {
        if (hasAnswered(path) && !(pulls() && opened.has(path))) tally.settle(path, pushed(path));
      }
    },
  };
}
