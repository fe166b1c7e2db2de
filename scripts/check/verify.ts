/** What `--verify` costs, beside the commands that it runs. Each side has its own copy of the project. */
import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { BINARY, median, verdict } from "../measure.ts";
import { forgetResults, run, scratch } from "./running.ts";
import { type Edit, SUBJECTS, type Subject } from "./subjects.ts";

const NAMES = /^(?:rxjs, TypeScript 5|300 files|40 packages|x\/mod|5 crates|web, Vue)/;
/** One run's time varies by a tenth, and the target leaves only a fifth. */
const ROUNDS = 7;

function copyOf(subject: Subject): string {
  const root = join(mkdtempSync(join(scratch, "verify")), "project");
  mkdirSync(root);
  subject.make(root);
  return root;
}

/** The milliseconds of lspz, of a repeat with nothing changed, and of the gate's own commands. */
function race({ name, rival }: Subject, ours: string, theirs: string): [number, number, number] {
  const check = () => run([BINARY, "check", "--verify", "--timeout", "600"], ours);
  const [first, repeat] = [check(), check()];
  if (![first, repeat].every(({ out }) => out.includes("verified")))
    throw new Error(`${name}: ${first.out}${first.err}`);
  // A warm checker may be starting behind the answer, and would take a core from the rival.
  run([BINARY, "check", "--no-verify", "--timeout", "600"], ours);
  // A gate runs its commands as a project's script has them, and not in their quickest mode.
  const commands = rival.map((command) => command.filter((word) => word !== "--incremental"));
  return [first.ms, repeat.ms, commands.reduce((sum, command) => sum + run(command, theirs).ms, 0)];
}

function report(label: string, rounds: readonly (readonly number[])[]): void {
  const [ours = 0, repeat = 0, theirs = 0] = [0, 1, 2].map((at) => median(rounds.map((round) => round[at] as number)));
  console.log(
    `  ${label}: lspz ${ours.toFixed(0)} ms, repeat ${repeat.toFixed(0)} ms, commands ${theirs.toFixed(0)} ms`,
  );
  verdict("of the commands", ours / theirs, "at most", 1.2);
  verdict("a repeat, of the commands", repeat / theirs, "at most", 0.1);
}

export function verify(): void {
  for (const subject of SUBJECTS.filter(({ name }) => NAMES.test(name) && name.includes(process.argv[3] ?? ""))) {
    console.log(`--verify, ${subject.name}`);
    let copies = [scratch, scratch] as [string, string];
    const colds = Array.from({ length: ROUNDS }, () => {
      run([BINARY, "daemon", "stop"], copies[0]);
      forgetResults();
      copies = [copyOf(subject), copyOf(subject)];
      return race(subject, ...copies);
    });
    report("cold", colds);
    const [body, signature] = subject.edits as [Edit, Edit?];
    const original = readFileSync(join(copies[0], body.file), "utf8");
    const edited = (text: string, round: number): [number, number, number] => {
      for (const root of copies) writeFileSync(join(root, body.file), text.replace(body.from, body.to(round)));
      return race(subject, ...copies);
    };
    const rounds = (text: string): number[][] => Array.from({ length: ROUNDS }, (_, round) => edited(text, round));
    report("after a body edit", rounds(original));
    if (signature) {
      const broken = original.replace(signature.from, signature.to(0));
      edited(broken, ROUNDS);
      report("the same, in a project with errors", rounds(broken));
    }
    run([BINARY, "daemon", "stop"], copies[0]);
  }
}
