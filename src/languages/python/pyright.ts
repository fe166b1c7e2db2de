/** basedpyright and pyright answer a pull once the file is analysed, but only after they have listed the project. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { forEachInFlight } from "../../base/batches.ts";
import { virtualEnvironments } from "../../base/files.ts";
import type { Driver, Language, Server, ServerRecord, Setup } from "../../client/record.ts";
import { projectMembership } from "./config.ts";

const PYTHON: Language = {
  name: "Python",
  extensions: { ".py": "python", ".pyi": "python" },
  markers: ["pyrightconfig.json", "pyproject.toml", "setup.py", "setup.cfg"],
  configs: /^(?:pyrightconfig.*\.json|pyproject\.toml|pyvenv\.cfg|baseline\.json)$/,
};

const LISTED = /^(?:Found \d+ source files?|No source files found)/;
const PRINT_SEARCH_PATH = "import sys, site; print(*sys.path, site.getusersitepackages(), sep='\\n')";

function interpreterOf(root: string): string | undefined {
  const name = process.platform === "win32" ? "python.exe" : "python";
  return virtualEnvironments(root)
    .map((folder) => join(folder, name))
    .find((path) => existsSync(path));
}

function setup(root: string): Setup {
  const analysis = { diagnosticMode: "workspace" };
  return { settings: { python: { pythonPath: interpreterOf(root), analysis }, basedpyright: { analysis } } };
}

export const basedpyright: ServerRecord = {
  name: "basedpyright",
  language: PYTHON,
  command: ["basedpyright-langserver", "--stdio"],
  install: "pip install basedpyright, or npm install -g basedpyright",
  setup,
  drive,
};

export const pyright: ServerRecord = {
  ...basedpyright,
  name: "pyright",
  command: ["pyright-langserver", "--stdio"],
  install: "npm install -g pyright",
  versionCommand: (program) => [program.replace(/-langserver(?=(?:\.\w+)?$)/, ""), "--version"],
};

function drive(server: Server): Driver {
  const isMember = projectMembership(server.root);
  let listed = false;
  let knowsSearchPath = false;
  server.listen((method, params) => {
    if (method === "window/logMessage" && LISTED.test(String(params.message))) listed = true;
  });
  return {
    update(changes) {
      const opening = changes.filter(({ path, kind }) => kind === "changed" && !server.isOpen(path));
      server.sendChanges(changes);
      // Opening a file with new text leaves the files that import it as they were; only a change reaches them.
      for (const { path } of opening) if (server.isOpen(path)) server.send(path);
      if (changes.every((change) => change.kind === "changed")) return true;
      // File events are acted on after a delay. This makes it list the project and resolve imports again, and say so.
      listed = false;
      server.notify("workspace/didChangeConfiguration", { settings: null });
      return true;
    },
    async ready() {
      if (!knowsSearchPath) {
        // Installing a package changes one of these folders.
        const searchPath = await server
          .run([interpreterOf(server.root) ?? "python3", "-I", "-c", PRINT_SEARCH_PATH])
          .catch(() => "");
        server.dependOn([...searchPath.split(/\r?\n/).filter(Boolean), join(server.root, ".venv", "pyvenv.cfg")]);
        knowsSearchPath = true;
      }
      await server.until(() => listed);
    },
    async collect(files, tally) {
      await forEachInFlight(files, async (path) =>
        isMember(path) ? tally.settle(path, await server.pull(path)) : tally.exclude(path),
      );
    },
  };
}
