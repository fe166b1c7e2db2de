/** How Prettier's command is asked, and how its answer is read. The warm checker shares this, so it runs on Node too. */
import { splitLines } from "../../../base/text-file.ts";
import type { Finished } from "../../../io/commands.ts";
import type { PrintedFinding } from "../command.ts";
import { captured, findingsMatching, unformatted } from "../findings.ts";

/** Version 2 has the second spelling. Each only warns of the other. */
const DEBUG = ["--log-level=debug", "--loglevel=debug"];
const SYNTAX_ERROR =
  /^\[error\] (?<path>.+?): (?<code>\w*Error): (?<message>.*?)(?: \((?<line>\d+):(?<column>\d+)\))?$/gm;
const FILE_READ = /^\[debug\] resolve config from '(.*)'$/gm;

export function checkingFlags(cache: string): string[] {
  return ["--list-different", ...DEBUG, "--cache", "--cache-strategy=content", `--cache-location=${cache}`];
}

/** With no pragma in them, the files are named and left unformatted. Told of no cache, it would delete the project's. */
export function listingFlags(cache: string): string[] {
  return ["--list-different", "--require-pragma", ...DEBUG, `--cache-location=${cache}`];
}

/** Undefined if it failed for another reason than a file's syntax. */
export function findingsIn(finished: Pick<Finished, "status" | "stdout" | "stderr">): PrintedFinding[] | undefined {
  const { status, stdout, stderr } = finished;
  const errors = findingsMatching(SYNTAX_ERROR, stderr.replaceAll("\r\n", "\n"));
  const findings = [...errors, ...splitLines(stdout).filter(Boolean).map(unformatted)];
  return (status > 1 && errors.length === 0) || (status !== 0 && findings.length === 0) ? undefined : findings;
}

/** It names a file only as it looks for that file's config, so not under a flag that says which config to use. */
export function filesIn(stderr: string): string[] {
  return captured(FILE_READ, stderr);
}

export function choosesConfig(flag: string): boolean {
  return /^--(?:no-)?config\b/.test(flag);
}

/** The cause of a failure would be lost among the lines that our own flags bring. */
export function ownWordsIn(stderr: string): string {
  return stderr.replace(/^\[(?:debug\]|warn\] Ignored unknown option --log).*/gm, "");
}
