/** Decides which of the checks that a project mentions make up its gate. */
import { grouped } from "../../../base/groups.ts";
import { ancestors, innermost, isInside } from "../../../base/paths.ts";
import { type Found, MAY_FAIL, type Reader } from "./reader.ts";
import type { Declaration, Gate, GateCommand, UnknownCheck } from "./types.ts";

type Check = GateCommand | UnknownCheck;

const isCommand = (check: Check): check is GateCommand => "tool" in check;
const toolOf = ({ check }: Found): string => (isCommand(check) ? check.tool : check.name);
const placeOf = ({ check }: Found): string => `${check.origin.file}:${check.origin.line}`;

/** Tells whether a folder is at, above or below one of `folders`. */
function overlapping(folders: readonly string[]): (folder: string) => boolean {
  const [exact, above] = [new Set(folders), new Set([...new Set(folders)].flatMap(ancestors))];
  return (folder) => above.has(folder) || ancestors(folder).some((outer) => exact.has(outer));
}

/** Leaves out each weak check where there is a strong one for the same files. */
function preferring(all: Found[], isStrong: (found: Found) => boolean, isWeak: (found: Found) => boolean): Found[] {
  if (!all.some(isWeak)) return all;
  const hasStrong = overlapping(all.filter(isStrong).map(({ check }) => check.folder));
  return all.filter((found) => !isWeak(found) || !hasStrong(found.check.folder));
}

function chosenOfOneTool(all: Found[]): Found[] {
  const mayFail = new Set(all.filter(({ source, excuse }) => source === "ci" && excuse === MAY_FAIL).map(placeOf));
  const hasUnknownFiles = ({ check }: Found): boolean => isCommand(check) && check.hasUnknownFiles;
  const isTask = ({ source }: Found): boolean => source === "task";
  const isFixing = (found: Found): boolean => found.isFixing;
  const usable = all.filter((found) => !found.excuse && !(isTask(found) && mayFail.has(placeOf(found))));
  const known = preferring(usable, (found) => !hasUnknownFiles(found), hasUnknownFiles);
  const enforced = preferring(known, ({ source }) => source === "ci", isTask);
  return preferring(enforced, (found) => !isFixing(found), isFixing);
}

const declarationOf = ({ tool }: GateCommand, reader: Reader): Declaration | undefined =>
  reader.input.declarations.find((declaration) => declaration.tool === tool);

function identityOf(check: Check, reader: Reader): string {
  if (!isCommand(check)) return JSON.stringify([check.name, check.folder]);
  const { tool, folder, flags, passed, targets, env } = check;
  const differs = declarationOf(check, reader)?.commandsDiffer;
  const paths = targets.map((target) => target.replace(/^\.\/(?=.)|(?<=.)\/$/g, "")).sort();
  return JSON.stringify([tool, differs && check.command, folder, flags.toSorted(), passed, paths, env]);
}

/** Each check once, and none that another one includes. */
function distinct(checks: readonly Check[], reader: Reader): Check[] {
  const byIdentity = grouped(checks, (check) => identityOf(check, reader));
  return [...byIdentity].flatMap(([identity, [check]]) => {
    const wider = check && isCommand(check) && declarationOf(check, reader)?.wider?.(check);
    const other = wider ? identityOf(wider, reader) : identity;
    return check && (other === identity || !byIdentity.has(other)) ? [check] : [];
  });
}

/** `settings` gives, for each folder that has `tools` set, what those lines name. */
export function chooseGate(reader: Reader, settings: ReadonlyMap<string, readonly Found[]>): Gate {
  const { workspace } = reader.input;
  const roots = [...settings.keys()].map((root) => ({ root }));
  const settingFor = ({ check }: Found): string | undefined => innermost(roots, check.folder)?.root;
  const set = [...settings].flatMap(([folder, all]) => all.filter((found) => (settingFor(found) ?? folder) === folder));
  const declared = reader.found.filter((found) => settingFor(found) === undefined);
  const isRelevant = ({ check }: Found): boolean =>
    isInside(workspace, check.folder) || isInside(check.folder, workspace);

  const chosen = new Set([...grouped(declared, toolOf).values()].flatMap(chosenOfOneTool));
  const kept = [...set.filter(({ excuse }) => !excuse), ...declared.filter((found) => chosen.has(found))];
  const keptPlaces = new Set(kept.map(placeOf));
  for (const found of [...set, ...declared]) {
    // A line of a matrix that runs on Linux as well as on Windows has not been passed over.
    if (found.excuse && isCommand(found.check) && isRelevant(found) && !keptPlaces.has(placeOf(found)))
      reader.passOver(found.check.origin, found.excuse);
  }
  const checks = distinct(
    kept.filter(isRelevant).map(({ check }) => check),
    reader,
  );
  return {
    commands: checks.filter(isCommand),
    unknown: checks.filter((check): check is UnknownCheck => !isCommand(check)),
    passedOver: [...reader.passedOver.values()],
    settingFolders: [...settings.keys()],
    hasOwnCi: reader.hasCi && !reader.mentionsLspz,
  };
}
