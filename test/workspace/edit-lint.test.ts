/** An edit leaves the gate's lint and format checks as it found them, whether or not linting is on. */
import { expect } from "bun:test";
import { folder, needing } from "../support/environment.ts";
import { write } from "../support/files.ts";
import { pyrightconfig } from "../support/manifests.ts";
import { editScenario, scenario } from "../support/scenario.ts";
import { installExtras, lspzIn, stopDaemonsAfterEach } from "../support/workspace.ts";

stopDaemonsAfterEach();

const SORTED = "from shop.cart import total\nfrom shop.tax import rate\n\nprint(total, rate)\n";
const RESORTED = "from shop.billing import rate\nfrom shop.cart import total\n\nprint(total, rate)\n";
const OLD_FAULT = '\n\nprint(f"no holes")\n';

editScenario("a linter's fixer mends what the edit upset and nothing else, and what it cannot mend is an error", {
  needs: ["ruff"],
  files: {
    "pyrightconfig.json": pyrightconfig(),
    "ruff.toml": 'line-length = 40\n[lint]\nselect = ["I", "F", "E501"]\n',
    "shop/__init__.py": "",
    "shop/cart.py": "total = 1\n",
    "shop/tax.py": "rate = 2\n",
    "tidy.py": SORTED,
    "untidy.py": SORTED + OLD_FAULT,
    "apart.py": "import os\n",
  },
  steps: [
    {
      run: "move shop/tax.py shop/billing.py",
      says: "tidied by ruff",
      omits: "not run",
      files: { "tidy.py": RESORTED, "untidy.py": RESORTED + OLD_FAULT, "apart.py": "import os\n" },
    },
    { run: "undo", files: { "tidy.py": SORTED, "untidy.py": SORTED + OLD_FAULT, "shop/billing.py": null } },
    { run: "rename shop/tax.py:rate the_rate_of_tax_for_this_whole_year", status: 1, says: "E501", omits: "F541" },
    { run: "undo" },
    { write: { "tidy.py": SORTED.replace(/^.*\n/, "") }, run: "fix tidy.py", files: { "tidy.py": SORTED } },
    {
      write: { "lspz.toml": "[check]\nlint = false\n" },
      run: "move shop/tax.py shop/billing.py",
      says: "not run: ruff",
      files: { "tidy.py": /^from shop.cart/ },
    },
  ],
});

editScenario("a linter that was broken before the edit is only named as not run", {
  needs: ["ruff"],
  files: { "pyrightconfig.json": pyrightconfig(), "ruff.toml": "nonsense = 1\n", "a.py": "", "b.py": "import a\n" },
  steps: [{ run: "move a.py c.py", says: "not run: ruff", files: { "b.py": "import c\n" } }],
});

const LONG_IMPORT = 'import { first, second } from "./a.js";\n';

editScenario("a file that was formatted is formatted again, and one that was not is left so", {
  needs: ["prettier"],
  files: {
    "package.json": '{ "scripts": { "lint": "prettier --check src" } }\n',
    ".prettierrc": '{ "printWidth": 40 }\n',
    "src/a.js": "export const first = 1;\nexport const second = 2;\n",
    "src/tidy.js": LONG_IMPORT,
    "src/untidy.js": `${LONG_IMPORT}first( second )\n`,
  },
  steps: [
    {
      run: "move src/a.js src/numbers.js",
      says: "tidied by prettier",
      files: {
        "src/tidy.js": 'import {\n  first,\n  second,\n} from "./numbers.js";\n',
        "src/untidy.js": 'import { first, second } from "./numbers.js";\nfirst( second )\n',
      },
    },
  ],
});

needing("prettier")(
  "Prettier's program is given a file by name only if its targets are known to reach that",
  async () => {
    const root = folder({
      "package.json": JSON.stringify({ scripts: { lint: "prettier --no-config --check 'src/*.js'" } }),
      "src/[id].js": "",
      "src/deep/apart.js": "apart( )\n",
    });
    const lspz = lspzIn(root);
    const faultsIn = async (path) => (await lspz("check", "--lint", path)).out.match(/not formatted.*/g);
    expect(await faultsIn("src/[id].js")).toBeNull();
    write(root, { "src/[id].js": "own( )\n" });
    expect(await faultsIn("src/[id].js")).toEqual([expect.stringContaining("src/[id].js")]);
    expect((await lspz("daemon", "log")).out).toMatch(/prettier --list-different .*\/src\/\[id\]\.js: status 1/);
    expect(await faultsIn("src/deep/apart.js")).toBeNull();
  },
);

const WARM_LINTERS = [
  ["prettier", "prettier --check src", {}, "sloppy( )\n"],
  [
    "eslint",
    "eslint src",
    { "eslint.config.mjs": 'export default [{ rules: { "no-debugger": 2 } }];\n' },
    "debugger;\n",
  ],
];

for (const [tool, lint, config, sloppy] of WARM_LINTERS) {
  needing(tool)(`a warm ${tool} that was asked about a few files still knows which it reads`, async () => {
    const root = folder({
      ...config,
      "package.json": JSON.stringify({ scripts: { lint } }),
      "src/[id].js": "",
      "src/old.js": sloppy,
      "apart.js": sloppy,
    });
    installExtras(root);
    const lspz = lspzIn(root);
    const statusOf = async (...paths) => (await lspz("check", "--lint", ...paths)).status;
    expect(await statusOf("src/[id].js")).toBe(0);
    expect((await lspz("daemon", "status")).out).toContain(`${tool}: pid`);
    expect([await statusOf("apart.js"), await statusOf("src/old.js")]).toEqual([0, 1]);
    write(root, { "src/[id].js": sloppy, "src/old.js": "" });
    expect([await statusOf("src/old.js"), await statusOf("src/[id].js")]).toEqual([0, 1]);
    write(root, { "src/[id].js": "", "src/new.js": sloppy });
    expect([await statusOf("src/[id].js"), await statusOf("src/new.js"), await statusOf()]).toEqual([0, 1, 1]);
  });
}

const PRETTIER = { command: ["prettier", "--check", "src"], error: /^\[warn\] (src\S+)$/gm, hasOtherPlaces: true };

scenario("a warm Prettier follows edits, files that come and go, and its configs", {
  needs: ["prettier"],
  files: {
    "package.json": JSON.stringify({ type: "module", scripts: { lint: "prettier --check src" } }),
    "prettier.config.js": 'export { default } from "./style.js";\n',
    "style.js": "export default {};\n",
    "src/[id].js": 'export const id = "a";\n',
    "src/notes.md": "# Notes\n",
  },
  steps: [
    {},
    { write: { "src/[id].js": "export const id = 'a';\n" }, errors: ["src/[id].js:1"] },
    {
      write: { "style.js": "export default { singleQuote: true };\n", "src/new.css": "a{}" },
      errors: ["src/new.css:1"],
    },
    { write: { "src/notes.md": "#  Notes\n" }, remove: ["src/new.css"], errors: ["src/notes.md:1"] },
    {
      write: { ".prettierignore": "*.md\n" },
      act: async (_root, lspz) => expect((await lspz("daemon", "status")).out).toContain("prettier: pid"),
    },
  ].map((step) => ({ ...step, args: ["--lint"], truth: PRETTIER })),
});
