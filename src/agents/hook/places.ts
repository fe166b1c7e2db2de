/** Which workspaces an event is about, each opened with its own settings, and which could not be. */

import { existsSync, statSync } from "node:fs";
import { dirname, join, parse, sep } from "node:path";
import type { Context } from "../../app/context.ts";
import { holdsEverything, repositoryOrFolder } from "../../app/trust.ts";
import { checkoutAround } from "../../base/checkouts.ts";
import { canonical, isInside } from "../../base/paths.ts";
import { reasonOf } from "../../base/user-error.ts";
import { holdsProject } from "../../workspace/check/holds-project.ts";
import { languagesFor } from "../../workspace/languages/index.ts";
import type { HookEvent } from "./event.ts";
import type { Permission } from "./permission.ts";

/** Opens the workspace around `folder`, or around `paths` if they lie in another, or the one at `root`. */
export type Opener = (place: { folder: string; paths?: readonly string[]; root?: string }) => Promise<Context>;

/** Each workspace costs a daemon, and the hook has seconds. */
const MAX_PLACES = 16;

export class Places {
  readonly contexts: Context[] = [];
  /** Projects whose tools the hook may not run. */
  readonly untrusted: string[] = [];
  /** Workspaces that the conversation has worked in, and that are no longer there. */
  readonly gone: string[] = [];
  /** Why others could not be opened. */
  readonly failures: string[] = [];
  readonly #open: Opener;
  readonly #permission: Permission;
  readonly #known: readonly string[];

  /** `known` are the workspaces that the conversation has worked in. */
  constructor(open: Opener, permission: Permission, known: readonly string[]) {
    this.#open = open;
    this.#permission = permission;
    this.#known = known;
  }

  /** An edit is about the workspaces that it was made in, and a stop about each that the conversation has worked in. */
  async find({ kind, folder, paths }: HookEvent): Promise<void> {
    if (kind === "edit") await this.#findEdited(folder, paths);
    if (this.contexts.length === 0 && isFolder(folder)) await this.#enter(folder, { folder });
    if (kind !== "stop") return;
    for (const root of this.#known) {
      if (!isFolder(root)) this.gone.push(root);
      else if (!this.#permission.mayCheck(root)) this.#refuse(root);
      else if (!this.#has(root)) await this.#add({ folder: root, root });
    }
  }

  async #findEdited(folder: string, paths: readonly string[]): Promise<void> {
    const edited = new Set([...new Set(paths.map(dirname))].map(existingPart));
    const entered: string[] = [];
    for (const place of [...edited].map(canonical).sort()) {
      const done = [...entered, ...this.untrusted, ...this.contexts.map(({ workspace }) => workspace)];
      const isPartOf = (above: string): boolean =>
        isInside(above, place) && !holdsEverything(above) && checkoutAround(above) === checkoutAround(place);
      if (done.some(isPartOf)) continue;
      if (entered.push(place) > MAX_PLACES) {
        this.failures.push(
          `one tool call changed over ${MAX_PLACES} projects; run lspz check in ${place} and the rest`,
        );
        return;
      }
      // The workspace around an agent that stands where nothing may run could take in more than what may.
      const isFromAgent = isFolder(folder) && (this.#permission.mayOpen(folder) || !this.#permission.mayOpen(place));
      await this.#enter(place, { folder: isFromAgent ? folder : place, paths: [place] });
    }
  }

  async #enter(folder: string, place: Parameters<Opener>[0]): Promise<void> {
    if (this.#permission.mayOpen(folder)) return this.#add(place);
    // Outside a repository, the agent's own folder is a better name for the project than a part of it.
    const isOwn = !checkoutAround(folder) && !holdsEverything(place.folder) && isInside(place.folder, folder);
    this.#refuse(isOwn ? place.folder : folder);
  }

  async #add(place: Parameters<Opener>[0]): Promise<void> {
    try {
      const context = await this.#open(place);
      const { isTooWide, workspace, options } = context;
      if (isTooWide || this.#has(workspace)) return;
      if (!this.#permission.mayCheck(workspace)) this.#refuse(workspace);
      else if (this.#known.includes(workspace) || holdsProject(workspace, languagesFor(options.servers)))
        this.contexts.push(context);
    } catch (error) {
      this.failures.push(reasonOf(error));
    }
  }

  #has(workspace: string): boolean {
    return this.contexts.some((context) => context.workspace === workspace);
  }

  #refuse(folder: string): void {
    const project = repositoryOrFolder(folder);
    if (holdsEverything(project) || this.untrusted.includes(project) || this.#permission.isLeftToProject(folder))
      return;
    // A repository is taken to be a project unseen, since listing its files may run git in it.
    if (checkoutAround(project) || holdsProject(project, languagesFor({}))) this.untrusted.push(project);
  }
}

function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}

/** The deepest folder on this path that exists. It is sought from the top, so that a made-up path costs little. */
function existingPart(path: string): string {
  if (isFolder(path)) return path;
  let found = parse(path).root;
  for (const name of path.slice(found.length).split(sep)) {
    if (!isFolder(join(found, name))) break;
    found = join(found, name);
  }
  return found;
}
