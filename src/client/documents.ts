import { readFileSync } from "node:fs";
import { extname } from "node:path";
import type { PublishDiagnosticsParams } from "vscode-languageserver-protocol";
import { canonical, pathOf, uriOf } from "../base/paths.ts";
import { decodeText } from "../base/text-file.ts";
import type { Rpc } from "../io/rpc.ts";
import type { Language, Pushed } from "./record.ts";

/** Undefined if the file cannot be read. */
export function readSource(path: string): string | undefined {
  try {
    return decodeText(readFileSync(path)).text;
  } catch {
    return undefined;
  }
}

/** The documents that a server has open, and the lists that it has pushed about any. */
export class Documents {
  readonly pushes = new Map<string, Pushed>();
  readonly #open = new Map<string, { version: number; text: string }>();
  readonly #rpc: Rpc;
  readonly #language: Language;
  /** One count for all documents, so that a version is never used twice, even after a close. */
  #lastVersion = 0;

  constructor(rpc: Rpc, language: Language) {
    this.#rpc = rpc;
    this.#language = language;
  }

  isSource(path: string): boolean {
    return extname(path).toLowerCase() in this.#language.extensions;
  }

  /** What the server was last sent, if the document is open. */
  textOf(path: string): string | undefined {
    return this.#open.get(path)?.text;
  }

  send(path: string): void {
    const text = readSource(path);
    if (text === undefined) {
      this.close(path);
      return;
    }
    const textDocument = { uri: uriOf(path), version: ++this.#lastVersion };
    if (this.#open.has(path)) {
      this.#rpc.notify("textDocument/didChange", { textDocument, contentChanges: [{ text }] });
    } else {
      const languageId = this.#language.extensions[extname(path).toLowerCase()] ?? "plaintext";
      this.#rpc.notify("textDocument/didOpen", { textDocument: { ...textDocument, languageId, text } });
    }
    this.#open.set(path, { version: textDocument.version, text });
    const pushed = this.pushes.get(path);
    if (pushed) this.pushes.set(path, { ...pushed, fresh: false });
  }

  close(path: string): void {
    if (this.#open.delete(path)) this.#rpc.notify("textDocument/didClose", { textDocument: { uri: uriOf(path) } });
  }

  record({ uri, version, diagnostics }: PublishDiagnosticsParams): void {
    const named = pathOf(uri);
    const path = this.#open.has(named) ? named : canonical(named);
    const current = this.#open.get(path)?.version;
    const isOld = typeof version === "number" && current !== undefined && version < current && version > 0;
    if (isOld && this.pushes.get(path)?.fresh) return;
    this.pushes.set(path, {
      diagnostics: Array.isArray(diagnostics) ? diagnostics : [],
      version: version ?? undefined,
      fresh: !isOld,
    });
  }
}
