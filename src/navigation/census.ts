/**
 * Accounts for every place where a symbol's name stands. One server's answer is never taken for whole: each place that
 * it leaves out is put to the server of that place's own project, and ends as a use, a namesake, or unverified.
 */

import { existsSync } from "node:fs";
import { join } from "node:path";
import { forEachInFlight } from "../base/batches.ts";
import { Disk } from "../base/disk.ts";
import { isSharedFolder } from "../base/folders.ts";
import { ancestors, isInside } from "../base/paths.ts";
import { reasonOf, UserError } from "../base/user-error.ts";
import type { Leftovers } from "../edits/result.ts";
import type { Project } from "../languages/language.ts";
import { survey } from "../workspace/survey.ts";
import { overriddenBy } from "./hierarchy.ts";
import type { Declaration, Navigator, Spot } from "./navigator.ts";
import { noneIfRefused } from "./navigator.ts";
import { areTwins, type Found } from "./resolve.ts";
import type { Search } from "./search.ts";
import { type Hit, keyOf } from "./texts.ts";

export interface Claimed {
  /** The places that are now dealt with. */
  readonly covered: readonly Spot[];
  /** Those of them that stand for this symbol alone, so that whatever is defined at one is this symbol too. */
  readonly own: readonly Spot[];
}

/** Takes all that a server counts as the symbol at `spot`. Undefined if that turns out to be another symbol. */
export type Claim = (navigator: Navigator, spot: Spot, isFirst: boolean) => Promise<Claimed | undefined>;

export interface Census {
  readonly leftovers: Leftovers;
  /** Declarations of the symbol in files that a build writes. */
  readonly built: readonly Spot[];
  readonly notes: readonly string[];
}

export interface CensusRequest {
  readonly found: Found;
  readonly name: string;
  readonly claim: Claim;
  /** Search the rest of the repository too, where the workspace is only a part of one. */
  readonly looksBeyond?: boolean;
}

export async function takeCensus(search: Search, request: CensusRequest): Promise<Census> {
  const { texts, layout } = search;
  const { found, name, claim } = request;
  const covered = new Set<string>();
  const own = new Set([found.at, ...found.definitions].map(keyOf));
  const kin: Declaration[] = found.declaration ? [found.declaration] : [];
  const built: Spot[] = [];
  const notes = new Set<string>();
  const definitions = new Map<Hit, readonly Spot[]>();
  const namesakes = new Set<Hit>();
  const take = (claimed: Claimed | undefined): void => {
    for (const spot of claimed?.covered ?? []) covered.add(keyOf(spot));
    for (const spot of claimed?.own ?? []) own.add(keyOf(spot));
  };
  const isOpen = (hit: Hit): boolean => hit.isCode && !covered.has(keyOf(hit)) && !namesakes.has(hit);
  const isOurs = (hit: Hit): boolean => definitions.get(hit)?.some((one) => own.has(keyOf(one))) === true;

  const all = texts.hitsOf(name);
  const isLocal = await search.navigate(found.project, async (navigator) => {
    const isHidden = await navigator.isLocal(found.at, found.declaration);
    // A server sees a file that the config leaves out only while it is open.
    const home = layout.scopeOf(found.project);
    for (const [project, hits] of isHidden ? [] : search.byServer(all.filter(isOpen)))
      if (layout.scopeOf(project) === home) for (const { path } of hits) navigator.borrow(path);
    const claimed = await claim(navigator, found.from, true);
    take(claimed);
    return isHidden && claimed?.covered.every(({ path }) => path === found.at.path) === true;
  });
  // A local can be named from another file only as a keyword argument or a member, and the server saw none in its project.
  const mayBeUse = ({ path, offset }: Hit): boolean =>
    layout.plan.files.get(path)?.judges[0] !== found.project &&
    /^\s*[=:](?!=)/.test(texts.mask(path).slice(offset + name.length, offset + name.length + 4));
  const hits = isLocal ? all.filter((hit) => hit.path === found.at.path || (hit.isCode && mayBeUse(hit))) : all;

  const adoptTwins = async (navigator: Navigator, places: readonly Spot[]): Promise<void> => {
    for (const place of places.filter((one) => !own.has(keyOf(one)))) {
      const mayBeTwin = kin.some((one) => areTwins(search, one, { ...one, path: place.path }));
      const other = mayBeTwin ? await navigator.declarationAt(place, name) : undefined;
      if (!kin.some((one) => areTwins(search, one, other))) continue;
      own.add(keyOf(place));
      if (layout.survey.files.get(place.path) === "ignored") built.push(place);
    }
  };
  /** A method is its own definition, so that alone cannot show that it overrides or implements one that is ours. */
  const adoptOverrides = async (navigator: Navigator, mine: readonly Hit[]): Promise<void> => {
    if ((found.declaration?.containers.length ?? 0) === 0 || isLocal) return;
    for (const hit of mine.filter((one) => definitions.get(one)?.some((spot) => keyOf(spot) === keyOf(one)))) {
      const isUnseen = layout.plan.files.get(hit.path)?.judges[0] !== found.project;
      const related = [
        ...(await overriddenBy(navigator, texts, hit, name)),
        ...(isUnseen ? await navigator.references(hit, true).catch(noneIfRefused) : []),
      ];
      if (related.some((one) => own.has(keyOf(one)))) own.add(keyOf(hit));
    }
  };
  const ask = async (navigator: Navigator, mine: readonly Hit[]): Promise<void> => {
    for (const { path } of mine) navigator.borrow(path);
    const unasked = mine.filter((hit) => !definitions.has(hit));
    await forEachInFlight(unasked, async (hit) => void definitions.set(hit, await navigator.definitions(hit)));
    await adoptTwins(navigator, [
      ...new Map(unasked.flatMap((hit) => definitions.get(hit) ?? []).map((one) => [keyOf(one), one])).values(),
    ]);
    await adoptOverrides(navigator, unasked);
    for (const hit of mine) {
      if (!isOpen(hit) || !isOurs(hit)) continue;
      const claimed = await claim(navigator, hit, false);
      take(claimed);
      if (!covered.has(keyOf(hit))) namesakes.add(hit);
    }
  };
  const askOrNote = (project: Project, mine: readonly Hit[]): Promise<void> =>
    search
      .navigate(project, (navigator) => ask(navigator, mine))
      .catch((error) => {
        if (error instanceof UserError || search.signal.aborted) throw error;
        notes.add(reasonOf(error));
        for (const hit of mine) definitions.set(hit, []);
      });
  // What one server claims may show that a place which another had explained is this symbol's after all.
  for (;;) {
    const servers = search.byServer(hits.filter((hit) => isOpen(hit) && (!definitions.has(hit) || isOurs(hit))));
    if (servers.length === 0) break;
    for (const [project, mine] of servers) await askOrNote(project, mine);
  }

  const isExplained = (hit: Hit): boolean => definitions.get(hit)?.some((one) => !texts.isDeadEnd(one, name)) === true;
  const beyond = request.looksBeyond && !isLocal ? hitsBeyond(search, found, name) : [];
  if (beyond.length > 0)
    notes.add("some are outside this workspace; to reach them, run lspz from the repository's top");
  const unverified = [...hits.filter((hit) => isOpen(hit) && !isExplained(hit)), ...beyond];
  const mentions = hits.filter((hit) => !hit.isCode && !covered.has(keyOf(hit)));
  return { leftovers: texts.leftovers(unverified, mentions), built, notes: [...notes] };
}

/** In a monorepo, someone may stand in one package and rename what its neighbours use. */
function hitsBeyond({ layout, texts }: Search, { at }: Found, name: string): Hit[] {
  const { workspace } = layout;
  const top = ancestors(workspace).find((folder) => existsSync(join(folder, ".git")));
  if (top === undefined || top === workspace || isSharedFolder(top)) return [];
  const language = layout.languageOf(at.path);
  const files = [...survey(new Disk(), top).files].flatMap(([path, standing]) =>
    standing === "own" && !isInside(workspace, path) && layout.languageOf(path) === language ? [path] : [],
  );
  return texts.hitsOf(name, files).filter((hit) => hit.isCode);
}
