/**
 * Prettier's own command line, run again and again in one process. It judges each file alone, so it is given only
 * the files that are asked about and that it has not judged as they are. This runs on Node.
 */
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Diagnostic } from "vscode-languageserver-protocol";
import { addTo } from "../../../base/groups.ts";
import { uriOf } from "../../../base/paths.ts";
import type { Finished } from "../../../io/commands.ts";
import { errorAt } from "../../verdicts.ts";
import { checkingFlags, filesIn, findingsIn, listingFlags, ownWordsIn } from "../prettier/output.ts";
import type { Library } from "./protocol.ts";

export interface PrettierSettings {
  readonly flags: readonly string[];
  readonly targets: readonly string[];
  /** A folder for its cache. */
  readonly scratch: string;
  /** The paths that change when a package is installed. Its cache knows nothing of plugins' versions. */
  readonly installMarks: readonly string[];
}

/** The first is its name from version 3.6 on. */
const COMMAND_MODULES = ["legacy-cli.mjs", "cli.mjs"];

async function runCaught(run: () => Promise<void>): Promise<Pick<Finished, "status" | "stdout" | "stderr">> {
  const said = { stdout: "", stderr: "" };
  const writers = [process.stdout.write, process.stderr.write] as const;
  for (const stream of ["stdout", "stderr"] as const)
    process[stream].write = (text: string | Uint8Array): boolean => {
      said[stream] += String(text);
      return true;
    };
  try {
    await run();
    return { ...said, status: Number(process.exitCode ?? 0) };
  } finally {
    [process.stdout.write, process.stderr.write] = writers;
    process.exitCode = 0;
  }
}

/** `settings` are `PrettierSettings`, as JSON. */
export function prettierLibrary(folder: string, settings = ""): Library {
  const { flags, targets, scratch, installMarks }: PrettierSettings = JSON.parse(settings);
  const command = COMMAND_MODULES.map((name) => join(folder, "internal", name)).find(existsSync) ?? folder;
  const installed = installMarks.map((path) => statSync(path, { throwIfNoEntry: false })?.ctimeMs).join();
  const cache = join(scratch, `${createHash("sha1").update(installed).digest("hex")}.json`);
  const known = new Map<string, readonly Diagnostic[]>();
  /** The files that its targets lead to. */
  let reached: ReadonlySet<string> | undefined;

  async function judge(args: readonly string[]): Promise<Map<string, readonly Diagnostic[]>> {
    mkdirSync(scratch, { recursive: true });
    const { run } = await import(uriOf(command));
    const finished = await runCaught(() => run([...args]));
    const findings = findingsIn(finished);
    if (!findings) throw new Error(ownWordsIn(finished.stderr));
    const found = new Map(filesIn(finished.stderr).map((path): [string, Diagnostic[]] => [resolve(path), []]));
    for (const { path, message, code, line, column } of findings)
      addTo(found, resolve(path), { ...errorAt(message, "prettier", line, column), code: code ?? undefined });
    return found;
  }

  const check = async (operands: readonly string[]): Promise<string[]> => {
    const found = await judge([...checkingFlags(cache), ...flags, ...operands]);
    for (const [path, diagnostics] of found) known.set(path, diagnostics);
    return [...found.keys()];
  };
  const list = async (): Promise<Iterable<string>> =>
    (await judge([...listingFlags(cache), ...flags, ...targets])).keys();

  return async ({ files, changed, isWhole }) => {
    for (const path of changed) known.delete(path);
    // Only its targets can tell whether it reads any other file.
    if (!reached || !changed.every((path) => reached?.has(path) && existsSync(path)))
      reached = new Set(await (isWhole ? check(targets) : list()));
    const wanted = isWhole ? [...reached] : files.filter((path) => reached?.has(path));
    const due = wanted.filter((path) => !known.has(path));
    if (due.length > 0) await check(due);
    return wanted.flatMap((path) => (known.has(path) ? [[path, known.get(path) ?? []] as const] : []));
  };
}
