/** What both TypeScript servers share, and TypeScript 7's own, which only answers pulls. */
import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { forEachInFlight } from "../../base/batches.ts";
import { ancestors, findUp, readJson } from "../../base/files.ts";
import type { Driver, Language, Server, ServerRecord } from "../../client/record.ts";

const JAVASCRIPT = { ".js": "javascript", ".mjs": "javascript", ".cjs": "javascript", ".jsx": "javascriptreact" };
const CONFIG_NAMES = ["tsconfig.json", "jsconfig.json"];

export const TYPESCRIPT: Language = {
  name: "TypeScript",
  extensions: {
    ".ts": "typescript",
    ".mts": "typescript",
    ".cts": "typescript",
    ".tsx": "typescriptreact",
    ...JAVASCRIPT,
  },
  markers: [...CONFIG_NAMES, "package.json"],
  servesNested: () => true,
  configs: /^(?:[tj]sconfig.*\.json|package\.json)$/,
  inputs: [".json"],
  incidental: Object.keys(JAVASCRIPT),
};

/** The config file that would govern each file, where there is one at or below the root. */
export function nearestConfigs(root: string, files: readonly string[]): Map<string, string | undefined> {
  const byFolder = new Map<string, string | undefined>();
  const configOf = (folder: string): string | undefined => {
    if (!byFolder.has(folder)) {
      const own = CONFIG_NAMES.map((name) => join(folder, name)).find((path) => existsSync(path));
      byFolder.set(
        folder,
        own ?? (folder === root || dirname(folder) === folder ? undefined : configOf(dirname(folder))),
      );
    }
    return byFolder.get(folder);
  };
  return new Map(files.map((path) => [path, configOf(dirname(path))]));
}

/** The configs, and all that they name under `references`. */
export function withReferences(configs: Iterable<string | undefined>): string[] {
  const all = new Set([...configs].filter((config) => config !== undefined));
  for (const config of all) {
    const { references } = readJson<{ references: { path?: string }[] }>(config);
    for (const reference of Array.isArray(references) ? references : []) {
      const path = resolve(dirname(config), String(reference?.path));
      const file = path.endsWith(".json") ? path : join(path, "tsconfig.json");
      if (existsSync(file)) all.add(file);
    }
  }
  return [...all];
}

/** What changes when a package is installed or removed, and the configs that may be extended from above. */
export function surroundings(root: string, configs: readonly string[]): string[] {
  const folders = new Set([...ancestors(root), ...configs.map(dirname)]);
  const names = ["", "@types", ".package-lock.json", ".modules.yaml"].map((name) => join("node_modules", name));
  return [...folders].flatMap((folder) =>
    [...names, "tsconfig.json", "tsconfig.base.json"].map((name) => join(folder, name)),
  );
}

function majorVersion(manifest: string | undefined): number | undefined {
  return manifest === undefined
    ? undefined
    : Number.parseInt(readJson<{ version: string }>(manifest).version ?? "", 10);
}

export const typescript7: ServerRecord = {
  name: "typescript",
  language: TYPESCRIPT,
  command: ["tsc", "--lsp", "--stdio"],
  install: "npm install -D typescript@7",
  accepts(program, root) {
    const real = dirname(realpathSync(program));
    // On Windows and under pnpm the program is a script beside the package, not a link into it.
    const manifest =
      basename(real) === ".bin" ? join(real, "..", "typescript", "package.json") : findUp(real, "package.json");
    const projects = majorVersion(findUp(root, join("node_modules", "typescript", "package.json")));
    return (majorVersion(manifest) ?? 0) >= 7 && (projects ?? 7) >= 7;
  },
  setup: () => ({ settings: { typescript: { disableAutomaticTypeAcquisition: true } } }),
  drive,
};

function drive(server: Server): Driver {
  let governed = new Map<string, string | undefined>();
  const projectOf = async (path: string): Promise<string> => {
    const params = { textDocument: { uri: server.uri(path) } };
    return (await server.request<{ configFilePath?: string }>("custom/projectInfo", params)).configFilePath ?? "";
  };
  return {
    update(changes) {
      server.sendChanges(changes);
      return true;
    },
    async ready(files) {
      governed = nearestConfigs(server.root, files);
      server.dependOn(surroundings(server.root, withReferences(governed.values())));
      for (const path of files) if (!server.isOpen(path)) server.send(path);
    },
    async collect(files, tally) {
      await forEachInFlight(files, async (path) => {
        if (governed.get(path) !== undefined && (await projectOf(path)) === "") tally.exclude(path);
        else tally.settle(path, await server.pull(path));
      });
      // Faults in a config file are the one thing that it pushes.
      for (const [path, { diagnostics }] of server.pushes) if (path.endsWith(".json")) tally.settle(path, diagnostics);
    },
  };
}
