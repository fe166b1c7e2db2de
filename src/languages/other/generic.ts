/** Any other server. With no signal of its own to go by, it has settled once it has answered for each file and gone quiet. */

import { forEachInFlight } from "../../base/batches.ts";
import { extensionOf } from "../../base/paths.ts";
import type { Driver, Server, ServerRecord } from "../../client/record.ts";
import { isSourceExtension } from "./language-ids.ts";

/** Longer than the 2 s that servers have been seen to leave between an early empty list and the real one. */
const QUIET_MS = 3000;
/** Files that no server takes settings from. */
const INERT = /\.(?:md|rst|log|png|jpe?g|gif|svg|ico|pdf|woff2?|o|pyc|class|swp|tmp)$/i;

export function genericRecord(name: string): ServerRecord {
  return {
    name,
    extensions: {},
    command: [name],
    install: `install its program, or correct [servers.${name}] in your config`,
    reads: (path) => !INERT.test(path),
    drive,
  };
}

function drive(server: Server): Driver {
  const opened = new Set<string>();
  const pulls = (): boolean => Boolean(server.capabilities.diagnosticProvider);
  const hasAnswered = (path: string): boolean => server.pushes.get(path)?.fresh === true;
  let isQuiet = false;
  let isWarm = false;
  const quiet = async (): Promise<void> => {
    while (!isQuiet) {
      await server.until(() => server.progress.size === 0);
      isQuiet = !(await server.until(() => server.progress.size > 0, QUIET_MS));
    }
  };
  return {
    update(all) {
      const changes = all.filter(({ path }) => server.isSource(path) || !INERT.test(path));
      if (changes.length === 0) return true;
      // Any other file may be a config that it read once, unless it has asked to hear of changes to that file.
      const isTellable = (path: string): boolean =>
        server.isSource(path) || server.watches(path) || isSourceExtension(extensionOf(path));
      if (!changes.every(({ path }) => isTellable(path))) return false;
      isQuiet = false;
      isWarm = true;
      server.sendChanges(changes);
      for (const { path, kind } of changes) {
        if (kind === "deleted") opened.delete(path);
        else if (server.isOpen(path)) opened.add(path);
      }
      // An edit can break any file, and only a file that is sent again is sure to be looked at again.
      for (const path of opened) {
        if (!changes.some((change) => change.path === path)) server.send(path);
        if (server.isOpen(path)) server.notify("textDocument/didSave", { textDocument: { uri: server.uri(path) } });
      }
      return true;
    },
    disturbed() {
      isQuiet = false;
    },
    async ready(files) {
      for (const path of files.filter((file) => !opened.has(file))) {
        opened.add(path);
        server.send(path);
        isQuiet = false;
      }
      await quiet();
      // Some servers keep silent about a list that has not changed. Failing here brings a fresh one, which cannot.
      if (isWarm && !pulls() && ![...opened].every(hasAnswered)) throw new Error("did not answer for every file");
    },
    async collect(files, verdicts) {
      if (!pulls() && !files.every(hasAnswered)) {
        isQuiet = !(await server.until(() => files.every(hasAnswered), Math.max(0, verdicts.patienceMs - QUIET_MS)));
        await quiet();
      }
      const pushed = (path: string) => (hasAnswered(path) && server.pushes.get(path)?.diagnostics) || [];
      if (pulls())
        await forEachInFlight(files, async (path) =>
          verdicts.settle(path, [...(await server.pull(path)), ...pushed(path)]),
        );
      for (const path of server.pushes.keys()) {
        if (hasAnswered(path) && !(pulls() && opened.has(path))) verdicts.settle(path, pushed(path));
      }
    },
  };
}
