/** Copies of real projects, for the benchmarks and tests. Each function fills an empty folder and returns it. */
import { cpSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { PROJECT } from "./compile.ts";
import { TOOL_ENV } from "./tools.ts";

function outputOf(...command: string[]): string {
  const { stdout, success } = Bun.spawnSync(command, { env: { ...process.env, ...TOOL_ENV } });
  if (!success) throw new Error(`${command[0]} failed; scripts/install-tools.sh installs it`);
  return stdout.toString().trim();
}

/** rxjs's `src/`, from npm. */
export function rxjsProject(root: string): string {
  cpSync(join(PROJECT, "node_modules", "rxjs", "src"), join(root, "src"), {
    recursive: true,
    filter: (path) => !/\.(?:json|js)$/.test(path),
  });
  const compilerOptions = {
    strict: true,
    target: "es2022",
    module: "esnext",
    moduleResolution: "bundler",
    lib: ["esnext", "dom"],
    types: [],
  };
  writeFileSync(join(root, "tsconfig.json"), JSON.stringify({ compilerOptions, include: ["src"] }));
  return root;
}

/** Python's `email` package. */
export function emailProject(root: string): string {
  const source = outputOf("python3", "-c", "import email; print(email.__path__[0])");
  cpSync(source, join(root, "email"), { recursive: true, filter: (path) => basename(path) !== "__pycache__" });
  writeFileSync(join(root, "pyrightconfig.json"), "{}");
  return root;
}

/** Go's `text/template/parse` package. */
export function goParseProject(root: string): string {
  cpSync(join(outputOf("go", "env", "GOROOT"), "src", "text", "template", "parse"), root, {
    recursive: true,
    filter: (path) => !path.endsWith("_test.go"),
  });
  writeFileSync(join(root, "go.mod"), "module example.com/parse\n\ngo 1.24\n");
  return root;
}

/** The golang.org/x/mod module, which comes with Go's own source. */
export function goModProject(root: string): string {
  cpSync(join(outputOf("go", "env", "GOROOT"), "src", "cmd", "vendor", "golang.org", "x", "mod"), root, {
    recursive: true,
  });
  writeFileSync(join(root, "go.mod"), "module golang.org/x/mod\n\ngo 1.24\n");
  return root;
}

/** The rustc-demangle crate, which comes with the source of Rust's standard library in Debian. */
export function demangleProject(root: string): string {
  const vendor = join(outputOf("rustc", "--print", "sysroot"), "lib", "rustlib", "src", "rust", "library", "vendor");
  const [crate = "rustc-demangle"] = new Bun.Glob("rustc-demangle*").scanSync({ cwd: vendor, onlyFiles: false });
  cpSync(join(vendor, crate, "src"), join(root, "src"), { recursive: true, dereference: true });
  writeFileSync(join(root, "Cargo.toml"), '[package]\nname = "rustc-demangle"\nversion = "0.1.0"\n\n[workspace]\n');
  return root;
}
