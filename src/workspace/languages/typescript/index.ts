import { astroServer, COMPONENT_KINDS, svelteServer } from "../components/index.ts";
import { denoServer } from "../deno/index.ts";
import type { Language } from "../language.ts";
import { CONFIG_NAMES } from "./configs.ts";
import { CONVENTIONS } from "./frameworks.ts";
import { IMPORTS } from "./imports.ts";
import { move } from "./move.ts";
import { nativeServer } from "./native-server.ts";
import { findProjects, JAVASCRIPT_FILE } from "./projects.ts";
import { SYNTAX } from "./syntax.ts";
import { typescriptLanguageServer } from "./typescript-language-server.ts";

export const TYPESCRIPT: Language = {
  name: "TypeScript",
  extensions: [...Object.keys(typescriptLanguageServer.extensions), ...Object.keys(COMPONENT_KINDS)],
  markers: [...CONFIG_NAMES, "package.json", "deno.json", "deno.jsonc"],
  servers: [nativeServer, typescriptLanguageServer, denoServer, svelteServer, astroServer],
  runsUnchecked: true,
  syntax: SYNTAX,
  move,
  conventions: CONVENTIONS,
  imports: IMPORTS,
  programs: ["node", "vue-tsc", "svelte-check", "astro-check"],
  variables: /^NODE_(?:OPTIONS|PATH)$/,
  isHelperScript: (path) => JAVASCRIPT_FILE.test(path),
  findProjects(site, sources) {
    return findProjects(site, sources, this.servers);
  },
};
