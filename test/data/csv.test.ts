import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { openData } from "../../src/data/index.js";
import { read, refusalOf, saved } from "./support.js";

const CLEAN = "age,pay,town\n31,1234.5,Zürich\n40,,NA\n-7,0.25,None\n";
const KINDS = { age: "numbers", pay: "numbers", town: "texts" };
const ROWS = { age: [31, 40, -7], pay: [1234.5, null, 0.25], town: ["Zürich", "NA", "None"] };
const german = CLEAN.replaceAll(",", ";").replaceAll(".", ",");
const lines = (change) => CLEAN.trim().split("\n").map(change).join("\n");
const numbers = async (text) => (await read(saved(text), { x: "numbers" })).x;

describe("the same rows", () => {
  it.each(
    Object.entries({
      clean: CLEAN,
      gzipped: gzipSync(CLEAN),
      "in two gzip members": Buffer.concat([gzipSync(CLEAN.slice(0, 1)), gzipSync(CLEAN.slice(1))]),
      "with no last line break": CLEAN.trim(),
      "with CRLF": CLEAN.replaceAll("\n", "\r\n"),
      "with CR": CLEAN.replaceAll("\n", "\r"),
      "with CR CR LF": CLEAN.replaceAll("\n", "\r\r\n"),
      "with tabs": CLEAN.replaceAll(",", "\t"),
      "with bars": CLEAN.replaceAll(",", "|"),
      "with decimal commas": `\ufeff${german}`,
      "with quoted decimal commas": CLEAN.replace(/(\d+)\.(\d+)/g, '"$1,$2"'),
      "with both marks": german.replace("1234,5", "1.234,50"),
      "with a space for thousands": german.replace("1234,5", "1\u202f234,5"),
      "with sep=": `sep=;\r\n${german}`,
      "in UTF-16": Buffer.from(`\ufeff${CLEAN}`, "utf16le"),
      "in big-endian UTF-16": Buffer.from(`\ufeff${CLEAN}`, "utf16le").swap16(),
      "with mixed line ends": CLEAN.replace("\n", "\r\n").replace("NA\n", '"NA"\r\n'),
      "with a full stop for a missing number": CLEAN.replace(",,", ",.,"),
      "with a full stop among decimal commas": german.replace(";;", ";.;"),
      "with Ctrl-Z at the end": `${CLEAN}\x1a`,
      "with spaces": CLEAN.replaceAll(",", " , "),
      "all quoted, after spaces": lines((line) => `"${line.replaceAll(",", '", "')}"`),
      "with R's NA": CLEAN.replace(",,", ",NA,"),
      "with R's row numbers": lines((line, row) => (row ? `"${row}",${line}` : line)),
      "under a title": `Test set, final\n\n${CLEAN}`,
      "under a padded title": `Test set;;\n;;\n${german}`,
      "under a title with a comma": `Test set, final\n${german}`,
      "all quoted, under a title with a comma": `Test set, final\n${german.replace(/[^;\n]+/g, '"$&"')}`,
      "under comments": `# made in 2020, by us\n#\n${CLEAN}`,
      "with empty rows": `\n${CLEAN.replace("\n40", "\n\n  \n,,\n40")},,\n`,
      "with an index": lines((line, row) => `${row ? row - 1 : ""},${line}`),
      "with an index saved twice": lines((line, row) => `${row ? `${row},${row}` : ",Unnamed: 0"},${line}`),
      "with empty columns": lines((line) => `${line},,`),
      "with a separator after each row": lines((line, row) => (row ? `${line},` : line)),
    }),
  )("are read %s", async (_, content) => {
    const path = saved(content);
    expect((await openData(path)).columns).toEqual([{ name: "age" }, { name: "pay" }, { name: "town" }]);
    expect(await read(path, KINDS)).toEqual(ROWS);
  });
});

describe("what is ambiguous", () => {
  it.each([
    ["a word", `${CLEAN}forty,1,a\n`, /"data.csv", row 5, column "age": "forty" is not a number/],
    ["a word under a title", `Title\r\n\r\n${CLEAN}\r\n5%,1,a`, /row 8, column "age": "5%"/],
    ["a short row", `${CLEAN}1,2\n3,4,a\n`, /row 5: it has 2 cells, and the header has 3: "1,2"/],
    ["a long row", `${CLEAN}1,2,5,a\n`, /row 5: it has 4 cells/],
    ["a short first row", CLEAN.replace("31,", ""), /row 2: it has 2 cells/],
    ["equal names", CLEAN.replace("town", " age"), /row 1: two columns are named "age"/],
    ["no header", CLEAN.replace(/.*\n/, ""), /row 1: it holds values, such as "31", where the header/],
    ["no rows", "age,pay,town\n,,\n", /"data.csv": it has no rows/],
    ["an empty file", "", /"data.csv": it has no rows/],
    ["an unclosed quote", `${CLEAN}1,2,"a\n3,4,b\n`, /row 5: a quote is never closed/],
    ["two stray quotes", `${CLEAN}1,2,"a\n3,4,"b\n`, /row 5: the quote that opens/],
    ["a backslash before a quote", `${CLEAN}1,2,"a \\"b\\" c"\n`, /row 5: .* twice/],
    ["rows inside a quote", 'age\tpay\ttown\n1\t2\t"a\n3\t4\tb"\n', /row 2: the quote that opens/],
    ["a row inside a quote", 'town\tage\tpay\n"a\t1\t2\nb"\t3\t4\n', /row 2: .* each line could be a row/],
    ["totals", `${CLEAN}Total,1234.75,\n`, /row 5, column "age": .* row of totals/],
    ["totals in an index", ",age,pay,town\n0,1,2,a\nTotal,1,2,\n", /row 3: "Total" looks like a row of totals/],
    ["a nameless column", "age,pay,,town\n1,2,,a\n1,2,9,a\n", /row 3, column 3: it holds "9"/],
    ["1.234 among decimal commas", `${german}1.234;1;a\n`, /row 5, column "age": "1.234" could be 1234 or 1.234/],
    ["1.234 with semicolons", "age;pay;town\n1.234;2;a\n", /row 2, column "age": "1.234" could be/],
    ["1,234 among points", `${CLEAN}"1,234",1,a\n`, /"1,234" could be 1234 or 1.234/],
    ["1,234 alone", "age\tpay\ttown\n1,234\t2\ta\n", /"1,234" could be/],
    ["a cut gzip", gzipSync(CLEAN).subarray(0, -6), /damaged or cut short/],
    ["zero bytes", `${CLEAN}\0\0`, /zero bytes/],
  ])("is refused: %s", async (_, content, message) => {
    expect(await refusalOf(saved(content), KINDS)).toMatch(message);
  });
});

it("refuses a header that is shorter than the rows", async () => {
  expect(await refusalOf(saved(CLEAN.replace(",town", "")))).toMatch(/row 2: it has 3 cells, and the header has 2/);
});

it("settles a doubtful mark by the other numbers", async () => {
  expect(await numbers("x;y\n1,234;a\n2,5;b\n")).toEqual([1.234, 2.5]);
  expect(await numbers("x;y\n1.234;a\n0.125;b\n")).toEqual([1.234, 0.125]);
  expect(await numbers("x,y\n1.234,a\n")).toEqual([1.234]);
});

it("reads missing values, truth values and infinities", async () => {
  const cells = ["", "NA", "nan", "NULL", "None", "#N/A", "\\N", "TRUE", "False", "-inf", "+1E3", ".5", "\u22122"];
  const values = [null, null, null, null, null, null, null, 1, 0, -Infinity, 1000, 0.5, -2];
  expect(await numbers(`x,y\n${cells.map((cell) => `${cell},a\n`).join("")}`)).toEqual(values);
});

it.each(["0x10", "1_000", "-", ",", "1.2.3", "1 2", "1e"])("takes %s for no number", async (cell) => {
  expect(await refusalOf(saved(`x;y\n${cell};a\n`), { x: "numbers" })).toMatch(/is not a number/);
});

it("rounds every number as JavaScript does", async () => {
  const spelled = fc.oneof(fc.stringMatching(/^-?\d{1,12}\.\d{0,12}$/), fc.double({ noNaN: true }).map(String));
  const cells = fc.sample(spelled, { numRuns: 5000, seed: 1 });
  expect(await numbers(`x,y\n${cells.map((cell) => `${cell},a\n`).join("")}`)).toEqual(cells.map(Number));
});

it.each([",", "\t"])("finds the cells that were written, across many batches, with %j", async (separator) => {
  const text = fc.string({ unit: fc.constantFrom(...'ab é😀,;"\n\r'), maxLength: 30 });
  const cell = (value) => (/[",\r\n]/.test(value) ? `"${value.replaceAll('"', '""')}"` : value);
  const pairs = fc.sample(fc.tuple(text, text), { numRuns: 20_000, seed: 2 });
  const content = [["key", "a", "b"], ...pairs.map((pair) => ["k", ...pair])].map(
    (row) => `${row.map(cell).join(separator)}\r\n`,
  );
  const column = (place) => pairs.map((pair) => pair[place] || null);
  expect(await read(saved(content.join("")), { a: "texts", b: "texts" }, true)).toEqual({ a: column(0), b: column(1) });
});

it.each([
  ["numbers", ["0", "1", "0"]],
  ["words", ["good", "bad", "good"]],
])("reads a TSV cell with a tab and a line break, as pandas writes it, beside %s", async (_, label) => {
  const content = `text\tlabel\nplain\t${label[0]}\n"a\tb\nc"\t${label[1]}\nmore\t${label[2]}\n`;
  expect(await read(saved(content))).toEqual({ text: ["plain", "a\tb\nc", "more"], label });
});

it("keeps a quotation that begins a cell of a TSV file", async () => {
  const { text } = await read(saved('text\tlabel\n"Go," he said\t1\n5" tall\t0\n'));
  expect(text).toEqual(['"Go," he said', '5" tall']);
});

it("reads quoted TSV cells between many that begin with a quotation", async () => {
  const { text } = await read(saved(`text\tlabel\n${'"Go," he said\t1\n"a\n\n\nb"\t0\n'.repeat(9000)}`));
  expect(text).toEqual(Array(9000).fill(['"Go," he said', "a\n\n\nb"]).flat());
});

describe("an encoding", () => {
  // "Москва" in Windows-1251.
  const russian = saved(Buffer.from("a,b\nx,1\n\xcc\xee\xf1\xea\xe2\xe0,1\n", "latin1"));
  const textsIn = async (path, encoding) => (await read(path, { a: "texts" }, false, { encoding })).a;

  it("is never guessed", async () => {
    expect(await refusalOf(russian)).toMatch(/line 3: it is not UTF-8 text.*encoding/);
    expect(await refusalOf(saved(Buffer.from("a,b\n1,2\n", "utf16le")))).toMatch(/zero bytes.*utf-16le/);
    expect(await refusalOf(saved(Buffer.from('{"a": "\xe9"}', "latin1")))).toMatch(/line 1: it is not UTF-8/);
  });

  it("is checked to the file's last byte", async () => {
    const content = Buffer.from(`a,b\n${"1,2\n".repeat(600_000)}1,\xc3`, "latin1");
    expect(await refusalOf(saved(content))).toMatch(/line 600002: it is not UTF-8/);
  });

  it("may be named", async () => {
    expect(await textsIn(russian, "windows-1251")).toEqual(["x", "Москва"]);
    expect(await textsIn(saved(Buffer.from("a,b\n\x80\x92,1\n", "latin1")), "windows-1252")).toEqual(["€’"]);
    expect(await textsIn(saved(Buffer.from('{"a": "é"}', "utf16le")), "utf-16le")).toEqual(["é"]);
    await expect(textsIn(russian, "russian")).rejects.toThrow(/takes a name such as/);
  });

  it("yields to a byte-order mark", async () => {
    expect(await textsIn(saved("\ufeffa,b\né,1\n"), "windows-1251")).toEqual(["é"]);
  });
});

it("takes pandas' numbered columns for a header", async () => {
  expect(Object.keys(await read(saved("0,1,kind\n0.5,2,a\n")))).toEqual(["0", "1", "kind"]);
  expect(Object.keys(await read(saved("2019,2020,label\n0.5,2,a\n")))).toEqual(["2019", "2020", "label"]);
});

it("places rows as a spreadsheet does, says what it passed over, and can be read again", async () => {
  const data = await openData(saved(`Title\r\n\r\nx,y\r\n${"1,a\r\n".repeat(300_000)}`, "test.csv"));
  for (const _ of [1, 2]) {
    const batches = [];
    for await (const batch of data.batches([])) batches.push(batch);
    const last = batches.at(-1);
    expect(batches.length).toBeGreaterThan(1);
    expect([last.placeOf(last.rows - 1), last.share]).toEqual(['"test.csv", row 300003', 1]);
  }
  expect(data.files.map(({ name }) => name)).toEqual(["test.csv"]);
  expect(data.notes).toEqual(['"test.csv", row 1 was passed over as a title: "Title".']);
});
