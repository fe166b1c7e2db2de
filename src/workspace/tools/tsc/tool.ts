import type { Site } from "../../languages/language.ts";
import { referencesOf } from "../../languages/typescript/configs.ts";
import { compilerFor, findPackage, scriptOf } from "../../languages/typescript/packages.ts";
import type { TypeScriptProject } from "../../languages/typescript/projects.ts";
import { SCRIPT_FILES } from "../extensions.ts";
import { hasServer, projectServer } from "../server-checker.ts";
import type { Invocation, Tool } from "../tool.ts";
import { compilationOf, compilerLine, projectsCompiled, unseenByCompiler } from "./compilation.ts";
import { TSC } from "./declaration.ts";
import { infersAlike, isPlain } from "./follows.ts";
import { compilerProgram } from "./program.ts";
import { isNative } from "./runs.ts";
import { joinedBySolutions } from "./solutions.ts";
import { compilerSpec } from "./warm.ts";

/** The warm native compiler asks its worker about each file and waits, which by here has doubled a first check's time. */
const MANY_FILES = 2000;

/** What the tools that take tsc's command line have in common. */
export const LIKE_TSC = {
  role: "checker",
  commandLine: compilerLine,
  projectsOf: projectsCompiled,
  unseen: unseenByCompiler,
  causes: /^(?:1\d{3}|230[57]|2688|2724)$/,
  failsToRun: /^1(?:[01]\d\d|43[45])$/,
  echoes: /^(?:700[56]|7031|18046)$/,
} satisfies Partial<Tool>;

/** The package of `tsgo`, where the task runs that and it is installed. */
function previewFor({ declared, folder: root }: Invocation, { workspace, disk }: Site): ReturnType<typeof findPackage> {
  if (declared?.command !== "tsgo") return undefined;
  return findPackage("@typescript/native-preview", "tsgo", { root, workspace }, disk);
}

export const tsc: Tool = {
  ...LIKE_TSC,
  name: "tsc",
  install: "npm install -D typescript",
  extensions: SCRIPT_FILES,
  declaration: TSC,
  isInstalled: () => true,
  joined: joinedBySolutions,
  command(task, site) {
    const { workspace, disk } = site;
    const compiler = previewFor(task, site) ?? compilerFor({ root: task.folder, workspace }, disk);
    const script = compiler && scriptOf(compiler.folder, "tsc", disk);
    return compilerProgram({ script, version: compiler?.version ?? "" }, task, site);
  },
  warm(task, site) {
    const compilation = compilationOf(task, site);
    const { configs, isBuild, flags, operands, isDeclared } = compilation;
    const compiler = compilerFor({ root: task.folder, workspace: site.workspace }, site.disk);
    if (operands.length > 0 || previewFor(task, site) || !infersAlike(compilation, site.disk)) return undefined;
    if (!compiler?.hasApi || !(task.projects[0] as TypeScriptProject).usesApi)
      return isPlain(task, site) && (!compiler || hasServer(task.projects[0] as TypeScriptProject, site))
        ? projectServer(task)
        : undefined;
    if (flags.length > 0 && (isBuild || isNative(compiler.version))) return undefined;
    const spec = compilerSpec(compiler, isDeclared ? { configs, isBuild, flags } : undefined);
    const isOneRun = configs.every((config) => referencesOf(config, site.disk).length === 0);
    return isNative(compiler.version) && isOneRun ? { ...spec, slowToStartFrom: MANY_FILES } : spec;
  },
};
