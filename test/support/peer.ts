import { afterEach, expect } from "bun:test";
import { BINARY, ENV, FAKE, RUN_FOLDER, until } from "./environment.ts";
import { frame, publish, URI } from "./messages.ts";

const running = new Set();

/** Call once in a file that starts peers. */
export function stopPeersAfterEach() {
  afterEach(async () => {
    for (const peer of running) peer.child.kill("SIGTERM");
    await Promise.all([...running].map((peer) => peer.child.exited));
    running.clear();
  });
}

/** A client on a process's stdio. Its reader accepts nothing but whole frames with the bare header. */
export class Peer {
  /** Bodies that have come and not been taken. */
  inbox = [];
  /** What has come of a frame that is not whole. */
  rest = Buffer.alloc(0);
  err = "";
  onMessage;

  constructor(command, { env = {}, cwd = RUN_FOLDER } = {}) {
    this.child = Bun.spawn(command, { cwd, env: { ...ENV, ...env }, stdio: ["pipe", "pipe", "pipe"] });
    running.add(this);
    const errors = (async () => {
      for await (const chunk of this.child.stderr) this.err += Buffer.from(chunk).toString();
    })();
    this.ended = Promise.all([this.child.exited, this.#read(), errors]).then(([status]) => status);
  }

  async #read() {
    let chunks = [];
    let missing = 0;
    for await (const chunk of this.child.stdout) {
      chunks.push(chunk);
      missing -= chunk.length;
      this.rest = chunk;
      if (missing > 0) continue;
      this.rest = Buffer.concat(chunks);
      for (let end = this.rest.indexOf("\r\n\r\n"); end >= 0; end = this.rest.indexOf("\r\n\r\n")) {
        const header = this.rest.toString("latin1", 0, end);
        expect(header).toMatch(/^Content-Length: (?:0|[1-9]\d*)$/);
        const total = end + 4 + Number(header.slice(16));
        missing = total - this.rest.length;
        if (missing > 0) break;
        const body = this.rest.subarray(end + 4, total);
        this.rest = this.rest.subarray(total);
        if (!this.onMessage?.(body)) this.inbox.push(body);
      }
      chunks = [this.rest];
    }
  }

  async write(bytes) {
    this.child.stdin.write(bytes);
    await this.child.stdin.flush();
  }

  send(message) {
    return this.write(frame(message));
  }

  notify(method, params) {
    return this.send({ jsonrpc: "2.0", method, params });
  }

  async nextBytes() {
    await until(() => this.inbox.length > 0);
    return this.inbox.shift();
  }

  async next() {
    return JSON.parse((await this.nextBytes()).toString());
  }

  logged(pattern) {
    return until(() => pattern.test(this.err));
  }

  /** Has the fake server write these bytes, `piece` at a time. */
  serverWrites(bytes, piece) {
    return this.notify("fake/write", { base64: Buffer.from(bytes).toString("base64"), piece });
  }

  /** What the client gets when the fake server sends `message`. */
  async fromServer(message) {
    await this.serverWrites(frame(message));
    return (await this.nextBytes()).toString();
  }

  /** What the fake server gets when the client sends `message`. */
  async toServer(message) {
    await this.send(message);
    return this.received();
  }

  async received() {
    const { method, params } = await this.next();
    expect(method).toBe("fake/received");
    const body = Buffer.from(params.base64, "base64");
    expect(params.header).toBe(`Content-Length: ${body.length}\r\n\r\n`);
    return body.toString();
  }

  /** The `params` that the client gets for a list of diagnostics. */
  async published(diagnostics, more) {
    return JSON.parse(await this.fromServer(publish(diagnostics, more))).params;
  }

  /** The `result` that the client gets when the fake server answers a request so. */
  async answered(method, result, params = { textDocument: { uri: URI } }) {
    await this.toServer({ jsonrpc: "2.0", id: 7, method, params });
    return JSON.parse(await this.fromServer({ jsonrpc: "2.0", id: 7, result })).result;
  }

  async close() {
    await this.child.stdin.end();
    return this.ended;
  }
}

export function proxy(args = [], options = {}) {
  return new Peer([BINARY, ...args, "--", ...FAKE, ...(options.serverArgs ?? [])], options);
}
