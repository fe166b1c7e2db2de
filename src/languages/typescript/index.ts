import type { Language } from "../language.ts";
import { COMPONENT_CHECKERS } from "./components.ts";
import { CONFIG_NAMES } from "./configs.ts";
import { move } from "./move.ts";
import { nativeServer } from "./native-server.ts";
import { findProjects, JAVASCRIPT_FILE } from "./projects.ts";
import { SYNTAX } from "./syntax.ts";
import { typescriptLanguageServer } from "./typescript-language-server.ts";

export const TYPESCRIPT: Language = {
  name: "TypeScript",
  extensions: [...Object.keys(typescriptLanguageServer.extensions), ...Object.keys(COMPONENT_CHECKERS)],
  markers: [...CONFIG_NAMES, "package.json", "deno.json", "deno.jsonc"],
  servers: [nativeServer, typescriptLanguageServer],
  syntax: SYNTAX,
  move,
  programs: ["node"],
  variables: /^NODE_(?:OPTIONS|PATH)$/,
  isIncidental: (path) => JAVASCRIPT_FILE.test(path),
  findProjects(site, sources) {
    return findProjects(site, sources, this.servers);
  },
};
