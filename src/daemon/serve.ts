/** The daemon: one workspace's operations on a socket, until it has been idle for long enough. */

import { existsSync, rmSync, statSync } from "node:fs";
import type { Socket } from "bun";
import { latch } from "../base/time.ts";
import { reasonOf, UserError } from "../base/user-error.ts";
import { type Rpc, RpcError } from "../io/rpc.ts";
import { DEFAULT_BUDGET } from "../workspace/check/pool.ts";
import { LocalWorkspace, type Operation, type RequestOf } from "../workspace/operations/index.ts";
import type { DaemonSpec } from "./address.ts";
import type { Envelope } from "./link.ts";
import { type DaemonStatus, Link, USER_ERROR } from "./link.ts";
import { DaemonLog } from "./log.ts";

const DEFAULT_IDLE_SECONDS = 15 * 60;
const WATCH_MS = 1000;

/** Resolves when the daemon should exit. `onListening` tells whoever started it. */
export async function serve(
  { root, servers }: DaemonSpec,
  path: string,
  onListening: () => Promise<unknown>,
): Promise<void> {
  const log = new DaemonLog();
  const workspace = new LocalWorkspace(root, servers, log);
  const { pool } = workspace;
  pool.isKept = true;
  const idleMs = (Number(process.env.LSPZ_DAEMON_IDLE) || DEFAULT_IDLE_SECONDS) * 1000;
  const done = latch();
  let running = 0;
  let lastUsed = Date.now();

  const status = (): DaemonStatus => {
    const checkers = pool.running();
    return {
      pid: process.pid,
      root,
      uptimeSeconds: Math.round(process.uptime()),
      megabytes: checkers.reduce(
        (sum, checker) => sum + checker.megabytes,
        Math.round(process.memoryUsage.rss() / 2 ** 20),
      ),
      budget: pool.budget,
      servers: checkers,
      overruled: [...pool.overruled.values()],
    };
  };
  const operate = async (name: Operation, envelope: Envelope, rpc: Rpc, gone: AbortSignal): Promise<unknown> => {
    const { request, deadline, memory, env, wantsTrace } = envelope;
    const trace = (line: string): void => rpc.notify("trace", { line });
    const progress = (line: string): void => rpc.notify("progress", { line });
    const began = Date.now();
    running++;
    pool.budget = memory ?? DEFAULT_BUDGET;
    if (wantsTrace) log.listeners.add(trace);
    log.debug(`asked to ${name} ${JSON.stringify(request)}`);
    try {
      return await workspace.run(name, request as RequestOf<Operation>, { deadline, gone, progress }, env);
    } catch (error) {
      log.debug(`${name} failed: ${reasonOf(error)}`);
      throw error instanceof UserError ? new RpcError(USER_ERROR, error.message) : error;
    } finally {
      log.debug(`${name} took ${Date.now() - began} ms`);
      log.listeners.delete(trace);
      running--;
      lastUsed = Date.now();
      // The answer leaves first, since measuring takes some milliseconds.
      setTimeout(() => pool.keepWithinBudget());
    }
  };
  const open = (socket: Socket<Link>): void => {
    const connection = new AbortController();
    const link: Link = new Link(socket, {
      request(method, params) {
        if (method === "ping") return true;
        if (method === "status") return status();
        if (method === "log") return log.lines;
        if (method === "stop") return done.open();
        return operate(method as Operation, params as Envelope, link.rpc, connection.signal);
      },
    });
    void link.closed.then(() => connection.abort(new Error("the caller has gone")));
  };
  Bun.listen({ unix: path, socket: { ...Link.events, open } });
  const identity = (): string => {
    const stats = statSync(path, { throwIfNoEntry: false });
    return `${stats?.ino} ${stats?.mtimeMs}`;
  };
  const own = identity();
  const release = (): void => {
    if (identity() === own) rmSync(path, { force: true });
  };
  process.on("exit", release);
  await onListening();
  // With its socket or its workspace gone, nobody can ask it anything again.
  const watch = setInterval(() => {
    if (running === 0 && (Date.now() - lastUsed > idleMs || identity() !== own || !existsSync(root))) done.open();
  }, WATCH_MS);
  await done.promise;
  clearInterval(watch);
  release();
  await workspace.close();
}
