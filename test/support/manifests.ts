/** The smallest manifests that make a project of each language. */
const OPTIONS = { strict: true, noEmit: true, module: "esnext", moduleResolution: "bundler", lib: ["es5"], types: [] };

export const tsconfig = (options = {}, rest = {}) =>
  JSON.stringify({ compilerOptions: { ...OPTIONS, ...options }, ...rest });
export const pyrightconfig = (more = {}) => JSON.stringify({ typeCheckingMode: "standard", ...more });
export const goModule = (name, more = "") => `module ${name}\n\ngo 1.24\n${more}`;
export const crate = (name, more = "") => `[package]\nname = "${name}"\nversion = "0.1.0"\nedition = "2021"\n${more}`;
export const database = (directory, compiler, ...files) =>
  JSON.stringify(files.map((file) => ({ directory, file, command: `${compiler} -o out.o -c ${file}` })));

export const GO = ["go", "gopls"];
export const RUST = ["cargo", "rust-analyzer"];
export const C = ["gcc", "clangd"];
