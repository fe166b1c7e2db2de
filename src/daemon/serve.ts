/** The daemon: one workspace's operations on a socket, until it has been idle for long enough. */
import { existsSync, rmSync, statSync } from "node:fs";
import { createServer } from "node:net";
import { latch } from "../base/time.ts";
import { UserError } from "../base/user-error.ts";
import { RpcError } from "../io/rpc.ts";
import { LocalWorkspace, type Operation, type RequestOf } from "../operations/index.ts";
import type { DaemonSpec } from "./address.ts";
import { type DaemonStatus, rpcOver, USER_ERROR } from "./link.ts";

const DEFAULT_IDLE_SECONDS = 15 * 60;
const WATCH_MS = 1000;

/** Resolves when the daemon should exit. `onListening` tells whoever started it. */
export async function serve(
  { root, servers }: DaemonSpec,
  path: string,
  onListening: () => Promise<unknown>,
): Promise<void> {
  const workspace = new LocalWorkspace(root, servers);
  const idleMs = (Number(process.env.LSPZ_DAEMON_IDLE) || DEFAULT_IDLE_SECONDS) * 1000;
  const done = latch();
  let running = 0;
  let lastUsed = Date.now();

  const status = (): DaemonStatus => ({
    pid: process.pid,
    root,
    uptimeSeconds: Math.round(process.uptime()),
    servers: workspace.pool.clients.map((client) => ({
      name: client.launch.record.name,
      root: client.root,
      pid: client.pid,
    })),
  });
  const request = async (method: string, params: unknown): Promise<unknown> => {
    if (method === "status") return status();
    if (method === "stop") return done.open();
    const { request: asked, deadline } = params as { request: RequestOf<Operation>; deadline: number };
    running++;
    try {
      return await workspace.run(method as Operation, asked, deadline);
    } catch (error) {
      throw error instanceof UserError ? new RpcError(USER_ERROR, error.message) : error;
    } finally {
      running--;
      lastUsed = Date.now();
    }
  };

  const server = createServer((socket) => rpcOver(socket, { request }));
  await new Promise<void>((resolve, reject) => server.once("error", reject).listen(path, resolve));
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
