/** Digests, also for the workers that run on Node. */

/** node:crypto is loaded by the first digest, since it would add a fifth to the time of a check that makes none. */
export function hashOf(content: string | Uint8Array | undefined): string {
  const { createHash }: typeof import("node:crypto") = require("node:crypto");
  return content === undefined ? "" : createHash("sha1").update(content).digest("base64url");
}
