import { afterAll } from "bun:test";
import { rmSync } from "node:fs";
import { compileLspz } from "../../scripts/compile.ts";
import { BINARY, RUN_FOLDER, strayProcesses, until } from "./environment.ts";

if (!process.env.TEST_BINARY) await compileLspz(BINARY);

afterAll(async () => {
  await until(() => strayProcesses().length === 0, 10_000).catch(() => {});
  const strays = strayProcesses();
  for (const { pid } of strays) process.kill(pid, "SIGKILL");
  rmSync(RUN_FOLDER, { recursive: true, force: true });
  if (strays.length > 0)
    throw new Error(`the tests left processes behind:\n${strays.map((one) => one.command).join("\n")}`);
}, 60_000);
