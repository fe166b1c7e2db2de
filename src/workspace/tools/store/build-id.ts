import { readFileSync } from "node:fs";
import { join } from "node:path";
import { hashOf } from "../../../base/hash.ts";

/** Set when the binary is compiled. */
declare const BUILD_ID: string | undefined;
let ofSources: string | undefined;

/** A digest of lspz's own source. It is the same wherever and whenever one release is installed. */
export function buildId(): string {
  if (typeof BUILD_ID === "string") return BUILD_ID;
  const sources = join(import.meta.dir, "..", "..", "..");
  const names = (): string[] => [...new Bun.Glob("**/*.ts").scanSync(sources)].sort();
  ofSources ??= hashOf(Buffer.concat(names().map((name) => readFileSync(join(sources, name)))));
  return ofSources;
}
