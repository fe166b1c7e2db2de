/** The little that a command must know of the languages and tools in order to find its workspace and its daemon. */
import type { UserServers } from "../workspace/languages/user-servers.ts";

export interface Landmarks {
  /** The names of the files that make a folder a project. */
  readonly markers: readonly string[];
  /** A pattern for the names of the variables that language servers read. */
  readonly variables: string;
  /** Nothing is known of what a server of the user's own reads. */
  readonly hasOwnServer: boolean;
  readonly programs: readonly string[];
}

/** Set when the binary is compiled, to those of a user who has configured no server. */
declare const USUAL_LANDMARKS: Landmarks | undefined;

/** Loading every language and tool would add a sixth to the time of a warm check. */
export function landmarksOf(servers: UserServers): Landmarks {
  if (typeof USUAL_LANDMARKS === "object" && Object.keys(servers).length === 0) return USUAL_LANDMARKS;
  const { gatherLandmarks }: typeof import("./gather-landmarks.ts") = require("./gather-landmarks.ts");
  return gatherLandmarks(servers);
}
