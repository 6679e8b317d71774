import { expect, it } from "vitest";
import { clipped, printable, printableMessage, quoted } from "../../../checker/base/printable.js";
import { rareClasses } from "../../../checker/text/classes.js";
import { layOutColumns, layOutParagraphs } from "../../../checker/text/layout.js";
import { showEstimate, showInterval } from "../../../checker/verdict/wording.js";

it.each([
  ["Persian", "می\u200cخواهم"],
  ["Sinhala", "ශ්\u200dරී"],
  ["a profession", "👩🏽\u200d⚕️"],
  ["a flag", "🏳️\u200d🌈"],
  ["Scotland's flag", "🏴\u{e0067}\u{e0062}\u{e0073}\u{e0063}\u{e0074}\u{e007f}"],
])("the joiners of %s stay", (_, name) => expect(printable(name)).toBe(name));

it.each([
  ["ad\u200dmin", "ad\\u200dmin"],
  ["ب\u200c\u200c", "ب\u200c\\u200c"],
  ["\u2069שלום\u202e", "\\u2069שלום\\u202e"],
])("what is invisible and spells nothing is shown, in %j", (name, shown) => expect(printable(name)).toBe(shown));

it.each([
  ["plain", '"plain"'],
  ['5" disk', '“5" disk”'],
  ['a" and ”', '«a" and ”»'],
  ['"”»', '"\\u0022”»"'],
  ["תל אביב 5", '"\u2068תל אביב 5\u2069"'],
])("%j is quoted as %j", (name, shown) => expect(quoted(name)).toBe(shown));

it("a message isolates a right-to-left name once", () => {
  for (const name of ['"ישראל"', quoted("ישראל")])
    expect(printableMessage(`${name} has 0.3\u202e`)).toBe('"\u2068ישראל\u2069" has 0.3\\u202e');
});

it("a line doesn't break within a right-to-left name", () => {
  const name = quoted("תל אביב יפו");
  expect(layOutParagraphs([`${"x".repeat(92)} ${name} y`])).toBe(`${"x".repeat(92)}\n${name} y`);
});

it("long names that differ at their ends stay different", () =>
  expect(clipped(`${"x".repeat(300)}a`)).not.toBe(clipped(`${"x".repeat(300)}b`)));

it("columns line up after wide and invisible characters", () =>
  expect(
    layOutColumns([
      ["日本", "1"],
      ["e\u0301", "2"],
      ["abcd", "3"],
    ]),
  ).toEqual(["  日本  1", "  e\u0301     2", "  abcd  3"]));

it("a figure has the digits that tell it from 100%, and from its goal", () => {
  expect(showEstimate({ metric: "specificity" }, { estimate: 0.99972 })).toBe("99.972%");
  expect(showInterval({ metric: "recall", atLeast: 0.8525 }, { lower: 0.85271, upper: 0.9 })).toBe("[85.27%, 90.00%]");
});

it("a model that buys recall with errors is judged by class, where a fifth of the rows are positive", () => {
  const counts = [
    ["600", "200"],
    ["10", "190"],
  ];
  const sample = { confusion: { classes: ["0", "1"], counts }, baseline: 0.2, loss: 0.21, label: "y" };
  expect(rareClasses(sample)).toMatchObject({ isUseful: true, errors: [{ error: "25%" }, { error: "5%" }] });
});
