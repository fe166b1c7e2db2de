export const PUBLISH = "textDocument/publishDiagnostics";
export const URI = "file:///project/src/a.rs";

export function frame(body) {
  const bytes = Buffer.from(typeof body === "string" || Buffer.isBuffer(body) ? body : JSON.stringify(body));
  return Buffer.concat([Buffer.from(`Content-Length: ${bytes.length}\r\n\r\n`), bytes]);
}

export function range(line, character = 0, endLine = line, endCharacter = character + 5) {
  return { start: { line, character }, end: { line: endLine, character: endCharacter } };
}

export function diagnostic(line, message = "bad", more = {}) {
  return { range: range(line), severity: 1, message, ...more };
}

export function publish(diagnostics, more = {}) {
  return { jsonrpc: "2.0", method: PUBLISH, params: { uri: URI, diagnostics, ...more } };
}
