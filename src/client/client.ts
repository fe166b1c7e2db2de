/** An LSP client for one running server. */
import type * as lsp from "vscode-languageserver-protocol";
import { uriOf } from "../base/paths.ts";
import { settlesWithin } from "../base/time.ts";
import { Child } from "../io/child.ts";
import { Rpc, RpcError, type RpcHandlers, type RpcMessage } from "../io/rpc.ts";
import { Documents } from "./documents.ts";
import { answerRequest, initializeParams } from "./handshake.ts";
import type { Change, Driver, Pushed, Server, ServerRecord, Setup } from "./record.ts";
import { Waits } from "./waits.ts";

export interface Launch {
  readonly record: ServerRecord;
  readonly command: readonly string[];
  readonly root: string;
  readonly setup: Setup;
  /** Receives all that the server sends. With it, the server is left to push as it would for an agent. */
  readonly tap?: RpcHandlers["message"];
}

const FILE_EVENTS = { created: 1, changed: 2, deleted: 3 };
/** ContentModified and ServerCancelled: the server asks for the request again. */
const TRY_AGAIN = [-32801, -32802];
const RETRY_MS = 30;
const SHUTDOWN_MS = 300;

export class Client implements Server {
  readonly launch: Launch;
  readonly root: string;
  readonly env: Server["env"];
  readonly documents: Documents;
  readonly driver: Driver;
  readonly waits = new Waits();
  readonly progress = new Map<string, { title: string; message?: string }>();
  /** Paths that the driver asked to have watched. */
  readonly dependencies = new Set<string>();
  capabilities: lsp.ServerCapabilities = {};
  serverInfo: lsp.InitializeResult["serverInfo"];
  readonly #child: Child;
  readonly #rpc: Rpc;
  readonly #listeners: Parameters<Server["listen"]>[0][] = [];
  #initialized: Promise<void> | undefined;

  /** Throws `StartFailure`. */
  constructor(launch: Launch) {
    const { record, command, root, setup } = launch;
    this.launch = launch;
    this.root = root;
    this.env = { ...process.env, ...setup.env };
    this.#child = new Child(command, { cwd: root, env: this.env });
    this.#rpc = new Rpc(this.#child.stdin, {
      request: (method, params) => answerRequest(method, params, root, setup.settings),
      message: (message, body, request) => {
        launch.tap?.(message, body, request);
        this.#observe(message);
      },
      garbled: (reason) => this.#fail(`sent what lspz cannot read: ${reason}`),
    });
    this.documents = new Documents(this.#rpc, record.language);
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
    if (method === "textDocument/publishDiagnostics") this.documents.record(params as lsp.PublishDiagnosticsParams);
    if (method === "client/registerCapability" && JSON.stringify(fields).includes('"textDocument/diagnostic"')) {
      this.capabilities.diagnosticProvider ??= { interFileDependencies: true, workspaceDiagnostics: false };
    }
    if (method === "$/progress") {
      const { kind, title = "", message } = (fields.value ?? {}) as Record<string, string | undefined>;
      if (kind === "begin") this.progress.set(String(fields.token), { title, message });
      if (kind === "end") this.progress.delete(String(fields.token));
    }
    if (method !== undefined) for (const listener of this.#listeners) listener(method, fields);
    // A server that only chatters in its log is idle all the same.
    this.waits.notice(method !== "window/logMessage" && method !== "telemetry/event");
  }

  /** May be called again after a timeout, and then goes on waiting. */
  initialize(): Promise<void> {
    const { root, setup, tap } = this.launch;
    this.#initialized ??= this.#rpc
      .request<lsp.InitializeResult>("initialize", initializeParams(root, setup, !tap))
      .then((result) => {
        this.capabilities = { ...result?.capabilities, ...this.capabilities };
        this.serverInfo = result?.serverInfo;
        this.notify("initialized", {});
      });
    return this.waits.guard(this.#initialized);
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

  send(path: string): void {
    this.documents.send(path);
  }

  isOpen(path: string): boolean {
    return this.documents.textOf(path) !== undefined;
  }

  close(path: string): void {
    this.documents.close(path);
  }

  sendChanges(changes: readonly Change[]): void {
    for (const { path, kind } of changes) {
      if (kind === "deleted") this.close(path);
      else if (this.documents.isSource(path)) this.send(path);
    }
    // The text of an open file has been sent, and an event would only make the server look at it twice.
    this.announce(changes.filter(({ path, kind }) => kind !== "changed" || !this.isOpen(path)));
  }

  announce(changes: readonly Change[]): void {
    const events = changes.map(({ path, kind }) => ({ uri: uriOf(path), type: FILE_EVENTS[kind] }));
    if (events.length > 0) this.notify("workspace/didChangeWatchedFiles", { changes: events });
  }

  async pull(path: string): Promise<lsp.Diagnostic[]> {
    const report = await this.request<{ items?: lsp.Diagnostic[] } | null>("textDocument/diagnostic", {
      textDocument: { uri: uriOf(path) },
    });
    if (!Array.isArray(report?.items)) throw new Error("answered a request for diagnostics with no list");
    return report.items;
  }

  until(condition: () => boolean, idleMs?: number): Promise<boolean> {
    return this.waits.until(condition, idleMs);
  }

  async run(command: readonly string[]): Promise<string> {
    const child = new Child(command, { cwd: this.root, env: this.env });
    child.stdin.close();
    try {
      const [output, status] = await this.waits.guard(Promise.all([child.output(), child.exited]));
      if (status !== 0) throw new Error(`needs ${command.slice(0, 2).join(" ")}, which ${child.describeExit()}`);
      return output;
    } finally {
      child.signal("SIGKILL");
    }
  }

  dependOn(paths: readonly string[]): void {
    for (const path of paths) this.dependencies.add(path);
  }

  /** Nothing of a server's is worth waiting long for, so it is asked once and then killed. */
  async stop(): Promise<void> {
    await settlesWithin(this.#rpc.request("shutdown"), SHUTDOWN_MS);
    this.notify("exit");
    if (!(await settlesWithin(this.#child.exited, SHUTDOWN_MS))) this.#child.signal("SIGKILL");
    await this.#child.exited;
  }
}
