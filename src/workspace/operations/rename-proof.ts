/** Refuses a rename that would change what a name means, and lists what cannot be shown not to. */
import { grouped } from "../../base/groups.ts";
import { refuse } from "../edit/change.ts";
import type { Draft } from "../edit/draft.ts";
import type { NameEdit } from "../edit/renaming.ts";
import type { UseContext, UseRules } from "../languages/uses.ts";
import { type Capture, proveNoCapture } from "../navigate/capture.ts";
import type { Spot } from "../navigate/navigator.ts";
import type { OccurrenceResult } from "../navigate/occurrences.ts";
import { newInterfaceOf, overrideOf } from "../navigate/overriding.ts";
import type { Found } from "../navigate/resolve.ts";
import type { Search } from "../navigate/search.ts";
import { type Hit, keyOf } from "../navigate/texts.ts";

export interface Renamed {
  readonly found: Found;
  readonly newName: string;
  readonly occurrences: OccurrenceResult;
  readonly edits: readonly NameEdit[];
  readonly draft: Draft;
}

export async function proveRename(search: Search, renamed: Renamed): Promise<{ unverified: Spot[]; notes: string[] }> {
  const { texts } = search;
  const { found, newName, occurrences, edits, draft } = renamed;
  const { context, adopted } = occurrences;
  const rules = texts.syntaxOf(found.at.path)?.uses;
  const placeOf = ({ path, point }: Spot): string => `${draft.name(path)}:${point[0] + 1}`;
  const refuseFor = (cause: string): never => refuse(`"${newName}" is taken: ${cause}; choose another name`);

  const clash = rules?.clashOf?.(newName, context);
  if (clash) refuseFor(`the one at ${placeOf(texts.spotOf(clash))} would be connected with this one by name`);
  const rivals = rivalsOf(search, renamed);
  const override = await overrideAfter(search, renamed, rivals);
  if (override)
    refuseFor(`the members at ${placeOf(override.use)} and ${placeOf(override.meaning)} would stand in for each other`);

  const unserved = new Set(adopted.map(keyOf));
  const served = edits.filter((edit) => !unserved.has(keyOf(texts.spotOf(edit))));
  const { captures, unproven } = await proveNoCapture(search, {
    oldName: context.name,
    newName,
    edits,
    served: oneOfEachLookup(served, rivals, context, rules),
    rivals,
    isMember: context.isMember,
    movesFiles: draft.moves.length > 0,
  });
  const [capture] = captures;
  if (capture)
    refuseFor(`the name at ${placeOf(capture.use)} would then mean the one declared at ${placeOf(capture.meaning)}`);

  const atRisk = adopted.filter(
    ({ path, offset, scope }) =>
      scope &&
      // A name that follows its owner is not looked up among the variables.
      !/(?:\.|::)$/.test(texts.text(path).slice(Math.max(0, offset - 2), offset)) &&
      context
        .placesOf(newName)
        .some((word) => word.path === path && scope.start <= word.offset && word.offset < scope.end),
  );
  const doubts = [...unproven, ...atRisk];
  const isAlias = /\bas\s+$/.test(texts.lines(found.at.path)[found.at.point[0]]?.slice(0, found.at.point[1]) ?? "");
  const reason =
    texts.isDeadEnd(found.at, context.name) && !isAlias
      ? "it is imported from a module that no server can read, and that keeps the old name"
      : rules?.whyNameMatters?.(newName, context);
  return {
    unverified: [...doubts, ...(reason ? [found.at] : [])],
    notes: [
      ...(doubts.length > 0 ? [`no server could show that ${placeOf(doubts[0] as Spot)} still means what it did`] : []),
      ...(reason ? [`${placeOf(found.at)}: ${reason}`] : []),
    ],
  };
}

/** A server checks a whole call to say where its callee is declared, so asking about every use can take seconds. */
function oneOfEachLookup(
  edits: readonly NameEdit[],
  rivals: readonly Hit[],
  context: UseContext,
  rules: UseRules | undefined,
): readonly NameEdit[] {
  if (context.isMember || !rules?.lookupOf) return edits;
  const contested = new Set(rivals.map(({ path }) => path));
  const alike = grouped(edits, (edit) => {
    const node = edit.isPlain && !contested.has(edit.path) ? context.nodeAt(edit) : undefined;
    const lookup = node && rules.lookupOf?.(node);
    return lookup === undefined ? edit : `${edit.path} ${lookup}`;
  });
  return [...alike.values()].map(([first]) => first as NameEdit);
}

/** A local can take over a name only in the files that it is used in. Anything else may be seen from any file. */
function rivalsOf({ texts, layout }: Search, { found, newName, occurrences, edits }: Renamed): Hit[] {
  const files = occurrences.context.isLocal ? [...new Set(edits.map(({ path }) => path))] : texts.files;
  const language = layout.languageOf(found.at.path);
  return texts.hitsOf(
    newName,
    files.filter((path) => layout.languageOf(path) === language),
  );
}

async function overrideAfter(search: Search, renamed: Renamed, rivals: readonly Hit[]): Promise<Capture | undefined> {
  const { found, newName, occurrences, edits } = renamed;
  if (!occurrences.context.isMember) return undefined;
  const members = [found.at, ...occurrences.relatives];
  return search.texts.syntaxOf(found.at.path)?.uses?.hasImplicitInterfaces
    ? newInterfaceOf(search, found, members, edits)
    : overrideOf(search, found, members, newName, rivals.length > 0);
}
