import { expect } from "bun:test";
import { readdirSync } from "node:fs";
import { read } from "../support/files.ts";
import { crate } from "../support/manifests.ts";
import { editScenario, scenario } from "../support/scenario.ts";
import { stopDaemonsAfterEach } from "../support/workspace.ts";

stopDaemonsAfterEach();

const needs = ["cargo"];
const workspace = (more) => `[workspace]\nresolver = "2"\n${more}\n`;
const BAD = 'pub fn bad() -> u8 { "" }\n';
const cargo = (line) => ({
  command: ["sh", "-c", `export CARGO_TARGET_DIR="$PWD/../built" CARGO_TERM_QUIET=true; ${line}`],
  error: /^ +--> (\S+):(\d+):/gm,
});
const workflow = (...lines) => ({
  ".github/workflows/ci.yml": `on: push\njobs:\n  a:\n    runs-on: ubuntu-latest\n    steps:\n${lines.map((line) => `      - run: ${line}\n`).join("")}`,
});
const WITH_FEATURE = {
  "Cargo.toml": crate("tide", '[features]\nshell = []\n[[example]]\nname = "repl"\nrequired-features = ["shell"]\n'),
  "src/lib.rs": "",
  "examples/repl.rs": `${BAD}fn main() {}\n`,
};

scenario("one bad call is one error", {
  needs,
  files: { "Cargo.toml": crate("tide"), "src/lib.rs": "fn two(_: u8, _: u8) {}\npub fn one() { two(1) }\n" },
  steps: [{ errors: ["src/lib.rs:2"], says: /^1 error, 1 file checked/ }],
});

scenario("a target whose required features are off is left out", {
  needs,
  files: WITH_FEATURE,
  steps: [
    { says: /examples\/repl.rs \(required features\)/ },
    { args: ["--verify"], says: /verified.*other Cargo features/ },
    { args: ["examples/repl.rs"], status: 3, says: "turn on shell" },
    {
      write: workflow("cargo hack check --examples --feature-powerset --exclude-features default"),
      errors: ["examples/repl.rs:1"],
      truth: cargo("cargo check --examples --features shell"),
    },
  ],
});

scenario("the user's settings for rust-analyzer choose the features", {
  needs,
  files: WITH_FEATURE,
  config: '[servers.rust-analyzer.settings]\ncargo.features = ["shell"]\n',
  truth: cargo("cargo check --all-targets --features shell"),
  steps: [{ errors: ["examples/repl.rs:1"] }, { write: workflow("cargo check"), errors: ["examples/repl.rs:1"] }],
});

scenario("a crate that rustc never reaches is not clean", {
  needs,
  files: {
    "Cargo.toml": workspace('members = ["low", "high"]'),
    "low/Cargo.toml": crate("low"),
    "low/src/lib.rs": BAD,
    "high/Cargo.toml": crate("high", '[dependencies]\nlow = { path = "../low" }\n'),
    "high/src/lib.rs": BAD,
  },
  steps: [
    { errors: ["low/src/lib.rs:1"], says: "high/src/lib.rs cannot be checked until low/src/lib.rs is fixed" },
    { args: ["high"], status: 3 },
    { write: { "low/src/lib.rs": "" }, errors: ["high/src/lib.rs:1"] },
  ],
});

scenario("an excluded crate is a side project, and a file in no crate spoils nothing", {
  needs,
  files: {
    "Cargo.toml": workspace('members = ["lib"]\nexclude = ["fuzz", "bench"]'),
    "lib/Cargo.toml": crate("lib"),
    "lib/src/lib.rs": "pub fn run() {}\n",
    "scripts/stray.rs": BAD,
    "fuzz/Cargo.toml": crate("fuzz", '[dependencies]\nlib = { path = "../lib" }\n'),
    "fuzz/src/main.rs": "fn main() { lib::run() }\n",
    "bench/Cargo.toml": crate("bench", '[dependencies]\nsurely-absent = "1"\n'),
    "bench/src/main.rs": "fn main() {}\n",
  },
  steps: [
    { says: /2 files checked.*bench\/src\/main.rs \(dependencies not installed\).*scripts\/stray.rs \(in no crate\)/ },
    { write: { "lib/src/lib.rs": "pub fn run(_: u8) {}\n" }, errors: ["fuzz/src/main.rs:1"] },
  ],
});

scenario("what a macro of the workspace makes, and a file that is included, are followed", {
  needs,
  files: {
    "Cargo.toml": workspace('members = ["maker", "user"]'),
    "maker/Cargo.toml": crate("maker", "[lib]\nproc-macro = true\n"),
    "maker/src/lib.rs":
      '#[proc_macro]\npub fn make(_: proc_macro::TokenStream) -> proc_macro::TokenStream {\n    include_str!("made.txt").parse().unwrap()\n}\n',
    "maker/src/made.txt": "fn made() {}",
    "user/Cargo.toml": crate("user", '[dependencies]\nmaker = { path = "../maker" }\n'),
    "user/src/lib.rs": "maker::make!();\npub fn call() { made() }\n",
  },
  steps: [{}, { write: { "maker/src/made.txt": "fn made(_: u8) {}" }, errors: ["user/src/lib.rs:2"] }],
});

scenario("a broken dependency outside the workspace, a build script that fails and a broken manifest are never clean", {
  needs,
  files: {
    "../dep/Cargo.toml": crate("dep"),
    "../dep/src/lib.rs": BAD,
    "Cargo.toml": crate("app", '[dependencies]\ndep = { path = "../dep" }\n'),
    "src/lib.rs": "",
  },
  steps: [
    { errors: ["../dep/src/lib.rs:1"] },
    { write: { "../dep/src/lib.rs": "" } },
    { write: { "build.rs": 'fn main() { panic!("no") }\n' }, status: 3, says: "failed to run custom build command" },
    { remove: ["build.rs"], write: { "Cargo.toml": "[package]\nname = 1\n" }, errors: ["Cargo.toml:2"], status: 3 },
  ],
});

scenario("each cargo line of the gate is checked, with its features and RUSTFLAGS, also in a path dependency", {
  needs,
  files: {
    ...workflow("cargo test --features tax", "RUSTFLAGS=-Dwarnings cargo build"),
    "Cargo.toml": crate("shop", '[features]\ntax = ["money/tax"]\n[dependencies]\nmoney = { path = "money" }\n'),
    "src/lib.rs": "",
    "money/Cargo.toml": crate("money", "[features]\ntax = []\n"),
    "money/src/lib.rs": '#[cfg(feature = "tax")]\npub mod tax;\n',
    "money/src/tax.rs": "",
  },
  truth: cargo("RUSTFLAGS=-Awarnings cargo check --lib --tests -F tax && RUSTFLAGS=-Dwarnings cargo check"),
  steps: [
    { says: "3 files checked" },
    // By now the real cargo has made a Cargo.lock.
    { write: { "money/src/tax.rs": "\n" } },
    { write: { "money/src/tax.rs": BAD }, errors: ["money/src/tax.rs:1"] },
    {
      // The line without the feature did not read that file, and so was not run again.
      act: async (_root, lspz) => expect((await lspz("daemon", "log")).out.match(/cargo check /g)).toHaveLength(5),
      write: { "money/src/tax.rs": "", "src/lib.rs": "fn idle() {}\n" },
      errors: ["src/lib.rs:1"],
      says: /^1 error, 3/,
    },
    { write: { "src/lib.rs": `#[cfg(all(feature = "tax", not(test)))]\n${BAD}` }, errors: ["src/lib.rs:2"] },
  ],
});

scenario("a syntax error in a module that only the tests have goes when it is mended", {
  needs,
  files: { "Cargo.toml": crate("shop"), "src/lib.rs": "#[cfg(test)]\nmod tests;\n", "src/tests.rs": "" },
  steps: [{}, { write: { "src/tests.rs": "fn (\n" }, errors: ["src/tests.rs:1"] }, { write: { "src/tests.rs": "" } }],
});

const DEFAULT_MEMBER = workspace('members = ["app", "base", "tool"]\ndefault-members = ["app"]');
let lock = "";

scenario("only the default members are checked, nothing is written, and crates that are missing are not fetched", {
  needs,
  files: {
    "Cargo.toml": DEFAULT_MEMBER,
    ".cargo/config.toml": '[build]\nbuild-dir = "built-here"\n',
    "app/Cargo.toml": crate("app"),
    "app/src/lib.rs": "",
    "base/Cargo.toml": crate("base"),
    "base/src/lib.rs": "",
    "tool/Cargo.toml": crate("tool"),
    "tool/src/lib.rs": BAD,
  },
  truth: cargo("CARGO_BUILD_BUILD_DIR=../built cargo check --all-targets"),
  steps: [
    { args: ["tool"], errors: ["tool/src/lib.rs:1"] },
    {
      act: (root) => expect(readdirSync(root).sort()).toEqual([".cargo", ".git", "Cargo.toml", "app", "base", "tool"]),
      says: "(not in the project's check)",
    },
    {
      write: {
        "app/Cargo.toml": crate("app", '[dependencies]\nbase = { path = "../base" }\n'),
        "base/src/lib.rs": BAD,
      },
      act(root) {
        lock = read(root, "Cargo.lock");
      },
      args: ["app", "base"],
      errors: ["base/src/lib.rs:1"],
    },
    {
      write: { "app/Cargo.toml": crate("app", '[dependencies]\nsurely-absent = "1"\n') },
      act: (root) => expect(read(root, "Cargo.lock")).toBe(lock),
      status: 3,
      says: /crates are not downloaded.*run cargo fetch/,
    },
  ],
});

const NEEDLESS_RETURN = "pub fn two() -> u8 {\n    let one = 1;\n    return one + dep::ONE;\n}\nfn idle() {}\n";

editScenario("clippy runs as the gate runs it, repeats nothing of rustc's, and makes its own fixes", {
  needs: ["cargo-clippy"],
  files: {
    ...workflow("cargo clippy -- -D warnings"),
    "../dep/Cargo.toml": crate("dep"),
    "../dep/src/lib.rs": "pub const ONE: u8 = 1;\n",
    "Cargo.toml": crate("sea", '[dependencies]\ndep = { path = "../dep" }\n'),
    "src/lib.rs": NEEDLESS_RETURN,
  },
  steps: [
    { run: "check", says: "1 warning", omits: "needless_return" },
    { run: "check --lint", status: 1, says: ["needless_return", "2 errors"], omits: /1 warning/ },
    {
      write: { "src/lib.rs": NEEDLESS_RETURN.replace("fn idle() {}\n", "") },
      run: "fix --lint",
      files: { "src/lib.rs": /\n {4}one \+ dep::ONE\n/, "Cargo.lock": null },
    },
  ],
});
