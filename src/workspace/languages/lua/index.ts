import { dirname } from "node:path";
import { innermost } from "../../../base/paths.ts";
import type { ServerRecord } from "../../lsp/record.ts";
import type { Language } from "../language.ts";
import { genericRecord } from "../other/generic.ts";
import { move } from "./move.ts";
import { isName } from "./names.ts";
import { luaRegions } from "./regions.ts";

const NAME = "lua-language-server";
const MARKERS = [".luarc.json", ".luarc.jsonc"];
const INSTALL = "brew install lua-language-server, or see its releases";

export const luaServer: ServerRecord = {
  ...genericRecord(NAME),
  extensions: { ".lua": "lua" },
  install: INSTALL,
  setup: (_place, { cacheFolder }) => ({
    args: [`--logpath=${cacheFolder}/lua-log`, `--metapath=${cacheFolder}/lua-meta`],
  }),
};

export const LUA: Language = {
  name: "Lua",
  extensions: [".lua"],
  markers: MARKERS,
  servers: [luaServer],
  syntax: { isName, regions: luaRegions },
  move,
  findProjects(site) {
    const roots: { root: string; config?: string }[] = site
      .named(MARKERS)
      .map((config) => ({ root: dirname(config), config }));
    if (!innermost(roots, site.workspace)) roots.push({ root: site.workspace });
    return roots.map(({ root, config }) => ({
      root,
      config,
      kind: config ? "main" : "no manifest",
      checkers: [NAME],
      server: { key: `lua ${root}`, records: this.servers },
    }));
  },
};
