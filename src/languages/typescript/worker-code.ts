import { join } from "node:path";

/** Set when the binary is compiled. */
declare const TYPESCRIPT_WORKER: string | undefined;

/** The worker as one JavaScript file. The binary carries it, and lspz run from source makes it when it is needed. */
export async function workerCode(): Promise<string> {
  if (typeof TYPESCRIPT_WORKER === "string") return TYPESCRIPT_WORKER;
  const entry = join(import.meta.dir, "worker", "main.ts");
  const { outputs } = await Bun.build({
    entrypoints: [entry],
    target: "node",
    minify: { whitespace: true, syntax: true },
  });
  return (outputs[0] as Blob).text();
}
