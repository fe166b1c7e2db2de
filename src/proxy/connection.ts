/** `--connect`: a server at an address, which stands in for a process. Losing it is like that process's death. */
import { type Latch, latch, settlesWithin } from "../base/time.ts";
import { StartFailure } from "../io/child.ts";
import { bodyOf, bytesOf, frameOf } from "../io/frames/frame.ts";
import { FrameParser } from "../io/frames/frame-parser.ts";
import type { Sink } from "../io/outlet.ts";

/** What the proxy needs of a server, whether it is a process or a connection. */
export interface Upstream {
  readonly stdin: Sink;
  readonly stdout: { read(): Promise<{ value?: Uint8Array }>; cancel(): Promise<void> };
  /** Its status, once it has gone. */
  readonly exited: Promise<number>;
  describeExit(): string;
  /** Gives it `graceMs` to leave by itself. */
  stop(graceMs: number, signal?: NodeJS.Signals): Promise<number>;
}

const CONNECT_MS = 10_000;
const CANNOT_START = 127;
/** A WebSocket cannot be paused, so a client that falls this far behind loses the connection and not the machine's memory. */
const MAX_UNREAD_BYTES = 256 * 2 ** 20;
const MAX_UNSENT_BYTES = 2 ** 20;
const POLL_MS = 5;

interface Transport {
  readonly sink: Sink;
  readonly stream: ReadableStream<Uint8Array>;
  destroy(): void;
}

/** How a transport tells of its opening, and of its end with any cause. */
interface Events {
  readonly opened: Latch<void>;
  readonly closed: Latch<string | undefined>;
}

/** Gives a `StartFailure` if nothing answers there. */
export async function connectTo(url: URL): Promise<Upstream | StartFailure> {
  const events = { opened: latch(), closed: latch<string | undefined>() };
  const { sink, stream, destroy } = await (url.protocol === "tcp:" ? overTcp : overWebSocket)(url, events);
  const opening = Promise.race([events.opened.promise.then(() => null), events.closed.promise]);
  const refusal = (await settlesWithin(opening, CONNECT_MS)) ? await opening : "it did not answer";
  if (refusal !== null) {
    destroy();
    return new StartFailure(
      `cannot connect to ${addressOf(url)}: ${refusal ?? "it closed the connection"}; start the server there, or check the address`,
      CANNOT_START,
    );
  }
  let isLeaving = false;
  let cause: string | undefined;
  const exited = events.closed.promise.then((reason) => {
    cause = reason;
    return isLeaving ? 0 : 1;
  });
  return {
    stdin: {
      write(chunks) {
        // A server closes the connection when it is told to exit.
        isLeaving ||= chunks.some((chunk) => EXIT.test(Buffer.from(chunk.subarray(-100)).toString()));
        return sink.write(chunks);
      },
      close() {
        isLeaving = true;
        sink.close();
      },
    },
    stdout: stream.getReader(),
    exited,
    describeExit: () => `closed the connection${cause ? ` (${cause})` : ""}`,
    async stop(graceMs) {
      if (!(await settlesWithin(exited, graceMs))) destroy();
      events.closed.open(undefined);
      return exited;
    },
  };
}

const EXIT = /"method"\s*:\s*"exit"/;

/** Without the user, password, path and query, any of which may hold a token. */
export function addressOf({ protocol, host }: URL): string {
  return `${protocol}//${host}`;
}

async function overTcp({ hostname, port }: URL, { opened, closed }: Events): Promise<Transport> {
  const { connect } = await import("node:net");
  const socket = connect({ host: hostname.replace(/^\[|\]$/g, ""), port: Number(port), noDelay: true }, opened.open);
  socket
    .on("error", (error: NodeJS.ErrnoException) => closed.open(error.code ?? error.message))
    .on("close", () => closed.open(undefined));
  const chunks = socket[Symbol.asyncIterator]();
  const stream = new ReadableStream<Uint8Array>({
    async pull(controller) {
      const { value } = await chunks.next().catch(() => ({ value: undefined }));
      if (value) controller.enqueue(value);
      else controller.close();
    },
  });
  const write: Sink["write"] = (pieces) => {
    const hasRoom = pieces.map((piece) => socket.write(piece)).every(Boolean);
    return hasRoom
      ? undefined
      : Promise.race([new Promise((resolve) => socket.once("drain", resolve)), closed.promise]);
  };
  return { stream, sink: { write, close: () => void socket.end() }, destroy: () => void socket.destroy() };
}

/** One message is one frame, with no header. */
function overWebSocket(url: URL, { opened, closed }: Events): Transport {
  const socket = new WebSocket(url);
  const stream = new ReadableStream<Uint8Array>(
    {
      start(controller) {
        socket.addEventListener("message", ({ data }) => {
          for (const bytes of bytesOf(frameOf(Buffer.from(data)))) controller.enqueue(bytes);
          if ((controller.desiredSize ?? 0) > 0) return;
          closed.open("the client fell too far behind");
          socket.close();
        });
        socket.addEventListener("close", ({ reason }) => {
          closed.open(reason || undefined);
          controller.close();
        });
      },
    },
    { highWaterMark: MAX_UNREAD_BYTES, size: (chunk) => chunk?.length ?? 0 },
  );
  socket.addEventListener("open", () => opened.open());
  const parser = new FrameParser({ frame: (frame) => socket.send(bodyOf(frame).toString()), junk() {}, refused() {} });
  const drained = async (): Promise<void> => {
    while (socket.readyState === WebSocket.OPEN && socket.bufferedAmount > MAX_UNSENT_BYTES) await Bun.sleep(POLL_MS);
  };
  const write: Sink["write"] = (chunks) => {
    for (const chunk of chunks) parser.push(chunk);
    return socket.bufferedAmount > MAX_UNSENT_BYTES ? drained() : undefined;
  };
  // It cannot be half closed, so it stays open for the last answers until the proxy stops it.
  return { stream, sink: { write, close() {} }, destroy: () => socket.close() };
}
