/** For `doctor`: whether each project's server is there, starts, and gives a settled answer. */

import { forEachInFlight } from "../base/batches.ts";
import type { Client } from "../client/client.ts";
import { installHint, launches } from "../client/launch.ts";
import type { UserServers } from "../client/record.ts";
import type { ProjectFiles } from "../workspace/plan.ts";
import { Pool } from "../workspace/pool.ts";

export interface Diagnosis {
  readonly language: string;
  readonly root: string;
  readonly files: number;
  readonly server: string;
  /** Null if none was found. */
  readonly command: readonly string[] | null;
  readonly version: string | null;
  readonly ok: boolean;
  readonly problem?: string;
  readonly install?: string;
}

const VERSION = /v?\d+\.\d+[\w.+-]*/;

export async function diagnose(root: string, servers: UserServers, deadline: number): Promise<Diagnosis[]> {
  const pool = new Pool(root, servers);
  const { projects } = await pool.layout();
  const found = new Map<ProjectFiles, Diagnosis>();
  const examine = async (files: ProjectFiles): Promise<void> => {
    const { toolset, sources } = files;
    const project = pool.project(files);
    // One file shows that the server settles, without the cost of the whole project.
    const { problem } = await project.collect(files, sources.slice(0, 1), false, deadline);
    const launch = project.client?.launch ?? launches(toolset.records, files.root)[0];
    found.set(files, {
      language: toolset.language.name,
      root: files.root,
      files: sources.length,
      server: (launch?.record ?? toolset.records.find((record) => !record.accepts))?.name ?? "",
      command: launch?.command ?? null,
      version: (project.client && (await versionOf(project.client))) ?? null,
      ok: problem === undefined,
      ...(problem !== undefined && {
        problem: problem.replace(/[;,] (?:or )?see lspz doctor/, ""),
        install: installHint(toolset.records),
      }),
    });
    await project.stop();
  };
  await forEachInFlight(projects, examine, 4);
  return projects.flatMap((files) => found.get(files) ?? []);
}

async function versionOf(client: Client): Promise<string | undefined> {
  const { command, record } = client.launch;
  const asked = record.versionCommand?.(command[0] as string);
  const output =
    asked && (await client.waits.before(Date.now() + 5000, () => client.run(asked)).catch(() => undefined));
  const said = (output ?? client.serverInfo?.version ?? "").trim();
  // A build from source may have only a word such as "(devel)".
  return VERSION.exec(said)?.[0] ?? (said.split(/\s/).at(-1)?.slice(0, 40) || undefined);
}
