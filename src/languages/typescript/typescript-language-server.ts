/** typescript-language-server pushes only for open files and never says that it is done, so tsserver is asked directly. */
import { join, resolve } from "node:path";
import type { Diagnostic } from "vscode-languageserver-protocol";
import { forEachInFlight } from "../../base/batches.ts";
import type { Driver, Server, ServerRecord, Tally } from "../../client/record.ts";
import { nearestConfigs, surroundings, TYPESCRIPT, withReferences } from "./native-server.ts";
import { reachesAll, reachOf } from "./reach.ts";
import { isOpenable, loadProjects, type TsDiagnostic, toDiagnostic, tsserverOf } from "./tsserver.ts";

export const typescriptLanguageServer: ServerRecord = {
  name: "typescript-language-server",
  language: TYPESCRIPT,
  command: ["typescript-language-server", "--stdio"],
  install: "npm install -g typescript-language-server@5 typescript@5",
  setup: () => ({
    initializationOptions: {
      disableAutomaticTypingAcquisition: true,
      // A second tsserver would answer from one file's syntax while the first is loading.
      tsserver: { useSyntaxServer: "never" },
      preferences: { includePackageJsonAutoImports: "off" },
    },
  }),
  versionCommand: (program) => [program, "--version"],
  drive,
};

function drive(server: Server): Driver {
  const ask = tsserverOf(server);
  let governed = new Map<string, string | undefined>();
  let configs: string[] = [];
  /** The configured projects that hold each file. */
  let projectsOf = new Map<string, string[]>();
  /** The names of all their files, to tell when the set has changed. */
  let program = "";
  let needsReload = false;
  const tried = new Set<string>();
  /** Edits whose reach has yet to be worked out. */
  const edited = new Set<string>();
  /** Whether each file, as tsserver last saw it, could affect files that do not import it. */
  const reachedAll = new Map<string, boolean>();
  /** By file, then by kind of request: the answers that still hold. */
  const answers = new Map<string, Map<string, TsDiagnostic[]>>();

  const diagnose = async (file: string, tally: Tally): Promise<Diagnostic[]> => {
    const known = answers.get(file) ?? new Map<string, TsDiagnostic[]>();
    answers.set(file, known);
    const kinds = ["syntactic", "semantic", ...(tally.wantsHints ? ["suggestion"] : [])];
    const lists = kinds.map(async (kind) => {
      const projects = projectsOf.get(file) ?? [undefined];
      const asked = (projectFileName?: string) =>
        ask<TsDiagnostic[]>(`${kind}DiagnosticsSync`, { file, projectFileName });
      if (!known.has(kind)) known.set(kind, (await Promise.all(projects.map(asked))).flat());
      return known.get(kind) ?? [];
    });
    return (await Promise.all(lists)).flat().map((one) => toDiagnostic(one, server));
  };

  const importersOf = async (file: string): Promise<string[]> => {
    return (await ask<{ refs: { file: string }[] }>("fileReferences", { file })).refs.map((ref) => resolve(ref.file));
  };

  /** Across projects, and when the program gained or lost a file, imports do not tell the whole story. */
  const forgetReached = async (sameProgram: boolean): Promise<void> => {
    const isTraceable =
      sameProgram && configs.length === 1 && [...edited].every((path) => reachedAll.get(path) === false);
    const reached = isTraceable ? await reachOf(edited, importersOf).catch(() => undefined) : undefined;
    for (const [path, known] of answers) {
      if (edited.has(path) || !sameProgram) known.clear();
      if (reached?.has(path) === false && projectsOf.has(path)) continue;
      known.delete("semantic");
      known.delete("suggestion");
    }
    for (const path of edited) reachedAll.delete(path);
    edited.clear();
    for (const path of governed.keys())
      if (projectsOf.has(path) && !reachedAll.has(path)) reachedAll.set(path, reachesAll(path));
  };

  return {
    update(changes) {
      server.sendChanges(changes);
      for (const { path } of changes) edited.add(path);
      // tsserver learns of files that come and go, and of any that is not open, from watchers that lag behind the disk.
      needsReload ||= changes.some(
        ({ path, kind }) => kind !== "changed" || (projectsOf.has(path) && !server.isOpen(path)),
      );
      return true;
    },
    async ready(files) {
      governed = nearestConfigs(server.root, files);
      configs = withReferences(governed.values());
      if (needsReload) {
        program = "";
        tried.clear();
        await ask("reloadProjects", {});
      }
      needsReload = false;
      projectsOf = await loadProjects(server, configs, governed, tried);
      const names = [...projectsOf.keys()].sort().join("\n");
      await forgetReached(names === program);
      program = names;
      const outside = [...projectsOf.keys()].filter(
        (path) => !path.startsWith(join(server.root, "/")) && !path.includes("node_modules"),
      );
      server.dependOn([...surroundings(server.root, configs), ...outside]);
      for (const [path, config] of governed)
        if (!config && !projectsOf.has(path) && !server.isOpen(path)) server.send(path);
    },
    async collect(files, tally) {
      await forEachInFlight(files, async (path) => {
        if (governed.get(path) !== undefined && !projectsOf.has(path)) tally.exclude(path);
        else tally.settle(path, await diagnose(path, tally));
      });
      const loaded = new Set([...projectsOf.values()].flat());
      for (const config of configs.filter((one) => loaded.has(one) || isOpenable(one))) {
        const inFile = await ask<TsDiagnostic[]>("semanticDiagnosticsSync", { file: config, projectFileName: config });
        const ofProject = await ask<TsDiagnostic[]>("compilerOptionsDiagnostics-full", { projectFileName: config });
        tally.settle(
          config,
          [...inFile, ...ofProject].map((one) => toDiagnostic(one, server)),
        );
      }
    },
  };
}
