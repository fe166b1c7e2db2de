/** The daemon's log: its latest lines, in memory, and passed on to whoever is listening. */
import type { Log } from "../base/log.ts";

const MAX_LINES = 2000;
const MAX_LINE_LENGTH = 1000;

export class DaemonLog implements Log {
  readonly lines: string[] = [];
  readonly listeners = new Set<(message: string) => void>();

  readonly debug = (whole: string): void => {
    const message = whole.length > MAX_LINE_LENGTH ? `${whole.slice(0, MAX_LINE_LENGTH)}…` : whole;
    this.lines.push(`${new Date().toISOString()} ${message}`);
    if (this.lines.length > MAX_LINES) this.lines.shift();
    for (const listener of this.listeners) listener(message);
  };
  readonly info = this.debug;
  readonly warn = this.debug;
  readonly error = this.debug;
}
