/** clangd pushes exactly one list for each version of an open file, and nothing for any other file. */
import type { Driver, Server, ServerRecord } from "../../client/record.ts";

const EXTENSIONS = { ".c": "c", ".h": "c", ".cc": "cpp", ".cpp": "cpp", ".cxx": "cpp", ".hh": "cpp", ".hpp": "cpp" };

export const clangd: ServerRecord = {
  name: "clangd",
  language: {
    name: "C and C++",
    extensions: EXTENSIONS,
    markers: ["compile_commands.json", "compile_flags.txt", ".clangd", "CMakeLists.txt"],
    servesNested: () => true,
    configs: /^(?:compile_commands\.json|compile_flags\.txt|\.clangd|\.clang-tidy)$/,
    inputs: [".inc", ".def", ".inl", ".ipp"],
    incidental: Object.keys(EXTENSIONS),
  },
  // The background index would write into the project, and every file is opened anyway.
  command: ["clangd", "--background-index=false", "--limit-references=0", "--log=error"],
  install: "apt install clangd, or brew install llvm",
  drive,
};

function drive(server: Server): Driver {
  let known: readonly string[] = [];
  // The empty list that follows a close has no version.
  const hasAnswered = (path: string): boolean => {
    const pushed = server.pushes.get(path);
    return pushed?.fresh === true && pushed.version !== undefined;
  };
  return {
    update(changes) {
      // After a change to an open file, clangd may answer first from old headers. A file opened anew is read anew.
      const isLocal = changes.every(({ path, kind }) => kind === "changed" && /\.c(?:c|pp|xx)?$/.test(path));
      for (const path of isLocal ? changes.map((change) => change.path) : known) server.close(path);
      return true;
    },
    async ready(files) {
      known = files;
      for (const path of files) if (!server.isOpen(path)) server.send(path);
      await server.until(() => files.every((path) => hasAnswered(path) || !server.isOpen(path)));
    },
    async collect(files, tally) {
      for (const path of files.filter(hasAnswered)) tally.settle(path, server.pushes.get(path)?.diagnostics ?? []);
    },
  };
}
