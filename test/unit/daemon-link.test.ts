import { expect, test } from "bun:test";
import { join } from "node:path";
import { dial, Link, LinkLost } from "../../src/daemon/link.ts";
import { folder } from "../support/environment.ts";

function listening(request) {
  const path = join(folder(), "s");
  const open = (socket) => {
    const link = new Link(socket, { request: (_method, params) => request(params, link) });
  };
  return { path, server: Bun.listen({ unix: path, socket: { ...Link.events, open } }) };
}

test("messages far larger than a socket holds arrive whole and in order, both ways", async () => {
  const { path, server } = listening((params) => params);
  const link = await dial(path);
  const texts = [0, 1, 2].map((seed) => Array.from({ length: 500_000 }, (_, at) => `é${at + seed}`).join());
  const echoes = await Promise.all([...texts, "short"].map((text) => link.rpc.request("echo", text)));
  expect(echoes.map((text) => Bun.hash(text))).toEqual([...texts, "short"].map((text) => Bun.hash(text)));
  server.stop(true);
});

test("a request fails when the other end goes, and nobody answers where nothing listens", async () => {
  const { path, server } = listening((_params, link) => link.close());
  const link = await dial(path);
  expect(await link.rpc.request("leave").catch((error) => error)).toBeInstanceOf(LinkLost);
  await link.closed;
  server.stop(true);
  expect(await dial(path)).toBeUndefined();
});
