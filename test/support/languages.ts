import { basename, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { TSC } from "../../scripts/tools.ts";
import { fixture, jsonLines, needing, run } from "./environment.ts";
import { write } from "./files.ts";

async function matches(command, cwd, pattern) {
  const { out, err } = await run(command, { cwd });
  return [...(out + err).matchAll(pattern)].map(([, file, line]) => `${basename(file)}:${line}`);
}

/** For each of the four: its server, its fixture's parts, and the errors that its compiler finds, as `file:line`. */
export const LANGUAGES = [
  {
    name: "typescript",
    test: needing("node"),
    server: ["typescript-language-server", "--stdio"],
    initializationOptions: { disableAutomaticTypingAcquisition: true },
    file: (name) => `src/${name}.ts`,
    price: "formatPrice",
    method: "Stock.find",
    signature: ["formatPrice(cents: number)", "formatPrice(cents: number, unit: string)"],
    call: ["formatPrice(item.priceCents)", 'formatPrice(item.priceCents, "$")'],
    typo: ["cents / 100", "cnts / 100"],
    newFile: 'import { discount } from "./money";\nexport const half: string = discount(1, 50);\n',
    mended: {
      cart: "export {};\n",
      orders:
        'import { discount, formatPrice } from "./money";\n\nexport const offer = formatPrice(discount(100, 5));\n',
      report:
        'import { formatPrice } from "./money";\nimport type { Item } from "./stock";\n\nexport const describe = (item: Item) => formatPrice(item.priceCents);\n',
    },
    compile: (cwd) => matches([...TSC, "--noEmit", "--pretty", "false"], cwd, /^(\S+)\((\d+),\d+\): error/gm),
  },
  {
    name: "python",
    test: needing("node"),
    server: ["basedpyright-langserver", "--stdio"],
    file: (name) => `inventory/${name}.py`,
    price: "format_price",
    method: "Stock.find",
    signature: ["format_price(cents: int)", "format_price(cents: int, _unit: str)"],
    call: ["format_price(item.price_cents)", "format_price(item.price_cents, 'USD')"],
    typo: ["cents / 100", "cnts / 100"],
    newFile: "from .money import discount\n\nhalf: str = discount(1, 50)\n",
    mended: {
      orders: "from .money import discount, format_price\n\noffer = format_price(discount(100, 5))\n",
      report:
        "from .money import format_price\nfrom .stock import Item\n\n\ndef describe(item: Item) -> str:\n    return format_price(item.price_cents)\n",
    },
    compile: (cwd) => matches(["basedpyright"], cwd, /^ +(\S+):(\d+):\d+ - error/gm),
  },
  {
    name: "rust",
    test: needing("rust-analyzer", "cargo"),
    server: ["rust-analyzer"],
    file: (name) => `src/${name}.rs`,
    price: "format_price",
    method: "Stock::find",
    signature: ["format_price(cents: u64)", "format_price(cents: u64, _unit: &str)"],
    call: ["format_price(item.price_cents)", 'format_price(item.price_cents, "$")'],
    typo: ["cents / 100", "cnts / 100"],
    newFile: "pub fn half() -> String {\n    crate::money::discount(1, 50)\n}\n",
    declareNewFile: ["src/lib.rs", "pub mod money;", "pub mod extra;\npub mod money;"],
    mended: {
      orders:
        "use crate::money::{discount, format_price};\n\npub fn offer() -> String {\n    format_price(discount(100, 5))\n}\n",
      report:
        "use crate::money::format_price;\nuse crate::stock::Item;\n\npub fn describe(item: &Item) -> String {\n    format_price(item.price_cents)\n}\n",
    },
    async compile(cwd) {
      const { out } = await run(["cargo", "check", "--message-format=json"], {
        cwd,
        env: { CARGO_TARGET_DIR: `${cwd}-target` },
      });
      const errors = jsonLines(out).filter((line) => line.message?.level === "error");
      return errors.flatMap(({ message }) =>
        message.spans.filter((span) => span.is_primary).map((span) => `${basename(span.file_name)}:${span.line_start}`),
      );
    },
  },
  {
    name: "go",
    test: needing("gopls", "go"),
    server: ["gopls"],
    file: (name) => `inventory/${name}.go`,
    price: "FormatPrice",
    method: "Stock.Find",
    signature: ["FormatPrice(cents int)", "FormatPrice(cents int, unit string)"],
    call: ["FormatPrice(item.PriceCents)", 'FormatPrice(item.PriceCents, "$")'],
    typo: ["cents/100", "cnts/100"],
    newFile: "package inventory\n\nvar Half string = Discount(1, 50)\n",
    mended: {
      orders: "package inventory\n\nfunc Offer() string {\n\treturn FormatPrice(Discount(100, 5))\n}\n",
      report: "package inventory\n\nfunc Describe(item *Item) string {\n\treturn FormatPrice(item.PriceCents)\n}\n",
    },
    // `go vet` stops at the first type error, where gopls rightly lists them all, so the compiler gives the rest.
    compile: async (cwd) => [
      ...(await matches(["go", "vet", "./..."], cwd, /(\S+\.go):(\d+):\d+:/g)),
      ...(await matches(["go", "build", "-gcflags=-e", "./..."], cwd, /^(\S+\.go):(\d+):\d+:/gm)),
    ],
  },
];

/** The fixture with its mistakes mended. */
export function cleanFixture({ name, file, mended }) {
  return write(fixture(name), Object.fromEntries(Object.entries(mended).map(([part, text]) => [file(part), text])));
}

export function distinct(places) {
  return [...new Set(places)].sort();
}

/** The errors in the output of `check --format raw`, as `file:line`. With a `root`, each file has its path. */
export function errorPlaces(out, root) {
  const lists = jsonLines(out).map(({ uri, diagnostics }) => ({
    name: root ? relative(root, fileURLToPath(uri)) : basename(fileURLToPath(uri)),
    errors: diagnostics.filter((one) => one.severity === 1),
  }));
  return distinct(lists.flatMap(({ name, errors }) => errors.map((one) => `${name}:${one.range.start.line + 1}`)));
}
