/** gopls has a command that diagnoses the workspace and returns once it has pushed the results. */
import { existsSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { readOrEmpty } from "../../base/files.ts";
import type { Driver, Server, ServerRecord } from "../../client/record.ts";

const SETTINGS = { verboseWorkDoneProgress: true, diagnosticsDelay: "0s" };
/** The folders and files that the go command itself passes over. */
const NOT_BUILT = /(?:^|[\\/])(?:[_.]|(?:testdata|vendor)[\\/])/;
const LIST_CONSTRAINED = '{{range .IgnoredGoFiles}}{{$.Dir}}/{{.}}{{"\\n"}}{{end}}';

export const gopls: ServerRecord = {
  name: "gopls",
  language: {
    name: "Go",
    extensions: { ".go": "go" },
    markers: ["go.work", "go.mod"],
    servesNested: (root) => existsSync(join(root, "go.work")),
    configs: /^go\.(?:mod|sum|work)$/,
    needsProject: true,
  },
  command: ["gopls"],
  install: "go install golang.org/x/tools/gopls@latest",
  setup: () => ({ settings: { gopls: SETTINGS }, initializationOptions: SETTINGS }),
  versionCommand: (program) => [program, "version"],
  drive,
};

/** A folder's test files may make up a second package. */
function packageOf(path: string): string {
  return `${dirname(path)} ${path.endsWith("_test.go") ? /^package (\w+)/m.exec(readOrEmpty(path))?.[1] : ""}`;
}

function drive(server: Server): Driver {
  /** Files that a build constraint keeps out of this platform's build. */
  let constrained: Set<string> | undefined;
  const isIdle = (): boolean =>
    ![...server.progress.values()].some(({ title }) => /diagnosing|setting up/i.test(title));
  return {
    update(changes) {
      for (const { path } of changes) server.close(path);
      server.announce(changes);
      const mayMove = (path: string): boolean =>
        constrained?.has(path) === true || readOrEmpty(path).includes("go:build");
      if (changes.some(({ path, kind }) => kind === "created" || mayMove(path))) constrained = undefined;
      return true;
    },
    // Its requests wait for the workspace by themselves.
    async ready() {},
    async collect(files, tally) {
      const pattern = existsSync(join(server.root, "go.mod")) ? "./..." : "work";
      constrained ??= new Set(
        (await server.run(["go", "list", "-e", "-find", "-f", LIST_CONSTRAINED, pattern]))
          .split("\n")
          .map((path) => join(path)),
      );
      const isBuilt = (path: string): boolean =>
        !constrained?.has(path) && !NOT_BUILT.test(relative(server.root, path));
      const built = files.filter(isBuilt);
      for (const path of files) if (!isBuilt(path)) tally.exclude(path);
      if (built.length === 0) return;
      // Analyzers, go vet's among them, run only on a package that has an open file.
      for (const path of new Map(built.map((file) => [packageOf(file), file])).values())
        if (!server.isOpen(path)) server.send(path);
      // Its own passes push compiler errors first and analyzers later, so they must be over on both sides of ours.
      for (let pass = 0; pass === 0 || !isIdle(); pass++) {
        await server.until(isIdle);
        const Files = built.map((path) => server.uri(path));
        await server.request("workspace/executeCommand", { command: "gopls.diagnose_files", arguments: [{ Files }] });
      }
      const failure = [...server.progress.values()].find(({ title }) => /^error/i.test(title));
      if (failure) throw new Error(`could not load the workspace: ${failure.message ?? failure.title}`);
      // The project's other Go files may not have been analysed.
      const others = [...server.pushes.keys()].filter(
        (path) => !path.endsWith(".go") || !path.startsWith(join(server.root, "/")),
      );
      for (const path of [...built, ...others]) tally.settle(path, server.pushes.get(path)?.diagnostics ?? []);
    },
  };
}
