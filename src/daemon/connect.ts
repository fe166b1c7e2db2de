/** A workspace's operations by way of its daemon, which only makes them faster: if it fails, they run here. */

import { rmSync } from "node:fs";
import { takeLock } from "../base/lock.ts";
import type { Log } from "../base/log.ts";
import { settlesWithin, timeUntil, unlessAborted } from "../base/time.ts";
import { reasonOf, UserError } from "../base/user-error.ts";
import type { RpcHandlers } from "../io/rpc.ts";
import { RpcError } from "../io/rpc.ts";
import type { Caller } from "../workspace/operations/call.ts";
import type { Operation, Operations, RequestOf, ResultOf } from "../workspace/operations/index.ts";
import { type DaemonSpec, selfCommand, socketOf } from "./address.ts";
import type { Envelope } from "./link.ts";
import { dial, type Link, LinkLost, USER_ERROR } from "./link.ts";

const START_MS = 10_000;
const POLL_MS = 15;
/** A daemon that does not even answer a ping in this time is frozen. */
const ALIVE_MS = 5000;
/** A daemon answers at the deadline with what it knows, and this is the time for that answer to arrive. */
const OVERTIME_MS = 5000;

export interface Connection extends DaemonSpec {
  readonly useDaemon: boolean;
  /** The memory budget, in megabytes. */
  readonly memory?: number;
  readonly log: Log;
}

export function openWorkspace({ useDaemon, log, root, servers, memory }: Connection): Operations {
  let local: Promise<Operations> | undefined;
  const openLocal = async (): Promise<Operations> => {
    const { LocalWorkspace } = await import("../workspace/operations/index.ts");
    const workspace = new LocalWorkspace(root, servers, log);
    workspace.pool.budget = memory ?? workspace.pool.budget;
    return workspace;
  };
  return {
    async run<Name extends Operation>(name: Name, request: RequestOf<Name>, caller: Caller): Promise<ResultOf<Name>> {
      const message: RpcHandlers["message"] = ({ method, params }) => {
        const { line = "" } = (params ?? {}) as { line?: string };
        if (method === "trace") log.debug(line);
        if (method === "progress") caller.progress(line);
      };
      for (let attempt = 0; useDaemon && !local && attempt < 2; attempt++) {
        const link = await reach({ root, servers }, { message }).catch((error) =>
          log.debug(`no daemon, so running here: ${reasonOf(error)}`),
        );
        if (!link) break;
        const envelope = { request, deadline: caller.deadline, memory, env: process.env, wantsTrace: !log.isTerse };
        try {
          return await unlessAborted(ask<ResultOf<Name>>(link, name, envelope), caller.gone);
        } catch (error) {
          if (!(error instanceof LinkLost))
            throw error instanceof RpcError && error.code === USER_ERROR ? new UserError(error.message) : error;
        } finally {
          link.close();
        }
      }
      local ??= openLocal();
      return (await local).run(name, request, caller);
    },
    close: async () => (await local)?.close(),
  };
}

async function ask<Result>(link: Link, name: Operation, envelope: Envelope): Promise<Result> {
  const answer = link.rpc.request<Result>(name, envelope);
  if (await settlesWithin(answer, timeUntil(envelope.deadline + OVERTIME_MS))) return answer;
  throw new Error("the daemon did not answer in time; run lspz daemon stop, or pass --no-daemon");
}

async function dialLive(path: string, handlers: RpcHandlers): Promise<Link | undefined> {
  const link = await dial(path, handlers);
  if (!link) return undefined;
  const status = link.rpc.request("ping");
  const answered = await settlesWithin(status, ALIVE_MS);
  if (answered && (await status.catch(() => undefined))) return link;
  link.close();
  if (!answered) throw new Error("the daemon does not answer");
  return undefined;
}

/** Whoever holds the lock starts the daemon; the others wait for its socket. */
async function reach(spec: DaemonSpec, handlers: RpcHandlers): Promise<Link> {
  const path = socketOf(spec);
  const lock = `${path}.lock`;
  for (const giveUp = Date.now() + START_MS; Date.now() < giveUp; await Bun.sleep(POLL_MS)) {
    const link = await dialLive(path, handlers);
    if (link) return link;
    if (!takeLock(lock, START_MS)) continue;
    try {
      const started = (await dialLive(path, handlers)) ?? (await start(spec, path, handlers));
      if (started) return started;
      break;
    } finally {
      rmSync(lock, { force: true });
    }
  }
  throw new Error("the daemon did not start");
}

async function start(spec: DaemonSpec, path: string, handlers: RpcHandlers): Promise<Link | undefined> {
  rmSync(path, { force: true });
  const stdin = Buffer.from(JSON.stringify({ spec, path }));
  const daemon = Bun.spawn([...selfCommand(), "daemon", "serve"], {
    cwd: "/",
    detached: true,
    stdio: [stdin, "pipe", "ignore"],
  });
  daemon.unref();
  // It writes one line once it listens.
  if (await settlesWithin(daemon.stdout.getReader().read(), START_MS)) return dial(path, handlers);
  daemon.kill();
  return undefined;
}
