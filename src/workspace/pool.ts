import type { Client } from "../client/client.ts";
import type { UserServers } from "../client/record.ts";
import { Project } from "../client/session.ts";
import { type Toolset, toolsets } from "../languages/index.ts";
import { type Layout, layOut, type ProjectFiles } from "./plan.ts";

/** The projects of one workspace, each with its server once it has been needed. */
export class Pool {
  readonly root: string;
  readonly #toolsets: readonly Toolset[];
  readonly #projects = new Map<string, Project>();

  constructor(root: string, servers: UserServers) {
    this.root = root;
    this.#toolsets = toolsets(servers);
  }

  get clients(): Client[] {
    return [...this.#projects.values()].flatMap((project) => project.client ?? []);
  }

  /** Looks at the disk afresh, and stops the servers of projects that are gone. */
  async layout(named: readonly string[] = []): Promise<Layout> {
    const layout = layOut(this.root, this.#toolsets, named);
    const present = new Set(layout.projects.map((files) => this.#key(files)));
    for (const [key, project] of this.#projects) {
      if (present.has(key)) continue;
      this.#projects.delete(key);
      await project.stop();
    }
    return layout;
  }

  project(files: ProjectFiles): Project {
    const project = this.#projects.get(this.#key(files)) ?? new Project(files.root);
    this.#projects.set(this.#key(files), project);
    return project;
  }

  #key({ toolset, root }: ProjectFiles): string {
    return `${this.#toolsets.indexOf(toolset)} ${root}`;
  }

  async stop(): Promise<void> {
    await Promise.all([...this.#projects.values()].map((project) => project.stop()));
  }
}
