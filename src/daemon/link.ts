/** The connection between a command and the daemon. It uses Bun's own sockets, as node:net is slow to load. */
import type { Socket, SocketHandler } from "bun";
import { latch } from "../base/time.ts";
import type { Environment } from "../io/commands.ts";
import { Rpc, type RpcHandlers } from "../io/rpc.ts";
import type { Overruling, Running } from "../workspace/check/pool.ts";

/** The JSON-RPC error code for the asker's own mistake. */
export const USER_ERROR = -32602;

export class LinkLost extends Error {}

export interface DaemonStatus {
  readonly pid: number;
  readonly root: string;
  readonly uptimeSeconds: number;
  /** Its own memory and its checkers', and the most that the checkers may keep. */
  readonly megabytes: number;
  readonly budget: number;
  readonly servers: readonly Running[];
  readonly overruled: readonly Overruling[];
}

/** What comes with each request for an operation. */
export interface Envelope {
  readonly request: unknown;
  readonly deadline: number;
  readonly env: Environment;
  /** The memory budget, in megabytes. */
  readonly memory?: number;
  readonly wantsTrace: boolean;
}

/** One end of a connection. */
export class Link {
  readonly rpc: Rpc;
  readonly #socket: Socket<Link>;
  readonly #closed = latch();
  /** What the socket has had no room for yet. */
  readonly #unsent: Uint8Array[] = [];

  static readonly events: SocketHandler<Link> = {
    data: ({ data: link }, chunk) => link.rpc.receive(chunk),
    drain: ({ data: link }) => link.#send([]),
    error() {},
    close({ data: link }) {
      link.rpc.fail(new LinkLost("the daemon went away"));
      link.#closed.open();
    },
  };

  constructor(socket: Socket<Link>, handlers?: RpcHandlers) {
    this.#socket = socket;
    this.rpc = new Rpc({ write: (chunks) => this.#send(chunks), close: () => this.close() }, handlers);
    socket.data = this;
  }

  get closed(): Promise<void> {
    return this.#closed.promise;
  }

  #send(chunks: readonly Uint8Array[]): undefined {
    const unsent = this.#unsent;
    unsent.push(...chunks);
    for (let chunk = unsent.shift(); chunk; chunk = unsent.shift()) {
      const written = this.#socket.write(chunk);
      const hasClosed = written < 0;
      if (!hasClosed && written < chunk.length) return void unsent.unshift(chunk.subarray(written));
    }
  }

  close(): void {
    this.#socket.terminate();
  }
}

/** Undefined if nothing listens there. */
export function dial(path: string, handlers?: RpcHandlers): Promise<Link | undefined> {
  const open = (socket: Socket<Link>): void => void new Link(socket, handlers);
  return Bun.connect({ unix: path, socket: { ...Link.events, open } }).then(
    (socket) => socket.data,
    () => undefined,
  );
}
