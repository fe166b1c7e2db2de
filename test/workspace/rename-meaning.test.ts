/** A rename that would change what the program means is refused, rewritten in full, or unverified. Most are dry runs. */
import { C, crate, GO, goModule, pyrightconfig, RUST, tsconfig } from "../support/manifests.ts";
import { editScenario } from "../support/scenario.ts";
import { stopDaemonsAfterEach } from "../support/workspace.ts";

stopDaemonsAfterEach();

const lines = (...all) => `${all.join("\n")}\n`;
/** `added` are the lines of the diff that the rename adds, all of them and in order. */
const renames = (edit, ...added) => ({ run: `rename ${edit} --dry-run`, added, omits: "unverified" });
const doubts = (edit, ...says) => ({ run: `rename ${edit} --dry-run`, status: 3, says });
const refuses = (edit, says) => ({ run: `rename ${edit}`, status: 2, says });

editScenario("TypeScript and JavaScript: captures, overrides, keys, templates and CommonJS", {
  files: {
    "package.json": "{}",
    "tsconfig.json": tsconfig({ allowJs: true, module: "preserve", experimentalDecorators: true }),
    "find.ts": lines(
      "const limit = 3;",
      "export function place(wanted: number) {",
      "  return [1, 2].filter((item) => item === wanted && item < limit);",
      "}",
      "export function other(spare: number) { return isNaN(spare); }",
    ),
    "shapes.ts": lines(
      "export class Shape { area() { return 0; } }",
      "export class Box extends Shape { size() { return 1; } toJSON() { return 1; } }",
    ),
    "table.ts": lines(
      'export const columns = { secret: "text" };',
      `export type Row = { [K in keyof typeof columns & string as \`\${K}\`]: string };`,
      'export const row: Row = { secret: "x" };',
    ),
    "quote.ts": lines(
      "export class Item { price = 1; }",
      `export const show = (item: any) => /"/.test("") + item.price + '"';`,
    ),
    "cart.ts": lines(
      "declare function Component(options: object): ClassDecorator;",
      '@Component({ selector: "app-cart", templateUrl: "./cart.html" })',
      'export class Cart { count = 0; rows = [{ label: "" }]; open = true; }',
    ),
    "cart.html": lines(
      '<p [title]="count">count: {{ count }}</p>',
      "@for (row of rows; track row) { <b>{{ row.label }} {{ open }}</b> }",
    ),
    "many.ts": lines(
      "const tally = () => 1;",
      "export const early = [tally(), tally()];",
      "export namespace Sums { export const late = tally(); }",
    ),
    "merged.ts": lines("const score = () => 1;", "const early = score();", "namespace Marks { score(); }"),
    "marks.ts": "namespace Marks { export const grade = () => 2; }\n",
    "first.test.ts": lines('import "./find";', "const first = { sample: 1 };"),
    "second.test.ts": lines('import "./find";', "const second = { sample: 2 };"),
    "wave.ts": "export class Wave { height = 1; }\n",
    "wave.test.js": 'it("Wave prints", () => expect(show(wave)).toBe("a Wave"));\n',
    "__snapshots__/wave.test.js.snap": 'exports[`prints`] = `{ "height": 1 }`;\n',
    "kind.js": lines("const kindOf = (p) => p.length;", "module.exports = { kindOf };"),
    "use.js": lines(
      'const { kindOf } = require("./kind");',
      'kindOf("a");',
      'require("./kind").kindOf("b");',
      'const { tide } = require("tides");',
    ),
  },
  steps: [
    renames("first.test.ts:2:sample example", "const first = { example: 1 };"),
    refuses("find.ts:2:wanted item", "the name at find.ts:3 would then mean the one declared at find.ts:3"),
    refuses("find.ts:2:wanted limit", "the name at find.ts:3 would then mean the one declared at find.ts:2"),
    refuses("find.ts:1:limit isNaN", "the name at find.ts:5 would then mean"),
    renames("find.ts:5:spare limit", "export function other(limit: number) { return isNaN(limit); }"),
    refuses("many.ts:1:tally late", "the name at many.ts:3 would then mean"),
    refuses("merged.ts:1:score grade", "the name at merged.ts:3 would then mean the one declared at marks.ts:1"),
    refuses("Box.size area", "shapes.ts:2 and shapes.ts:1 would stand in for each other"),
    refuses("Shape.area size", "would stand in for each other"),
    doubts("Box.toJSON plain", "looks for a member called toJSON"),
    doubts("table.ts:1:secret digest", /1 unverified.*\ntable.ts:3 /),
    doubts("Item.price cost", /1 unverified.*\nquote.ts:2 /),
    renames(
      "Cart.count total",
      '<p [title]="total">count: {{ total }}</p>',
      'export class Cart { total = 0; rows = [{ label: "" }]; open = true; }',
    ),
    { run: "rename cart.ts:3:label title --dry-run", says: "{{ row.title }}" },
    doubts("Wave Surf", /1 unverified.*\nwave.test.js:1 .*\n1 mention/),
    doubts("Wave.height size", /1 unverified.*\n__snapshots__/),
    doubts("Cart.open row", /unverified.*\ncart.html:2 /),
    renames(
      "kind.js:1:kindOf sortOf",
      "const sortOf = (p) => p.length;",
      "module.exports = { sortOf };",
      'const { sortOf } = require("./kind");',
      'sortOf("a");',
      'require("./kind").sortOf("b");',
    ),
    doubts("use.js:4:tide flow", "a module that no server can read"),
  ],
});

editScenario("Python: captures, pytest's names, patch strings, __all__, __slots__ and doctests", {
  files: {
    "pyproject.toml": '[project]\nname = "shop"\nversion = "1"\n[project.scripts]\nshop = "shop.mail:send"\n',
    "pyrightconfig.json": pyrightconfig(),
    "shop/__init__.py": lines("from .total import total", '__all__ = ["total"]'),
    "shop/total.py": lines(
      "def total(prices):",
      '    """',
      "    >>> total([1])",
      "    1",
      '    """',
      "    first = prices[0]",
      "    last = len(prices)",
      "    return first + last",
    ),
    "shop/mail.py": lines("def deliver(): ...", "def send(): return deliver()"),
    "shop/cart.py": lines(
      "class Cart:",
      '    __slots__ = ("count", "price")',
      "    def __init__(self):",
      "        self.count = 0",
      "        self.price = 0",
      "class Other:",
      '    __slots__ = ("count",)',
      "    def clear(self): self.count = 0",
      'def row(item, width): return f"{item.price:>{width}}"',
      "def show(item): print(item.price)",
    ),
    "shop/round.py": lines(
      "from typing import overload",
      "@overload",
      "def near(value: int) -> int: ...",
      "@overload",
      "def near(value: str) -> str: ...",
      'def near(value): return value or "value"',
      "near(value=1)",
    ),
    "shop/kinds.py": lines(
      "from typing import TypeVar",
      'T = TypeVar("T", bound="Kind")',
      'U = TypeVar("U", "list[Kind]", int)',
      "class Kind: ...",
    ),
    "tests/conftest.py": lines("import pytest", "@pytest.fixture", "def basket(): return [1]"),
    "docs/api.rst": lines(".. module:: shop.mail", ".. autofunction:: deliver"),
    "shop/basket.py": "basket = 1\n",
    "tests/test_namesake.py": "from shop.basket import basket\n",
    "tests/test_shop.py": lines(
      "import pytest",
      "from unittest.mock import patch",
      "import shop.mail",
      "def test_basket(basket): assert basket",
      '@pytest.mark.usefixtures("basket")',
      '@pytest.mark.parametrize("size, kind", [(1, 2)])',
      "def test_size(size, kind): assert size",
      '@patch("shop.mail.deliver")',
      'def test_send(fake): patch.object(shop.mail, "deliver")',
      "def helper(basket): return basket",
      "def test_files(tmp_path): ...",
    ),
  },
  steps: [
    refuses("shop/total.py:6:first last", "is taken"),
    refuses("shop/total.py:6:first len", "the name at shop/total.py:7 would then mean"),
    renames(
      "shop/total.py:1:total amount",
      "from .total import amount",
      '__all__ = ["amount"]',
      "def amount(prices):",
      "    >>> amount([1])",
    ),
    renames("Kind Sort", 'T = TypeVar("T", bound="Sort")', 'U = TypeVar("U", "list[Sort]", int)', "class Sort: ..."),
    renames("Cart.count size", '    __slots__ = ("size", "price")', "        self.size = 0"),
    doubts("Cart.price cost", /2 unverified.*\nshop\/cart.py:9 .*\nshop\/cart.py:10 /),
    renames(
      "deliver post",
      ".. autofunction:: post",
      "def post(): ...",
      "def send(): return post()",
      '@patch("shop.mail.post")',
      'def test_send(fake): patch.object(shop.mail, "post")',
    ),
    renames("shop/mail.py:send mail_it", 'shop = "shop.mail:mail_it"', "def mail_it(): return deliver()"),
    ...["tests/conftest.py:basket", "tests/test_shop.py:4:basket"].map((target) =>
      renames(
        `${target} bag`,
        "def bag(): return [1]",
        "def test_basket(bag): assert bag",
        '@pytest.mark.usefixtures("bag")',
      ),
    ),
    renames(
      "tests/test_shop.py:7:size width",
      '@pytest.mark.parametrize("width, kind", [(1, 2)])',
      "def test_size(width, kind): assert width",
    ),
    refuses("tests/conftest.py:basket size", "would be connected with this one by name"),
    doubts("tests/test_shop.py:11:tmp_path folder", "one of pytest's own fixtures"),
    renames(
      "shop/round.py:3:value number",
      "def near(number: int) -> int: ...",
      "def near(number: str) -> str: ...",
      'def near(number): return number or "value"',
      "near(number=1)",
    ),
    doubts("test_files check_files", "the name decides whether it is run as a test"),
  ],
});

editScenario("Go: examples follow what they are named after", {
  needs: GO,
  files: {
    "go.mod": goModule("shop"),
    "shop.go": lines("package shop", "type Cart[T any] struct{}", "func (*Cart[T]) Add() {}", "func Add() {}"),
    "shop_test.go": lines(
      "package shop",
      "func ExampleAdd() {}",
      "func ExampleCart() {}",
      "func ExampleCart_Add_twice() {}",
    ),
  },
  steps: [
    { run: "rename shop.go:3:Add Put", files: { "shop_test.go": /ExampleAdd\(.*ExampleCart_Put_twice/s } },
    { run: "rename Cart Bag", files: { "shop_test.go": /ExampleAdd\(.*ExampleBag\(.*ExampleBag_Put_twice/s } },
    { run: "rename Add Sum", files: { "shop_test.go": /ExampleSum\(/ } },
  ],
});

editScenario("Go: captures, interfaces that are met without a word, and names that are read at run time", {
  needs: GO,
  files: {
    "go.mod": goModule("shop"),
    "shop.go": lines(
      "package shop",
      "type Labeller interface{ Label() string }",
      "func Show(v any) string { return v.(Labeller).Label() }",
      "type Item struct{}",
      'func (Item) Label() string { return "item" }',
      "type Box struct{}",
      'func (Box) Tag() string { return "box" }',
      "var limit = 1",
      "func Over(count int) bool { return count > limit }",
    ),
    "wire/wire.go": lines(
      "package wire",
      'import "encoding/json"',
      "type Order struct {",
      "\tTotal int",
      '\tPaid bool `json:"paid"`',
      "}",
      "var Bytes, _ = json.Marshal(Order{})",
    ),
  },
  steps: [
    refuses("shop.go:9:count limit", "nothing was changed"),
    renames(
      "Labeller.Label Title",
      "type Labeller interface{ Title() string }",
      "func Show(v any) string { return v.(Labeller).Title() }",
      'func (Item) Title() string { return "item" }',
    ),
    refuses("Box.Tag Label", "would stand in for each other"),
    doubts("Box.Tag Unwrap", "libraries look for a method called Unwrap"),
    doubts("Order.Total Sum", 'imports "encoding/json"'),
    renames("Order.Paid Settled", '\tSettled bool `json:"paid"`'),
  ],
});

editScenario("Rust: captures, doc tests, links and macro_rules", {
  needs: RUST,
  files: {
    "Cargo.toml": crate("shop"),
    "src/lib.rs": lines(
      "/// The total. See [`total`].",
      "/// ```",
      "/// let sum = shop::total(1, 2);",
      "/// ```",
      "/// ```text",
      "/// total",
      "/// ```",
      "pub fn total(net: u32, tax: u32) -> u32 { let fee = 1; net + tax + fee }",
      "pub trait Priced { fn cents(&self) -> u64; }",
      "macro_rules! priced {",
      "    ($t:ty) => { impl Priced for $t { fn cents(&self) -> u64 { 1 } } };",
      "}",
      "priced!(u8);",
      "#[no_mangle]",
      'pub extern "C" fn entry() {}',
    ),
  },
  steps: [
    refuses("src/lib.rs:8:fee tax", "is taken"),
    renames(
      "total amount",
      "/// The total. See [`amount`].",
      "/// let sum = shop::amount(1, 2);",
      "pub fn amount(net: u32, tax: u32) -> u32 { let fee = 1; net + tax + fee }",
    ),
    renames(
      "Priced.cents pennies",
      "pub trait Priced { fn pennies(&self) -> u64; }",
      "    ($t:ty) => { impl Priced for $t { fn pennies(&self) -> u64 { 1 } } };",
    ),
    { ...doubts("entry start", "#[no_mangle] may go by this name"), omits: "rust-analyzer" },
  ],
});

editScenario("C++: a capture, a name in a string, a class and its constructor, and each overload once", {
  needs: C,
  files: {
    "compile_flags.txt": "-xc++\n",
    "cart.h": lines("class Cart {", " public:", "  Cart();", "  void add(int n);", "  void add(double n);", "};"),
    "cart.cpp": lines(
      '#include "cart.h"',
      "Cart::Cart() {}",
      "void Cart::add(int) {}",
      "void Cart::add(double) {}",
      "int limit = 1;",
      "bool over(int count) { return count > limit; }",
      'const char* symbol = "over";',
    ),
  },
  steps: [
    refuses("cart.cpp:6:count limit", "the name at cart.cpp:6 would then mean"),
    doubts("over above", /1 unverified.*\ncart.cpp:7 /),
    renames(
      "Cart Bag",
      "Bag::Bag() {}",
      "void Bag::add(int) {}",
      "void Bag::add(double) {}",
      "class Bag {",
      "  Bag();",
    ),
    { run: "symbol Cart::add", status: 2, says: [/these 2 targets:\n.*\(int\)\n.*\(double\)$/m] },
  ],
});
