/** The one place that knows how a binary is compiled. */
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gatherLandmarks } from "../src/daemon/gather-landmarks.ts";
import { GRAMMARS, openWasm } from "../src/workspace/languages/parsing/grammar-files.ts";
import { buildId } from "../src/workspace/tools/store/build-id.ts";
import { workerCode } from "../src/workspace/tools/worker-code.ts";

export const PROJECT = join(import.meta.dir, "..");

const FLAGS = [
  "--compile",
  "--minify",
  "--format=esm",
  // lspz runs inside other people's repositories, whose bunfig.toml and .env must not be obeyed.
  "--no-compile-autoload-bunfig",
  "--no-compile-autoload-dotenv",
];
const BYTECODE = ["--bytecode", "--splitting"];
/** lspz prints in English alone. Functions keep their text, since some are written out as scripts for Node. */
const AHEAD_OF_TIME = ["--aot", "--trim-locales=en"];
const IS_LINUX_X64 = process.platform === "linux" && process.arch === "x64" && !existsSync("/etc/alpine-release");

export function compile(entry: string, outfile: string, flags: readonly string[] = BYTECODE): void {
  const command = [process.execPath, "build", entry, ...FLAGS, ...flags, "--outfile", outfile];
  const { success, stdout, stderr } = Bun.spawnSync(command, { cwd: PROJECT });
  if (!success) throw new Error(`cannot compile ${entry}:\n${stdout}${stderr}`);
}

/** Compresses the parsers into `staging`, and gives the flag that puts them into the binary. */
async function grammarFlag(staging: string): Promise<string> {
  const wasmOf = await openWasm();
  const folder = join(staging, "grammars");
  mkdirSync(folder);
  for (const name of ["runtime", ...GRAMMARS] as const)
    writeFileSync(join(folder, `${name}.zst`), Bun.zstdCompressSync(wasmOf(name), { level: 9 }));
  return `--asset=${folder}`;
}

/**
 * Machine code is half the size of bytecode and starts faster. It is experimental and cannot be cross-compiled, so
 * it is used only where the whole test suite runs on it. With no `target`, the binary is for this machine.
 */
export async function compileLspz(
  outfile: string,
  target?: string,
  isAheadOfTime = IS_LINUX_X64 && (target ?? "linux-x64") === "linux-x64",
): Promise<void> {
  const workers = { typescript: await workerCode("typescript"), library: await workerCode("library") };
  const staging = mkdtempSync(join(tmpdir(), "lspz-compile-"));
  try {
    compile("src/cli/main.ts", outfile, [
      `--define=WORKER_CODE=${JSON.stringify(workers)}`,
      `--define=BUILD_ID=${JSON.stringify(buildId())}`,
      `--define=USUAL_LANDMARKS=${JSON.stringify(gatherLandmarks({}))}`,
      await grammarFlag(staging),
      ...(isAheadOfTime ? AHEAD_OF_TIME : [...BYTECODE, ...(target ? [`--target=bun-${target}`] : [])]),
    ]);
  } finally {
    rmSync(staging, { recursive: true });
  }
}

/** The library as JavaScript, for Node. Tells whether the file on disk was missing or out of date. */
export async function bundleLibrary(): Promise<boolean> {
  const { outputs } = await Bun.build({
    entrypoints: [join(PROJECT, "src", "index.ts")],
    target: "node",
    packages: "external",
  });
  const code = (await outputs[0]?.text()) ?? "";
  const file = Bun.file(join(PROJECT, "dist", "lib", "index.js"));
  if ((await file.exists()) && (await file.text()) === code) return false;
  await file.write(code);
  return true;
}
