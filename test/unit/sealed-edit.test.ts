import { expect, test } from "bun:test";
import ts from "typescript";
import { noteAfter, sealedEditOf } from "../../src/workspace/tools/tsc/worker/sealed-edit.ts";

test.each([
  ["a function", "function f(): number { return «1|22»; }", true],
  ["a method", "class A { m(): void {«| go(); »} }", true],
  ["a function in a sealed one", "const f = (): void => { const g = () => «1|2»; };", true],
  ["an inferred return type", "function f() { return «a|b»; }", false],
  ["a constructor", "class A { constructor() { this.a = «1|2»; } }", false],
  ["a parameter", "function f(«a|b»: number): void {}", false],
  ["a return type", "function f(): «number|string» {}", false],
  ["a body that is split in two", "function f(): void { «|} function g(): void {» }", false],
  ["a comment that takes in the next function", "function f(): void { «|/*» } function g(): void { /* */ }", false],
  ["two functions", "function f(): void { «a|b» } function g(): void { «a|b» }", false],
])("whether an edit is sealed: %s", (_name, text, isSealed) => {
  const [before, after] = ["$1", "$2"].map((side) => text.replace(/«(.*?)\|(.*?)»/g, side));
  expect(sealedEditOf(ts, "a.ts", before, after) !== undefined).toBe(isSealed);
});

test("a note stays before the body, moves behind it, and is lost within it", () => {
  const edit = { start: 10, end: 20, growth: 3 };
  const spans = [0, 5, 12, 20].map((start) => noteAfter(edit, { start, end: start === 5 ? 20 : start + 4 }));
  expect(spans).toEqual([{ start: 0, end: 4 }, { start: 5, end: 23 }, undefined, { start: 23, end: 27 }]);
});
