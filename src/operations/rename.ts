/** Renames a symbol across its project: all edits or none, inside the workspace only. */

import { sep } from "node:path";
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import type { TextEdit, WorkspaceEdit } from "vscode-languageserver-protocol";
import { canonical, isInside, shown } from "../base/paths.ts";
import { decodeText } from "../base/text-file.ts";
import { withDeadline } from "../base/time.ts";
import type { RenameResult } from "../edits/result.ts";
import { editsByFile, type FileEdit, planFile, type Renaming, refuse, writeAll } from "../edits/text-edits.ts";
import { RpcError } from "../io/rpc.ts";
import type { Navigator } from "../navigation/navigator.ts";
import { type Found, navigate, resolveTarget, type Search } from "../navigation/search.ts";
import { parseTarget } from "../navigation/target.ts";
import { Baseline } from "../report/baseline.ts";
import type { LayoutRequest } from "../workspace/layout.ts";
import type { Call } from "./call.ts";
import { check } from "./check.ts";

export interface RenameRequest extends LayoutRequest {
  readonly target: string;
  readonly newName: string;
  readonly dryRun?: boolean;
  readonly folder: string;
}

const IDENTIFIER = /^(?:r#|#|')?[\p{L}_$][\p{L}\p{N}\p{M}_$]*$/u;

export function rename(request: RenameRequest, call: Call): Promise<RenameResult> {
  return withDeadline(call.deadline, (signal) => renameBefore(request, call, signal), call.gone);
}

async function renameBefore(request: RenameRequest, call: Call, signal: AbortSignal): Promise<RenameResult> {
  const { pool } = call;
  const { newName, folder } = request;
  const target = parseTarget(request.target, folder, pool.root);
  const oldName = target.name ?? refuse(`"${target.text}" is a file; name a symbol in it, as ${target.text}:name`);
  if (!IDENTIFIER.test(newName))
    refuse(`"${newName}" is not a valid name; give one identifier, without its class or module`);
  if (newName === oldName) refuse(`it is called "${newName}" already`);
  const search: Search = {
    pool,
    layout: await pool.layouts.current({ ...request, paths: target.file ? [target.file] : [] }),
    folder,
    signal,
  };
  const found = await resolveTarget(search, target);
  const before = request.dryRun ? undefined : await check(request, call);
  const edits = await navigate(search, found.project, (navigator) =>
    plan(navigator, found, { oldName, newName }, search),
  );
  const files = edits.map(({ name, count }) => ({ name, count }));
  if (!before) return { oldName, files, diff: edits.map(diffOf).join("") };

  const baseline = new Baseline();
  // An old error that names the symbol is still the old error under the new name.
  baseline.ignoreWording([oldName, newName]);
  baseline.compare(before, 1).advance();
  writeAll(edits);
  const after = await check(request, call);
  const { fresh } = baseline.compare(after, 1);
  const broken = after.files.map((file) => ({
    ...file,
    diagnostics: file.diagnostics.filter((one) => fresh.has(one)),
  }));
  return { oldName, files, broken: { ...after, files: broken } };
}

async function plan(
  navigator: Navigator,
  found: Found,
  renaming: Renaming,
  { pool, folder }: Search,
): Promise<FileEdit[]> {
  const requireOurs = (path: string): void => {
    const real = canonical(path);
    if (
      isInside(pool.root, real) &&
      !/(?:^|[\\/])(?:node_modules|site-packages)[\\/]/.test(real.slice(pool.root.length + sep.length))
    )
      return;
    refuse(
      `renaming "${renaming.oldName}" would edit ${shown(folder, real)}, which is outside the workspace's own files`,
    );
  };
  const ask = async (): Promise<Map<string, TextEdit[]>> => {
    try {
      const edits = editsByFile(
        await navigator.ask<WorkspaceEdit | null>("textDocument/rename", found.at, { newName: renaming.newName }),
      );
      for (const path of edits.keys()) requireOurs(path);
      return edits;
    } catch (error) {
      if (!(error instanceof RpcError)) throw error;
      return refuse(
        `${navigator.client.launch.record.name} refuses this rename: ${error.message.split("\n", 3).join(" ")}`,
      );
    }
  };
  requireOurs(found.at.path);
  let edits = await ask();
  // Positions are only sure for text that we sent: a server that reads a file itself may count a BOM, or hold it stale.
  while ([...edits.keys()].some((path) => !navigator.client.isOpen(path))) {
    for (const path of edits.keys()) {
      navigator.borrow(path);
      if (!navigator.client.isOpen(path)) refuse(`cannot read ${shown(folder, path)}`);
    }
    edits = await ask();
  }
  if (edits.size === 0) refuse(`${navigator.client.launch.record.name} offers no way to rename "${renaming.oldName}"`);
  const planned = [...edits].map(([path, list]) => {
    return planFile(
      canonical(path),
      shown(folder, canonical(path)),
      navigator.client.documents.textOf(path),
      list,
      renaming,
    );
  });
  // A link and its target are one file.
  return [...new Map(planned.map((edit) => [edit.path, edit])).values()].sort((a, b) => (a.name < b.name ? -1 : 1));
}

function diffOf({ name, before, after }: FileEdit): string {
  const textOf = (bytes: Buffer): string => {
    const { text, bom, encoding } = decodeText(bytes);
    return bom && encoding === "utf8" ? `\ufeff${text}` : text;
  };
  return createTwoFilesPatch(`a/${name}`, `b/${name}`, textOf(before), textOf(after), undefined, undefined, {
    context: 1,
    headerOptions: FILE_HEADERS_ONLY,
  });
}
