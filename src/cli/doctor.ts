import { version } from "../../package.json";
import { userConfigFiles } from "../base/folders.ts";
import { shown } from "../base/paths.ts";
import { daemonsOf, describeDaemons } from "../daemon/control.ts";
import { writeStdout } from "../io/stdout.ts";
import { type Diagnosis, diagnose } from "../operations/doctor.ts";
import { plural } from "../report/select.ts";
import { type Command, settingFlags } from "./command.ts";
import { loadConfig } from "./config.ts";
import { EXIT } from "./exit.ts";
import { openContext } from "./workspace-options.ts";

const TIMEOUT_SECONDS = 60;

export const command: Command = {
  usage: "lspz doctor [options]",
  summary: "Show each language's server and whether it answers, the config in force and the daemon",
  examples: ["lspz doctor", "lspz doctor --json"],
  flags: { json: { description: "Print the report as JSON" }, ...settingFlags("root", "timeout") },
  operands: [0, 0],
  async run({ flags }) {
    const proxy = await loadConfig("proxy", { config: flags.config, "log-level": "error" });
    const { "log-level": _level, ...proxySettings } = proxy.settings;
    const { context, config } = await openContext(flags, { defaultTimeout: TIMEOUT_SECONDS });
    const { workspace, folder, options } = context;
    const languages = await diagnose(workspace, config.servers, Date.now() + options.timeoutSeconds * 1000);
    const daemons = await daemonsOf(workspace);
    const inForce = { files: config.files, proxy: proxySettings, check: config.settings, servers: config.servers };
    const lines = [
      `lspz ${version}, workspace ${workspace}`,
      ...(languages.length > 0
        ? languages.flatMap((one) => describe(one, folder))
        : ["no source file that a known server reads"]),
      `config: ${config.files.join(", ") || `no lspz.toml here or above, and no ${userConfigFiles(process.env)[0]}`}`,
      ...(["proxy", "check", "servers"] as const).map(
        (section) => `  [${section}] ${describeSettings(inForce[section])}`,
      ),
      ...describeDaemons(daemons, workspace),
    ];
    await writeStdout(
      `${flags.json ? JSON.stringify({ version, workspace, languages, config: inForce, daemons }, undefined, 2) : lines.join("\n")}\n`,
    );
    return languages.every((one) => one.ok) ? EXIT.ok : EXIT.incomplete;
  },
};

function describe(
  { language, root, files, server, command: found, version: own, ok, problem }: Diagnosis,
  folder: string,
): string[] {
  return [
    `${language} in ${shown(folder, root)}, ${plural(files, "file")}: ${server}${own ? ` ${own}` : ""} ${ok ? "starts and answers" : "does not work"}`,
    ...(found ? [`  ${found.join(" ")}`] : []),
    ...(problem ? [`  ${problem}`] : []),
  ];
}

function describeSettings(settings: object): string {
  return (
    Object.entries(settings)
      .map(([key, value]) => `${key} = ${JSON.stringify(value)}`)
      .join(", ") || "defaults"
  );
}
