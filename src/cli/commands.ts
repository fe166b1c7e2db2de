/** Each command is imported when it runs, so that it starts without the rest. */
import type { Usage } from "./command.ts";

export const COMMANDS: Record<string, () => Promise<{ command: Usage }>> = {
  proxy: () => import("./proxy.ts"),
  check: () => import("./check.ts"),
  symbol: () => import("./symbol.ts"),
  rename: () => import("./rename.ts"),
  move: () => import("./move.ts"),
  fix: () => import("./fix.ts"),
  undo: () => import("./undo.ts"),
  mcp: () => import("./mcp.ts"),
  hook: () => import("./hook.ts"),
  init: () => import("./init.ts"),
  trust: () => import("./trust.ts"),
  doctor: () => import("./doctor.ts"),
  bench: () => import("./bench.ts"),
  daemon: () => import("./daemon.ts"),
  cache: () => import("./cache.ts"),
  compress: () => import("./compress.ts"),
  expand: () => import("./expand.ts"),
  completions: async () => ({ command: (await import("./completions.ts")).completing(loadCommands) }),
};

export function loadCommands(): Promise<[name: string, command: Usage][]> {
  return Promise.all(
    Object.entries(COMMANDS).map(async ([name, load]): Promise<[string, Usage]> => [name, (await load()).command]),
  );
}
