import { expect } from "bun:test";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { ENV, folder, needing } from "../support/environment.ts";
import { write } from "../support/files.ts";
import { scenario } from "../support/scenario.ts";
import { lspzIn, stopDaemonsAfterEach } from "../support/workspace.ts";

stopDaemonsAfterEach();

const GREET = "export function greet(name: string): string {\n  return name;\n}\n";
const MAIN = 'import { greet } from "@/greet.ts";\nconsole.log(greet(Deno.args[0]));\n';
const BAD = "export const n: string = 1;\n";
const truthOf = (target) => ({ command: ["deno", "check", target], error: /^ {4}at file:\/\/(\S+):(\d+):\d+$/gm });

scenario("Deno's answers are those of deno check, for the files that it reads", {
  needs: ["deno"],
  truth: truthOf("."),
  files: {
    "deno.json": '{"imports": {"@/": "./lib/"}, "exclude": ["old", "!old/kept.ts"]}',
    "lib/greet.ts": GREET,
    "main.ts": MAIN,
    "old/broken.ts": BAD,
    "old/kept.ts": "",
  },
  steps: [
    { says: "3 files checked; left out: old/broken.ts (not read by deno check)" },
    {
      write: { "lib/greet.ts": GREET.replace("name: string", "name: number"), "old/kept.ts": 'import "./gone.ts";' },
      args: ["--verify"],
      errors: ["lib/greet.ts:2", "main.ts:2", "old/kept.ts:1"],
      says: "verified",
    },
    {
      act: async (_root, lspz) => expect((await lspz("doctor")).out).not.toContain("disagree"),
      write: { "lib/greet.ts": GREET, "old/kept.ts": 'import "./broken.ts";' },
      errors: ["old/broken.ts:1"],
    },
    {
      write: { ".gitignore": "made/\n", "made/model.ts": BAD, ".scripts/job.ts": BAD, "old/kept.ts": "" },
      errors: [".scripts/job.ts:1", "made/model.ts:1"],
    },
    { write: { "made/model.ts": "" }, errors: [".scripts/job.ts:1"] },
    {
      write: { "lspz.toml": '[check]\ntools = ["deno check main.ts"]' },
      truth: truthOf("main.ts"),
      says: "2 files checked",
    },
  ],
});

needing("deno")("a package that is not installed does not cost a project its warm checker", async () => {
  const lock = {
    version: "4",
    specifiers: { "npm:left-pad@*": "1.3.0" },
    npm: { "left-pad@1.3.0": { integrity: "sha512-AAAA" } },
  };
  const main = 'export { default } from "npm:left-pad";\n';
  const root = folder({ "deno.json": "{}", "deno.lock": JSON.stringify(lock), "main.ts": main });
  const lspz = lspzIn(root, { DENO_DIR: folder() });
  for (const flag of ["--no-verify", "--verify", "--no-verify"])
    expect(await lspz("check", flag)).toMatchObject({ status: 3, out: expect.stringContaining("run deno install") });
  expect((await lspz("daemon", "log")).out).not.toContain("disagrees");
});

needing("deno")(
  "a missing package is not downloaded and hides no error, and each caller's DENO_DIR counts",
  async () => {
    let requests = 0;
    const fetch = () =>
      new Response(`export default ${++requests};`, { headers: { "content-type": "text/typescript" } });
    await using host = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch });
    const root = folder({
      "deno.json": '{"nodeModulesDir": "auto"}',
      "main.ts": 'export const size: number = "large";\n',
      "pad.ts": `export { default } from "${host.url}pad.ts";\n`,
    });
    const [empty, filled] = [folder(), folder()];
    for (const flag of ["--no-verify", "--verify"]) {
      const { status, out } = await lspzIn(root, { DENO_DIR: empty })("check", flag);
      expect([status, requests], out).toEqual([3, 0]);
      expect(out).toMatch(/2322[\s\S]*run deno install/);
    }
    expect(readdirSync(root).sort()).toEqual(["deno.json", "main.ts", "pad.ts"]);

    write(root, { "main.ts": "" });
    const install = ["deno", "cache", "--no-config", "--allow-import", join(root, "pad.ts")];
    await Bun.spawn(install, { env: { ...ENV, DENO_DIR: filled }, stderr: "ignore" }).exited;
    expect(await lspzIn(root, { DENO_DIR: filled })("check")).toMatchObject({ status: 0 });
  },
);
