/** Projects of any size for the benchmark. Each function fills an empty folder. */
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** How many functions each generated module has, besides its first. */
const FUNCTIONS = 6;

export function writeFiles(root: string, files: Iterable<readonly [string, string]>): void {
  for (const [name, text] of files) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), text);
  }
}

function times<Item>(count: number, make: (index: number) => Item): Item[] {
  return Array.from({ length: count }, (_item, index) => make(index));
}

/** Three packages, each with a tsconfig that refers to those before it. Every file imports `p0/src/core.ts`. */
export function typescriptPackages(root: string, size: number): void {
  const compilerOptions = {
    strict: true,
    composite: true,
    emitDeclarationOnly: true,
    skipLibCheck: true,
    target: "es2022",
    module: "esnext",
    moduleResolution: "bundler",
    lib: ["es2022"],
    types: [],
    outDir: "dist",
  };
  const references = (count: number, prefix: string): object[] => times(count, (at) => ({ path: `${prefix}p${at}` }));
  const module = (index: number): string =>
    [
      'import { scale } from "../../p0/src/core";',
      index > 0 ? `import { first as before } from "./m${index >> 1}";` : "const before = (n: number) => n;",
      `export interface Row${index} { id: number; name: string; tags: string[] }`,
      "export function first(n: number): number { return before(scale(n)); }",
      ...times(
        FUNCTIONS,
        (at) =>
          `export function f${at}(rows: Row${index}[]) {\n  return rows.filter((row) => row.id > ${at}).map((row) => ({ ...row, size: first(row.tags.length) }));\n}`,
      ),
    ].join("\n");
  writeFiles(root, [
    [".gitignore", "dist\n"],
    ["tsconfig.json", JSON.stringify({ files: [], references: references(3, "./") })],
    ["p0/src/core.ts", "export function scale(n: number): number {\n  return n * 2;\n}\n"],
    ...times(3, (at): [string, string][] => [
      [
        `p${at}/tsconfig.json`,
        JSON.stringify({ compilerOptions, include: ["src"], references: references(at, "../") }),
      ],
      ...times(size / 3, (index): [string, string] => [`p${at}/src/m${index}.ts`, module(index)]),
    ]).flat(),
  ]);
}

/** A uv workspace, installed editable in one environment. Every module imports `p0.core`. */
export function pythonPackages(root: string, count: number): void {
  const module = (home: number, index: number): string =>
    [
      "from p0.core import scale",
      home > 0 ? `from p${home >> 1}.m${index} import first as before` : "before = abs",
      "def first(n: int) -> int:\n    return before(scale(n))",
      ...times(
        FUNCTIONS,
        (at) =>
          `def f${at}(rows: list[str]) -> dict[str, int]:\n    return {row: first(len(row)) for row in rows if len(row) > ${at}}`,
      ),
    ].join("\n");
  Bun.spawnSync(["python3", "-m", "venv", "--without-pip", join(root, ".venv")]);
  const [installed = ""] = new Bun.Glob(".venv/lib/*/site-packages").scanSync({
    cwd: root,
    dot: true,
    onlyFiles: false,
  });
  writeFiles(root, [
    [
      "pyproject.toml",
      '[tool.uv.workspace]\nmembers = ["packages/*"]\n[tool.basedpyright]\ntypeCheckingMode = "standard"\n',
    ],
    ["packages/p0/src/p0/core.py", "def scale(n: int) -> int:\n    return n * 2\n"],
    ...times(count, (at): [string, string][] => [
      [`${installed}/p${at}.pth`, join(root, `packages/p${at}/src`)],
      [`packages/p${at}/pyproject.toml`, `[project]\nname = "p${at}"\nversion = "1"\n`],
      [`packages/p${at}/src/p${at}/__init__.py`, ""],
      ...times(5, (index): [string, string] => [`packages/p${at}/src/p${at}/m${index}.py`, module(at, index)]),
    ]).flat(),
  ]);
}

/** A Cargo workspace of five crates, each of which uses the first. */
export function rustCrates(root: string): void {
  const module = (home: number): string =>
    times(
      FUNCTIONS,
      (at) =>
        `pub fn f${at}(rows: &[String]) -> Vec<usize> {\n    rows.iter().filter(|row| row.len() > ${at}).map(|row| ${home > 0 ? "p0" : "crate"}::scale(row.len())).collect()\n}\n`,
    ).join("");
  writeFiles(root, [
    ["Cargo.toml", '[workspace]\nresolver = "2"\nmembers = ["p*"]\n'],
    ...times(5, (at): [string, string][] => [
      [
        `p${at}/Cargo.toml`,
        `[package]\nname = "p${at}"\nversion = "0.1.0"\nedition = "2021"\n${at > 0 ? '[dependencies]\np0 = { path = "../p0" }\n' : ""}`,
      ],
      [
        `p${at}/src/lib.rs`,
        `${times(20, (index) => `pub mod m${index};\n`).join("")}pub fn scale(n: usize) -> usize {\n    n * 2\n}\n`,
      ],
      ...times(20, (index): [string, string] => [`p${at}/src/m${index}.rs`, module(at)]),
    ]).flat(),
  ]);
}

const COMPONENTS: Readonly<Record<string, (script: string) => string>> = {
  ".vue": (script) =>
    `<script setup lang="ts">\n${script}</script>\n<template><p>{{ size.toFixed(1) }}</p></template>\n`,
  ".svelte": (script) => `<script lang="ts">\n${script}</script>\n<p>{size.toFixed(1)}</p>\n`,
  ".astro": (script) => `---\n${script}---\n<p>{size.toFixed(1)}</p>\n`,
  ".js": (script) => `${script}export const label = size.toFixed(1);\n`,
};

/** Files with this extension, which all import `src/core`. */
export function components(root: string, extension: string, size: number): void {
  const wrap = COMPONENTS[extension] as (script: string) => string;
  const compilerOptions = {
    strict: true,
    target: "es2022",
    module: "esnext",
    moduleResolution: "bundler",
    lib: ["es2022", "dom"],
    types: [],
    skipLibCheck: true,
    allowJs: true,
    noEmit: true,
    jsx: "preserve",
  };
  writeFiles(root, [
    ["package.json", '{"type": "module"}'],
    ["tsconfig.json", JSON.stringify({ compilerOptions, include: ["src/**/*"] })],
    [extension === ".js" ? "src/core.js" : "src/core.ts", "export function scale(n = 1) {\n  return n * 2;\n}\n"],
    ...times(
      size,
      (index) =>
        [
          `src/Part${index}${extension}`,
          wrap(`import { scale } from "./core";\nconst size = scale(${index});\n`),
        ] as const,
    ),
  ]);
}
