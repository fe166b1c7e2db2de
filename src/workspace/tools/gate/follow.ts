/** Finds out what a command is: a tool, another check, or a program that runs other commands. */
import { PHP_RUNNERS } from "./composer.ts";
import { followJust } from "./just.ts";
import { followMake } from "./make.ts";
import { MONOREPO_RUNNERS } from "./monorepo.ts";
import { followNox } from "./nox.ts";
import { entryOf } from "./options.ts";
import { noteOtherCheck, noteOtherMode } from "./other-checks.ts";
import { followOtherScript } from "./other-scripts.ts";
import { PACKAGE_RUNNERS } from "./package-managers.ts";
import { followPreCommit } from "./pre-commit.ts";
import { PYTHON_RUNNERS } from "./python-tasks.ts";
import type { Follower, Scope } from "./reader.ts";
import { recognise } from "./recognise.ts";
import { readShellFile } from "./shell.ts";
import { followTask } from "./taskfile.ts";
import { followTox } from "./tox.ts";
import { isKnown } from "./unknown-words.ts";
import { WRAPPERS } from "./wrappers.ts";

const RUNNERS: Readonly<Record<string, Follower>> = {
  ...WRAPPERS,
  ...PACKAGE_RUNNERS,
  ...MONOREPO_RUNNERS,
  ...PYTHON_RUNNERS,
  ...PHP_RUNNERS,
  just: followJust,
  make: followMake,
  gmake: followMake,
  nox: followNox,
  task: followTask,
  tox: followTox,
  "pre-commit": followPreCommit,
  pre_commit: followPreCommit,
  prek: followPreCommit,
};

/** A program's name without its folder, its version (`ruff@0.6`, `mypy==1.8`, `python3.12`) or its extension. */
function programOf(word: string): string {
  const name = (
    word
      .replace(/(?<=\w)(?:@|[=~>]=)[^/]*$/, "")
      .split("/")
      .at(-1) ?? ""
  ).replace(/\.(?:exe|cmd|phar|[cm]?js)$/, "");
  return /^(?:python|pypy)[\d.]*$/.test(name) ? "python" : name;
}

export function follow(words: readonly string[], scope: Scope): void {
  const [first, ...args] = words;
  if (!first) return;
  scope.reader.hasCi ||= scope.source === "ci";
  scope.reader.spend(1 + (words.length >> 6));
  // `$PYTHON -m mypy` is plain enough without knowing which Python it is.
  const program = !isKnown(first) && args[0] === "-m" ? "python" : programOf(first);
  const command = [program, ...args];
  noteOtherMode(command, scope);
  if (recognise(command, scope) || noteOtherCheck(command, scope)) return;
  const runner = entryOf(RUNNERS, program);
  if (runner) runner(args, scope);
  else if (first.endsWith(".py")) followOtherScript(words, scope);
  else if (first.includes("/")) readShellFile(first, args, scope, false);
}
