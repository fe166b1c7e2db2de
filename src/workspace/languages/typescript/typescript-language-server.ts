/**
 * typescript-language-server, for navigation, and as the checker where the user has configured it or TypeScript is
 * older than 5. It pushes only for open files and never says that it is done, so tsserver is asked directly.
 */

import { dirname } from "node:path";
import type { Diagnostic } from "vscode-languageserver-protocol";
import { forEachInFlight } from "../../../base/batches.ts";
import { isInside } from "../../../base/paths.ts";
import type { Driver, Server, ServerRecord } from "../../lsp/record.ts";
import { NOT_INCLUDED } from "./configs.ts";
import { type Governance, governanceOf, openMiscounted, SHARED } from "./servers.ts";
import {
  codeFixes,
  isOpenable,
  loadProjects,
  reloadProjects,
  type TsDiagnostic,
  toDiagnostic,
  tsserverOf,
} from "./tsserver.ts";

/**
 * After every request the server has tsserver check each open file, which delays the next by seconds in a project with
 * hard types. tsserver has a flag against that, and the server no way to pass it on, so Node adds it.
 */
const NO_PUSHES = encodeURIComponent(
  String.raw`if (/tsserver\.js$/.test(process.argv[1])) process.argv.push("--suppressDiagnosticEvents")`,
);

export const typescriptLanguageServer: ServerRecord = {
  ...SHARED,
  name: "typescript-language-server",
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
  withoutPushes: ({ NODE_OPTIONS = "" }) => ({
    NODE_OPTIONS: `${NODE_OPTIONS} --import=data:text/javascript,${NO_PUSHES}`,
  }),
  versionCommand: (program) => [program, "--version"],
  drive,
};

function drive(server: Server): Driver {
  const ask = tsserverOf(server);
  let governance: Governance = { governed: new Map(), configs: [], bases: [] };
  /** The configured projects that hold each file. */
  let projectsOf = new Map<string, string[]>();
  let needsReload = false;
  const tried = new Set<string>();
  const looked = new Set<string>();
  /** An older tsserver may keep a config's list of files even through a reload, so it is restarted instead. */
  let canRelist = false;
  server.listen((method, { version }) => {
    if (method === "$/typescriptVersion") canRelist = Bun.semver.satisfies(String(version), ">=5.5");
  });

  /** Of the configs that hold a file, the nearest above it judge it. One that only imports it has no say then. */
  const ownersOf = (file: string): (string | undefined)[] => {
    const holders = projectsOf.get(file);
    const depthOf = (config: string): number => (isInside(dirname(config), file) ? dirname(config).length : 0);
    return holders?.filter((config) => holders.every((other) => depthOf(other) <= depthOf(config))) ?? [undefined];
  };

  const diagnose = async (file: string, wantsHints: boolean): Promise<Diagnostic[]> => {
    const kinds = ["syntactic", "semantic", ...(wantsHints ? ["suggestion"] : [])];
    const lists = kinds.flatMap((kind) =>
      ownersOf(file).map((projectFileName) => ask<TsDiagnostic[]>(`${kind}DiagnosticsSync`, { file, projectFileName })),
    );
    return (await Promise.all(lists)).flat().map((found) => toDiagnostic(found, server));
  };

  return {
    update(changes) {
      const relevant = changes.filter(({ path }) => server.isSource(path) || path.endsWith(".json"));
      if (!canRelist && relevant.some(({ kind }) => kind !== "changed")) return false;
      server.sendChanges(relevant);
      // tsserver learns of files that come and go, and of any that is not open, from watchers that lag behind the disk.
      needsReload ||= relevant.some(
        ({ path, kind }) => kind !== "changed" || (projectsOf.has(path) && !server.isOpen(path)),
      );
      return !changes.some(({ path }) => governance.bases.includes(path));
    },
    async ready(files) {
      governance = governanceOf(server, files);
      const { governed, configs } = governance;
      if (needsReload) {
        tried.clear();
        await reloadProjects(server);
      }
      needsReload = false;
      projectsOf = await loadProjects(server, configs, governed, tried);
      server.dependOn(projectsOf.keys());
      openMiscounted(server, files, looked);
      for (const [path, config] of governed)
        if (!config && !projectsOf.has(path) && !server.isOpen(path)) server.send(path);
    },
    // The server's own answer waits half a second, and then goes by whatever diagnostics it happens to have.
    fixesFor: (path, diagnostic) => codeFixes(server, path, diagnostic),
    async collect(files, verdicts) {
      await forEachInFlight(files, async (path) => {
        if (governance.governed.get(path) !== undefined && !projectsOf.has(path)) verdicts.skip(path, NOT_INCLUDED);
        else verdicts.settle(path, await diagnose(path, verdicts.wantsHints));
      });
      const loaded = new Set([...projectsOf.values()].flat());
      for (const config of governance.configs.filter((path) => loaded.has(path) || isOpenable(path))) {
        const inFile = await ask<TsDiagnostic[]>("semanticDiagnosticsSync", { file: config, projectFileName: config });
        const ofProject = await ask<TsDiagnostic[]>("compilerOptionsDiagnostics-full", { projectFileName: config });
        verdicts.settle(
          config,
          [...inFile, ...ofProject].map((found) => toDiagnostic(found, server)),
        );
      }
    },
  };
}
