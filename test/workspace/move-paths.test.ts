/** What names a moved file and is no import. Most steps are dry runs, which need no server. */
import { crate, GO, goModule, pyrightconfig, RUST, tsconfig } from "../support/manifests.ts";
import { editScenario } from "../support/scenario.ts";
import { stopDaemonsAfterEach } from "../support/workspace.ts";

stopDaemonsAfterEach();

const dry = (move, says, more = {}) => ({ run: `move ${move} --dry-run`, says, omits: "unverified", ...more });
const doubted = (move, says, more = {}) => ({ run: `move ${move} --dry-run`, status: 3, says, ...more });
const manifest = (fields) => JSON.stringify({ private: true, ...fields }, null, 1);

editScenario("a path in a config, a page or a script follows; in a string it is unverified; in prose it is a mention", {
  files: {
    "package.json": manifest({
      scripts: { start: "node ./src/main.js --watch", lint: "eslint tools", all: "make tools" },
    }),
    "index.html": '<script type="module" src="/src/main.js"></script>\n<link href="style/site.css">\n',
    "vite.config.js":
      'export default { input: ["src/main.js", "other/src/main.json"], setup: "<rootDir>/src/main" };\n',
    ".github/workflows/ci.yml": "# runs src/main.js\nsteps:\n  - run: node src/main.js\n  - name: Lint the tools\n",
    "README.md": "Start with `src/main.js`. The main thing.\n",
    "style/site.css": 'p { background: url(dot.svg) }\n@import "./base.css";\n',
    "style/base.css": "",
    "style/dot.svg": "<svg/>",
    "src/main.js": "export const main = 1;\n",
    "src/job.js": "export const job = 1;\n",
    "tools/run.js": 'spawn("node src/job.js");\nconst ratio = src / job;\nconst word = "job";\n',
    "site/package.json": manifest({ main: "src/main.js" }),
    "site/src/main.js": "export {};\n",
  },
  steps: [
    dry(
      "src/main.js src/app/start.js",
      [
        "node ./src/app/start.js --watch",
        '+<script type="module" src="/src/app/start.js">',
        '["src/app/start.js", "other/src/main.json"], setup: "<rootDir>/src/app/start"',
        "+  - run: node src/app/start.js",
        /2 mentions.*\n.github\/workflows\/ci.yml:1 .*\nREADME.md:1/,
      ],
      { omits: ["unverified", "site/"] },
    ),
    dry("style/site.css css/site.css", ['href="css/site.css"', "url(../style/dot.svg)", '"../style/base.css"']),
    doubted("src/job.js src/task.js", /1 unverified.*\ntools\/run.js:1 spawn/),
    doubted("tools scripts", [/1 unverified.*\npackage.json:\d+ "all"/, '"eslint scripts"']),
    doubted("vite.config.js config/vite.config.js", "vite.config.js is no longer found as vite.config"),
  ],
});

editScenario("a path that is measured from its own file follows, and whatever else asks for its place is unverified", {
  files: {
    "package.json": manifest(),
    "src/card.html": "",
    "src/card.css": "",
    "src/data/rates.json": "{}",
    "src/pages/home.js": "",
    "src/card.js": [
      'const card = { templateUrl: "./card.html", styleUrls: ["card.css"] };',
      'const rates = [new URL("data/rates.json", import.meta.url), join(__dirname, "data", "rates.json")];',
      'const all = Object.values(import.meta.glob(["./pages/*.js", "!./pages/_*.js"]));',
      "const require = createRequire(import.meta.url);",
    ].join("\n"),
    "src/keys.js": 'const texts = import.meta.glob("./data/*.json");\nconst names = Object.keys(texts);\n',
    "src/here.js": "const here = dirname(fileURLToPath(import.meta.url));\n",
    "src/words/en.js": "",
    "src/speak.js": `const load = (tongue) => import(\`./words/\${tongue}.js\`);\n`,
    "src/kits/a/old.js": "",
    "src/format.js": `const format = (kit) => run(\`prettier src/kits/\${kit}/**\`);\n`,
    "src/plugins/a.js": "",
    "src/host.js": 'for (const name of readdirSync(join(__dirname, "plugins"))) load(name);\n',
    "src/sum.test.js": "",
    "src/__snapshots__/sum.test.js.snap": "",
    "vitest.config.js": 'export default { include: ["src/*.test.js"] };\n',
  },
  steps: [
    dry("src/card.js src/ui/card.js", [
      'templateUrl: "../card.html", styleUrls: ["../card.css"]',
      'new URL("../data/rates.json", import.meta.url), join(__dirname, "../data/rates.json")',
      '["../pages/*.js", "!../pages/_*.js"]',
    ]),
    dry("src/card.html src/view.html", 'templateUrl: "./view.html"'),
    dry("src/here.js src/there.js", "0 edits"),
    doubted("src/here.js src/ui/here.js", "src/here.js:1 const here"),
    doubted("src/keys.js src/ui/keys.js", ['"../data/*.json"', "src/keys.js:2 const names"]),
    doubted("src/pages/home.js src/pages/start.js", "src/card.js:3"),
    doubted("src/words/en.js src/words/english.js", "src/speak.js:1"),
    dry("src/kits/a/old.js src/kits/a/new.js", "0 edits"),
    doubted("src/kits/a src/kits/b", "src/format.js:1"),
    doubted("src/plugins/a.js src/a.js", "src/host.js:1"),
    dry("src/sum.test.js src/add.test.js", "src/__snapshots__/add.test.js.snap"),
    doubted("src/sum.test.js test/sum.test.js", "vitest.config.js:1"),
    doubted("src/sum.test.js src/sum.js", "is no longer a test"),
  ],
});

const builtExports = (key, name) => ({ [key]: { types: `./dist/${name}.d.ts`, default: `./src/${name}.ts` } });

editScenario("a package's exports stay true, and so do the names that its users import", {
  files: {
    "package.json": manifest({ workspaces: ["packages/*"] }),
    "packages/lib/package.json": manifest({
      name: "@x/lib",
      scripts: { build: "tsc", start: "node dist/price.js" },
      exports: { ...builtExports("./price", "price"), ...builtExports("./parts/*", "parts/*") },
    }),
    "packages/lib/tsconfig.json": tsconfig({ noEmit: false, outDir: "dist" }, { include: ["src"] }),
    "packages/lib/src/price.ts": "export const price = 1;\n",
    "packages/lib/src/index.ts": "export {};\n",
    "packages/lib/src/parts/nut.ts": "export const nut = 1;\n",
    "packages/kit/package.json": JSON.stringify({
      name: "kit",
      exports: { ".": "./dist/main.mjs", "./*": "./src/*.ts" },
    }),
    "packages/kit/src/main.ts": "export {};\n",
    "packages/app/main.ts": 'import "@x/lib/price";\nimport "@x/lib/parts/nut";\n',
  },
  steps: [
    dry(
      "packages/lib/src/price.ts packages/lib/src/money/cost.ts",
      [
        / "\.\/price": \{\n-.*\n-.*\n\+.*"\.\/dist\/money\/cost.d.ts",\n\+.*"\.\/src\/money\/cost.ts"/,
        "node dist/money/cost.js",
      ],
      { omits: ["unverified", "packages/app"] },
    ),
    dry("packages/lib/src/parts/nut.ts packages/lib/src/parts/bolt.ts", '+import "@x/lib/parts/bolt"'),
    doubted(
      "packages/lib/src/parts/nut.ts packages/lib/src/nut.ts",
      /package.json:\d+ "default": ".\/src\/parts\/\*.ts"/,
    ),
    doubted("packages/kit/src/main.ts packages/kit/src/start.ts", ["no longer exports kit/main", "./dist/main.mjs"]),
    doubted("packages/kit libs/kit", /package.json:\d+ "packages\/\*"/),
    // A build that is on the disk, ignored or not, changes nothing.
    ...[{}, { ".gitignore": "dist\n" }].map((ignore) => ({
      write: {
        ...ignore,
        "packages/lib/dist/price.d.ts": "export declare const price = 1;\n",
        "packages/lib/dist/price.js": "export const price = 1;\n",
        "packages/kit/dist/main.mjs": "export {};\n",
        "packages/lib/smoke.mjs": 'import "./dist/price.js";\n',
      },
      ...doubted("packages/lib/src/price.ts packages/lib/src/cost.ts", [/\+.*"\.\/dist\/cost.d.ts"/, "smoke.mjs:1"]),
    })),
    doubted("packages/kit/src/main.ts packages/kit/src/start.ts", "./dist/main.mjs"),
  ],
});

editScenario("a name that a framework takes from a path is a use", {
  files: {
    "next/package.json": manifest({ dependencies: { next: "15" } }),
    "next/app/(shop)/layout.js": "",
    "next/app/(shop)/pricing/page.js": "",
    "next/app/(shop)/pricing/table.js": "",
    "next/app/links.js": 'export const links = ["/pricing?plan=1", "/pricing-faq", "/logo.svg"];\n',
    "next/middleware.js": "",
    "next/public/logo.svg": "",
    "nuxt/package.json": manifest({ devDependencies: { nuxt: "3" } }),
    "nuxt/components/media/Card.vue": "<template><p /></template>\n",
    "nuxt/components/Spare.vue": "<template><p /></template>\n",
    "nuxt/composables/clock.js": "",
    "nuxt/pages/person/[id].vue": "<template>\n<MediaCard />\n<lazy-media-card />\n<MediaCards />\n</template>\n",
    "kit/package.json": manifest({ devDependencies: { "@sveltejs/kit": "2" } }),
    "kit/src/routes/about/+page.svelte": "",
    "astro/package.json": manifest({ dependencies: { astro: "5" } }),
    "astro/src/pages/blog/index.astro": "",
    "plain/app/pricing/page.js": "",
  },
  steps: [
    doubted("next/app/(shop)/pricing next/app/(shop)/plans", [
      "was the page at /pricing and becomes the page at /plans",
      "links.js:1",
    ]),
    doubted("next/app/(shop)/pricing next/app/pricing", "is no longer under next/app/(shop)/layout.js"),
    doubted("next/middleware.js next/lib/guard.js", "is no longer its middleware"),
    doubted("next/public/logo.svg next/public/mark.svg", ["served at /mark.svg", "links.js:1"]),
    dry("next/app/(shop) next/app/(store)", "0 edits"),
    dry("next/app/(shop)/pricing/table.js next/lib/table.js", "0 edits"),
    doubted(
      "nuxt/components/media/Card.vue nuxt/components/film/Card.vue",
      /2 unverified.*\n.*:2 <MediaCard \/>\n.*:3 <lazy/,
    ),
    dry("nuxt/components/media/Card.vue nuxt/components/media/MediaCard.vue", "0 edits"),
    dry("nuxt/components/Spare.vue nuxt/components/Extra.vue", "0 edits"),
    doubted("nuxt/composables/clock.js nuxt/composables/time/clock.js", "is no longer imported automatically"),
    doubted("nuxt/pages/person nuxt/pages/people", "/people/[id]"),
    doubted("kit/src/routes/about kit/src/routes/team", "at /team"),
    dry("astro/src/pages/blog/index.astro astro/src/pages/blog.astro", "0 edits"),
    doubted("astro/src/pages/blog astro/src/pages/news", "the page at /news"),
    dry("plain/app/pricing plain/app/plans", "0 edits"),
  ],
});

editScenario("Python: a module's dotted name follows in strings, manifests and doc tests", {
  files: {
    "pyrightconfig.json": pyrightconfig(),
    "pyproject.toml": '[project.scripts]\nshop = "shop.mail:send"\n',
    "shop/__init__.py": 'from . import mail\n\n__all__ = ["mail"]\n',
    "shop/mail.py": 'def send():\n    """See shop.mail.\n\n    >>> shop.mail.send()\n    """\n',
    "shop/tax.py": "RATE = 1\n",
    "shop/cart.py": "from shop import mail, tax\n\npost = 1\nprint(mail.send, tax.RATE, post)\n",
    "shop/data.py": "HERE = __file__\n",
    "tests/conftest.py": "",
    "tests/test_it.py":
      'from unittest.mock import patch\n\npatch("shop.mail.send")\nOTHER = "shop.mailbox"\npatch("shop.cart.tax.RATE")\nKEY = "shop.tax"\n',
  },
  steps: [
    dry("shop/mail.py shop/post.py", [
      '+shop = "shop.post:send"',
      '+patch("shop.post.send")',
      '+__all__ = ["post"]',
      "+    >>> shop.post.send()",
      "+from shop import post as mail, tax",
      /1 mention.*\nshop\/mail.py:2/,
    ]),
    doubted("shop/tax.py shop/duty.py", /2 unverified.*\ntests\/test_it.py:5 .*\ntests\/test_it.py:6/),
    doubted("shop/data.py shop/io/data.py", "shop/data.py:1 HERE"),
    doubted("shop/tax.py unittest.py", "tests/test_it.py:1"),
    doubted("tests/test_it.py tests/it.py", "is no longer a test"),
    doubted("tests/test_it.py shop/test_it.py", "is no longer under tests/conftest.py"),
    dry("tests/test_it.py tests/unit/test_all.py", "0 edits"),
  ],
});

editScenario("Go: a file's name says where it is built, and a package's path follows in a Makefile", {
  needs: GO,
  files: {
    "go.mod": goModule("example.test/shop"),
    Makefile: "build:\n\tgo build -ldflags '-X example.test/shop/money.Rate=2' ./money/...\n",
    "money/money.go": 'package money\n\nvar Rate = "1"\n',
    "money/money_test.go": "package money\n",
    "tax/tax_test.go": 'package tax\n\nvar data = filepath.Join("..", "testdata")\n',
    "testdata/a.txt": "",
  },
  steps: [
    dry("money internal/money", "-X example.test/shop/internal/money.Rate=2' ./internal/money/..."),
    dry("money/money_test.go money/rate_test.go", "0 edits"),
    doubted("money/money_test.go money/tests.go", "was a test on every platform"),
    doubted("money/money.go money/money_windows.go", "becomes built for windows"),
    doubted("tax internal/tax", "tax/tax_test.go:3"),
  ],
});

editScenario(
  "Rust: a module's path follows in doc tests and attributes, and Cargo's targets are named by their files",
  {
    needs: RUST,
    files: {
      "Cargo.toml": crate("shop"),
      "src/lib.rs":
        '//! ```\n//! use shop::money;\n//! money::rate();\n//! shop::money::rate();\n//! ```\n// money::rate is old.\npub mod money;\npub const WITH: &str = "crate::money";\n',
      "src/money.rs": "pub fn rate() {}\n",
      "tests/sums.rs": "",
    },
    steps: [
      dry("src/money.rs src/cash.rs", ["+//! use shop::cash as money;", "+//! shop::cash::rate();", '"crate::cash"']),
      dry("src/lib.rs src/shop.rs", '+[lib]\n+path = "src/shop.rs"\n'),
      dry("src/lib.rs src/shop/lib.rs", ['+path = "src/shop/lib.rs"', "src/money.rs to src/shop/money.rs"]),
      dry("tests/sums.rs tests/totals.rs", "0 edits"),
      doubted("tests/sums.rs tests/more/sums.rs", "is no longer the test sums"),
    ],
  },
);

editScenario("Lua: the name that require takes follows, and is unverified where it may be another module's", {
  files: {
    "lua/shop/cart.lua": "return {}\n",
    "lua/shop/tax/init.lua": "return {}\n",
    "lua/shop/tax/rate.lua": "return {}\n",
    "lua/shop/mail.lua": "return {}\n",
    "util.lua": "return {}\n",
    "spec/util.lua": "return {}\n",
    "main.lua": [
      'local cart = require("shop.cart") -- see shop.cart',
      "local ok = pcall(require, 'shop/cart')",
      'local tax, rate = require "shop.tax", require "shop.tax.rate"',
      'local util, plugins = require("util"), { "shop.mail", "cart" }',
    ].join("\n"),
  },
  steps: [
    dry("lua/shop/cart.lua lua/bag.lua", ['require("bag") -- see shop.cart', "pcall(require, 'bag')", "1 mention"]),
    dry("lua/shop/tax lua/shop/duty", 'require "shop.duty", require "shop.duty.rate"'),
    doubted("lua/shop/cart.lua other/cart.lua", /2 unverified.*\nmain.lua:1 /),
    doubted("lua/shop/mail.lua lua/shop/post.lua", /1 unverified.*\nmain.lua:4 /),
    doubted("util.lua tools.lua", /1 unverified.*\nmain.lua:4 /),
    { run: "move lua/shop/cart.lua lua/shop/a.b.lua", status: 2, says: "no name for a Lua module" },
  ],
});

editScenario("C: a build file's path follows, and its object file is unverified", {
  files: {
    "CMakeLists.txt": `add_library(sea src/sea.c \${CMAKE_CURRENT_SOURCE_DIR}/src/tide.c)\n`,
    Makefile: "wave: src/wave.o\nsrc/wave.o: src/wave.c\n",
    "src/sea.c": "",
    "src/tide.c": "",
    "src/wave.c": "",
  },
  steps: [
    dry("src/sea.c lib/ocean.c", "+add_library(sea lib/ocean.c "),
    dry("src/tide.c src/flow.c", "_DIR}/src/flow.c)"),
    doubted("src/wave.c src/surf.c", [/2 unverified.*\nMakefile:1 /, "+src/wave.o: src/surf.c"]),
  ],
});

editScenario("a catch-all among a published package's exports promises no file's name", {
  files: { "package.json": '{"name": "sea", "exports": {"./*": "./*"}}', "src/tide.js": "" },
  steps: [dry("src/tide.js src/flow.js", "0 edits")],
});

editScenario("a folder follows in MANIFEST.in, in a Sphinx include, and in a list of what is not there yet", {
  files: {
    "MANIFEST.in": "recursive-include samples *.py\ngraft other\n",
    "tox.ini": "[testenv]\ncommands = isort --check src samples\n",
    ".gitignore": "samples/out/plot.svg\n",
    "docs/use.rst": ".. literalinclude:: ../samples/a.py\n\nSee samples/a.py.\n",
    "samples/a.py": "",
  },
  steps: [
    dry("samples demo/all", [
      "+recursive-include demo/all *.py",
      "+commands = isort --check src demo/all",
      "+demo/all/out/plot.svg",
      "+.. literalinclude:: ../demo/all/a.py",
      "1 mention",
    ]),
  ],
});

editScenario("a folder's bare name is left alone in a command that may run in another folder", {
  files: {
    ".github/workflows/ci.yml": "steps:\n  - working-directory: web\n    run: eslint src\n",
    "src/a.js": "",
    "web/src/b.js": "",
  },
  steps: [doubted("src lib", /1 unverified.*\n.github\/workflows\/ci.yml:3 /, { omits: "eslint lib" })],
});
