/** An LSP client for one running server. */

import type * as lsp from "vscode-languageserver-protocol";
import type { Log } from "../../base/log.ts";
import { uriOf } from "../../base/paths.ts";
import { withoutSecrets } from "../../base/secrets.ts";
import type { FileEvent } from "../../base/stamps.ts";
import { Stamps } from "../../base/stamps.ts";
import { settlesWithin } from "../../base/time.ts";
import { Child } from "../../io/child.ts";
import type { Environment, Finished } from "../../io/commands.ts";
import { Commands } from "../../io/commands.ts";
import { Rpc, RpcError, type RpcHandlers, type RpcMessage } from "../../io/rpc.ts";
import { Documents } from "./documents.ts";
import { answerRequest, initializeParams } from "./handshake.ts";
import type { Launch } from "./launch.ts";
import { noServer } from "./launch.ts";
import { brief, type Driver, type Pushed, type Server, type ServerRecord, type Setup } from "./record.ts";
import { measure } from "./usage.ts";
import { Waits } from "./waits.ts";
import { Watchers } from "./watchers.ts";

/** Receives all that the server sends. With one, the server is left to push as it would for an agent. */
export type Tap = RpcHandlers["message"];

const FILE_EVENTS = { created: 1, changed: 2, deleted: 3 };
/** ContentModified and ServerCancelled: the server asks for the request again. */
const TRY_AGAIN = [-32801, -32802];
const RETRY_MS = 30;
const SHUTDOWN_MS = 300;

export class Client implements Server {
  readonly launch: Launch;
  readonly root: string;
  readonly workspace: string;
  readonly folders: readonly string[];
  readonly command: readonly string[];
  readonly setup: Setup;
  readonly documents: Documents;
  readonly driver: Driver;
  readonly commands: Commands;
  readonly waits = new Waits();
  readonly progress = new Map<string, { title: string; message?: string }>();
  /** What the driver asked to have followed. */
  readonly dependencies = new Stamps();
  /** Whether whoever owns this client tells it of changes to a path anyway. */
  isFollowed = (_path: string): boolean => false;
  capabilities: lsp.ServerCapabilities = {};
  serverInfo: lsp.InitializeResult["serverInfo"];
  readonly #child: Child;
  readonly #rpc: Rpc;
  readonly #tap: Tap;
  readonly #watchers = new Watchers();
  readonly #listeners: Parameters<Server["listen"]>[0][] = [];
  #initialized: Promise<void> | undefined;
  /** The last error that it wanted the user to see. */
  #complaint: string | undefined;

  /** Throws `StartFailure`. */
  constructor(launch: Launch, log: Log, tap?: Tap) {
    const { record, command, root } = launch;
    this.launch = launch;
    this.root = root;
    this.workspace = launch.workspace;
    this.folders = launch.folders;
    this.command = command;
    this.setup = launch.setupOf(root);
    this.commands = new Commands(log);
    this.#tap = tap;
    log.debug(`starting ${command.join(" ")} for ${launch.folders.join(", ")}`);
    this.dependOn([command[0] as string]);
    const env = { ...process.env, PWD: root, ...this.setup.env };
    this.#child = new Child([...command, ...(this.setup.args ?? [])], {
      cwd: root,
      env: { ...env, ...(!tap && record.withoutPushes?.(env)) },
      onStderr: (bytes) => log.debug(`${record.name}: ${Buffer.from(bytes).toString().trimEnd()}`),
    });
    this.#rpc = new Rpc(this.#child.stdin, {
      request: (method, params) => answerRequest(method, params, launch),
      message: (message, body, request) => {
        tap?.(message, body, request);
        const { type, message: text } = (message.params ?? {}) as Partial<lsp.LogMessageParams>;
        if (message.method === "window/logMessage" && (type === 1 || type === 2)) log.debug(`${record.name}: ${text}`);
        this.#observe(message);
      },
      garbled: (reason) => this.#fail(`sent what lspz cannot read: ${reason}`),
    });
    this.documents = new Documents(this.#rpc, record);
    this.driver = record.drive(this);
    void this.#read();
  }

  get pushes(): ReadonlyMap<string, Pushed> {
    return this.documents.pushes;
  }

  get pid(): number {
    return this.#child.pid;
  }

  async #read(): Promise<void> {
    const reading = (async () => {
      for (let next = await this.#child.stdout.read(); next.value; next = await this.#child.stdout.read())
        this.#rpc.receive(next.value);
    })().catch((error: Error) => this.#fail(`sent what lspz cannot read: ${error.message}`));
    await Promise.race([reading, this.#child.exited]);
    await this.#child.stop(SHUTDOWN_MS);
    await settlesWithin(reading, SHUTDOWN_MS);
    this.#fail(this.#child.describeExit());
  }

  #fail(reason: string): void {
    const error = new Error(reason);
    this.waits.fail(error);
    this.#rpc.fail(error);
    this.#child.signal("SIGKILL");
  }

  #observe({ method, params }: RpcMessage): void {
    const fields = (params ?? {}) as Record<string, unknown>;
    if (method === "textDocument/publishDiagnostics") this.#recordDiagnostics(fields);
    if (method === "client/registerCapability") this.#register(params as lsp.RegistrationParams);
    if (method === "window/showMessage" && fields.type === 1) this.#complaint = String(fields.message);
    if (method === "$/progress") this.#noteProgress(fields);
    if (method !== undefined) for (const listener of this.#listeners) listener(method, fields);
    // A server that only chatters in its log is idle all the same.
    this.waits.notice(method !== "window/logMessage" && method !== "telemetry/event");
  }

  #recordDiagnostics(fields: Record<string, unknown>): void {
    // Go's servers write an empty list as null. Anything else that is not a list may be hiding errors.
    const diagnostics = fields.diagnostics === null ? [] : fields.diagnostics;
    if (!Array.isArray(diagnostics) || typeof fields.uri !== "string")
      this.#fail("sent what lspz cannot read: diagnostics that are not a list for a file");
    else this.documents.record({ ...fields, uri: fields.uri, diagnostics });
  }

  #register(params: lsp.RegistrationParams): void {
    this.#watchers.register(params);
    if (JSON.stringify(params ?? {}).includes('"textDocument/diagnostic"'))
      this.capabilities.diagnosticProvider ??= { interFileDependencies: true, workspaceDiagnostics: false };
  }

  #noteProgress({ token, value }: Record<string, unknown>): void {
    const { kind, title = "", message } = (value ?? {}) as Record<string, string | undefined>;
    if (kind === "begin") this.progress.set(String(token), { title, message });
    if (kind === "end") this.progress.delete(String(token));
  }

  /** May be called again after a timeout, and then goes on waiting. */
  initialize(): Promise<void> {
    this.#initialized ??= this.#rpc
      .request<lsp.InitializeResult>("initialize", initializeParams(this.launch, this.setup, !this.#tap))
      .then((result) => {
        this.capabilities = { ...result?.capabilities, ...this.capabilities };
        this.serverInfo = result?.serverInfo;
        this.notify("initialized", {});
      });
    return this.waits.guard(this.#initialized);
  }

  /** Why its answers may be partial, and the remedy. Of a server whose driver cannot tell, its own complaint is quoted. */
  whyNotReady(): string | undefined {
    const complaint = this.#complaint && `says "${brief(this.#complaint)}"; fix that, then run lspz daemon stop`;
    const cause = this.driver.whyNotReady ? this.driver.whyNotReady() : complaint;
    return cause && withoutSecrets(`${this.launch.record.name} ${cause}`);
  }

  uri(path: string): string {
    return uriOf(path);
  }

  async request<Result>(method: string, params?: unknown): Promise<Result> {
    for (;;) {
      try {
        return await this.waits.guard(this.#rpc.request<Result>(method, params));
      } catch (error) {
        if (!(error instanceof RpcError && TRY_AGAIN.includes(error.code))) throw error;
        if ((error.data as lsp.DiagnosticServerCancellationData | undefined)?.retriggerRequest === false)
          throw new Error(`cancelled ${method} and asked not to be sent it again: ${error.message}`);
        await this.waits.guard(Bun.sleep(RETRY_MS));
      }
    }
  }

  notify(method: string, params?: unknown): void {
    this.#rpc.notify(method, params);
  }

  listen(listener: Parameters<Server["listen"]>[0]): void {
    this.#listeners.push(listener);
  }

  send(path: string, text?: string): void {
    this.documents.send(path, text);
  }

  isSource(path: string): boolean {
    return this.documents.isSource(path);
  }

  isOpen(path: string): boolean {
    return this.documents.textOf(path) !== undefined;
  }

  textOf(path: string): string | undefined {
    return this.documents.textOf(path);
  }

  close(path: string): void {
    this.documents.close(path);
  }

  sendChanges(changes: readonly FileEvent[]): void {
    for (const { path, kind } of changes) {
      if (kind === "deleted") this.close(path);
      else if (this.documents.isSource(path)) this.send(path);
    }
    // The text of an open file has been sent, and an event would only make the server look at it twice.
    this.announce(changes.filter(({ path, kind }) => kind !== "changed" || !this.isOpen(path)));
  }

  announce(changes: readonly FileEvent[]): void {
    const events = changes.map(({ path, kind }) => ({ uri: uriOf(path), type: FILE_EVENTS[kind] }));
    if (events.length > 0) this.notify("workspace/didChangeWatchedFiles", { changes: events });
  }

  watches(path: string): boolean {
    return this.#watchers.match(path);
  }

  async pull(path: string, uri = uriOf(path)): Promise<lsp.Diagnostic[]> {
    const report = await this.request<{ items?: lsp.Diagnostic[] } | null>("textDocument/diagnostic", {
      textDocument: { uri },
    });
    if (!Array.isArray(report?.items)) throw new Error("answered a request for diagnostics with no list");
    return report.items;
  }

  until(condition: () => boolean, idleMs?: number): Promise<boolean> {
    return this.waits.until(condition, idleMs);
  }

  ticks(): number {
    return measure([this.pid])([this.pid]).ticks;
  }

  run(command: readonly string[], cwd = this.root, env: Environment = {}): Promise<Finished> {
    return this.waits.guard(this.commands.run(command, cwd, { ...this.setup.env, ...env }));
  }

  dependOn(paths: Iterable<string>): void {
    this.dependencies.follow([...paths].filter((path) => !this.isFollowed(path)));
  }

  /** Nothing of a server's is worth waiting long for, so it is asked once and then killed. */
  async stop(): Promise<void> {
    await this.commands.stop();
    await settlesWithin(this.#rpc.request("shutdown"), SHUTDOWN_MS);
    this.notify("exit");
    if (!(await settlesWithin(this.#child.exited, SHUTDOWN_MS))) this.#child.signal("SIGKILL");
    await this.#child.exited;
  }
}

/**
 * Starts the first of `candidates` that answers `initialize`, passing over shims that only exit. If the wait is
 * interrupted, the one that is starting is returned as it is, so that a later call can go on waiting.
 */
export async function startFirst(
  candidates: readonly Launch[],
  records: readonly ServerRecord[],
  signal: AbortSignal,
  log: Log,
  tap?: Tap,
): Promise<Client> {
  const failures: string[] = [];
  for (const launch of candidates) {
    let client: Client | undefined;
    try {
      const started = new Client(launch, log, tap);
      client = started;
      await started.waits.during(signal, () => started.initialize());
      return started;
    } catch (error) {
      if (client && signal.aborted) return client;
      await client?.stop();
      failures.push(`${client ? `${launch.command[0]} failed to start: ` : ""}${(error as Error).message}`);
    }
  }
  throw noServer(records, failures);
}
