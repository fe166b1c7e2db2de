import { createConsola, LogLevels } from "consola/core";
import type { Log, LogLevel } from "../base/log.ts";
import { withoutSecrets } from "../base/secrets.ts";
import { writeStderr } from "../io/stderr.ts";

// Stdout carries the protocol, so every level goes to stderr; consola's throttle would delay the exit.
const consola = createConsola({
  level: LogLevels.info,
  throttle: 0,
  reporters: [{ log: ({ type, args }) => writeStderr(`lspz: ${type}: ${withoutSecrets(args.join(" "))}\n`) }],
});

export const log: Log = consola;

export function setLogLevel(level: LogLevel): void {
  consola.level = level === "silent" ? -1 : LogLevels[level];
  log.isTerse = level !== "debug";
}
