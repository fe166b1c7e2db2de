/**
 * Keeps warm the library that stands behind a tool's own command, so that the answers are that command's. It runs on
 * Node. Its arguments are the tool's name, its package's folder, and its `config`; it starts in the project's folder.
 */
import { Session } from "node:inspector";
import { isAbsolute } from "node:path";
import { isInstalled, pathOf } from "../../../base/paths.ts";
import { Rpc } from "../../../io/rpc.ts";
import { angularLibrary } from "./angular.ts";
import { astroLibrary, svelteLibrary } from "./components.ts";
import { eslintLibrary } from "./eslint.ts";
import { prettierLibrary } from "./prettier.ts";
import type { Library, LibraryAnswer, LibraryRequest } from "./protocol.ts";

const [name = "", folder = "", config] = process.argv.slice(2);
const MAKERS: Record<string, (folder: string, config: string | undefined) => Library> = {
  "svelte-check": svelteLibrary,
  "astro check": astroLibrary,
  eslint: eslintLibrary,
  prettier: prettierLibrary,
  ngc: angularLibrary,
};

// A project's config may print, and stdout is lspz's.
const send = process.stdout.write.bind(process.stdout);
process.stdout.write = process.stderr.write.bind(process.stderr) as typeof process.stdout.write;
let library: Library | undefined;
const askedBefore = new Set<string>();

async function check(request: LibraryRequest): Promise<LibraryAnswer> {
  library ??= MAKERS[name]?.(folder, config || undefined);
  const findings = (await library?.(request)) ?? [];
  // Only a file that it has not been asked about can bring in another config.
  const isFamiliar = askedBefore.size > 0 && request.files.every((path) => askedBefore.has(path));
  const scripts = isFamiliar ? [] : scriptsRun();
  for (const path of request.files) askedBefore.add(path);
  return { findings, scripts, followsOnly: library?.followsOnly };
}

/** Node lists its ES modules nowhere but to a debugger, which is told of every script as it attaches. */
function scriptsRun(): string[] {
  const session = new Session();
  const paths: string[] = [];
  session.connect();
  session.on("Debugger.scriptParsed", ({ params: { url } }) => paths.push(pathOf(url.replace(/\?.*/, ""))));
  session.post("Debugger.enable");
  session.disconnect();
  return paths.filter((path) => isAbsolute(path) && !isInstalled(path) && path !== process.argv[1]);
}

const rpc = new Rpc(
  { write: (chunks) => void send(Buffer.concat(chunks)), close() {} },
  {
    request: (method, params) => (method === "check" ? check(params as LibraryRequest) : true),
  },
);
process.stdin.on("data", (chunk: Buffer) => rpc.receive(chunk)).on("end", () => process.exit(0));
