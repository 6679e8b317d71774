import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import { openData } from "../../src/data/index.js";
import { loadLibrary } from "../../src/data/parquet/library.js";
import { nestedRows } from "../../src/data/parquet/pages.js";
import { expected, fixture, read, refusalOf, saved } from "./support.js";

const gzipped = (name) => saved(gzipSync(readFileSync(fixture(name))));
const columnsOf = async (name) => (await openData(fixture(name))).columns;

describe("Parquet", () => {
  it.each(["none", "snappy", "gzip", "brotli", "zstd", "lz4", "pages-v1", "pages-v2"])(
    "holds what pyarrow wrote: %s",
    async (name) => expect(await read(fixture(`${name}.parquet`))).toEqual(expected.parquet),
  );

  it("is told by content, and may be gzipped", async () => {
    expect(await read(gzipped("snappy.parquet"))).toEqual(expected.parquet);
  });

  it("gives lists a shape", async () => {
    expect(await columnsOf("none.parquet")).toContainEqual({ name: "matrix", kind: "numbers", shape: [2, 3] });
  });

  it("joins a list that older writers split between pages", async () => {
    const library = await loadLibrary();
    const schema = [
      { name: "root", num_children: 1, repetition_type: "REQUIRED" },
      { name: "x", num_children: 1, repetition_type: "OPTIONAL", converted_type: "LIST" },
      { name: "list", num_children: 1, repetition_type: "REPEATED" },
      { name: "element", type: "INT32", repetition_type: "OPTIONAL" },
    ];
    const page = (data, definitionLevels, repetitionLevels) => ({ data, definitionLevels, repetitionLevels });
    const pages = [page([1, 2], [3, 3, 2], [0, 0, 1]), page([3], [3], [1]), page([4, 5], [3, 0, 3], [1, 0, 0])];
    const runs = nestedRows("file", pages, library.getSchemaPath(schema, ["x", "list", "element"]), library);
    expect([...runs].flat()).toEqual([[1], [2, null, 3, 4], null, [5]]);
  });

  it("passes over pandas' index", async () => {
    expect(await read(fixture("indexed.parquet"))).toEqual({ x: [1.5, 2.5, 3.5], y: [0, 1, 0] });
  });

  it("marks a named index, keeps texts exactly, and reads a column of nulls in LZ4", async () => {
    const rows = { x: [1.5, 2.5, 3.5], town: ["", "a ", null], nothing: [null, null, null], id: [7, 2, 5] };
    expect(await read(fixture("named-index.parquet"))).toEqual(rows);
    expect((await columnsOf("named-index.parquet")).filter(({ isIndex }) => isIndex)).toEqual([
      { name: "id", kind: "numbers", isIndex: true },
    ]);
  });

  it("counts out a named index that pandas stored as a range", async () => {
    expect(await read(fixture("range-index.parquet"))).toEqual({ x: [1.5, 2.5, 3.5], id: [10, 12, 14] });
    expect((await columnsOf("range-index.parquet"))[1].isIndex).toBe(true);
  });

  it("keeps images' bytes and a ClassLabel's names", async () => {
    const { images } = expected;
    expect(await read(fixture("hub.parquet"))).toEqual({ image: images, label: [0, 1], raw: images });
    expect((await columnsOf("hub.parquet"))[1].classNames).toEqual(["night", "day"]);
  });

  it("spells a long id exactly", async () => {
    expect(await read(fixture("odd.parquet"), { id: "texts" })).toEqual({
      id: ["9007199254740993", "9007199254740995"],
    });
  });

  it("refuses a ragged list and a struct", async () => {
    const odd = fixture("odd.parquet");
    expect(await refusalOf(odd, { ragged: "numbers" })).toMatch(/row 2, column "ragged": it holds a list of 1/);
    expect(await refusalOf(odd, { record: "numbers" })).toMatch(/column "record": it is a struct/);
  });
});

describe(".xlsx", () => {
  it("holds what pandas wrote, under a title and beside an index", async () => {
    const kinds = { age: "numbers", pay: "numbers", town: "texts", day: "texts" };
    expect((await columnsOf("titled.xlsx")).map(({ name }) => name)).toEqual(Object.keys(kinds));
    expect(await read(fixture("titled.xlsx"), kinds)).toEqual({
      age: [31, 40, -7],
      pay: [1.234, null, 0.25],
      town: ["Zürich", "NA", "007"],
      day: ["2020-01-31", "2020-01-31", "2020-01-31"],
    });
    expect(await refusalOf(fixture("titled.xlsx"), { town: "numbers" })).toMatch(/row 4, column "town"/);
  });

  it("is refused if two sheets hold tables", async () => {
    expect(await refusalOf(fixture("two-sheets.xlsx"))).toMatch(/the sheets "Train" and "Test"/);
  });
});

describe(".npz", () => {
  it.each(["stored.npz", "deflated.npz", "zip64.npz"])(
    "holds what NumPy wrote, in row-major order: %s",
    async (name) => {
      expect(await read(fixture(name))).toEqual(expected.npz);
      expect(await read(gzipped(name))).toEqual(expected.npz);
    },
  );

  it("keeps bytes as bytes, with their shape", async () => {
    const data = await openData(fixture("stored.npz"));
    expect(data.columns[0]).toEqual({ name: "bytes", kind: "numbers", shape: [2, 3] });
    for await (const { columns } of data.batches([{ index: 0, kind: "numbers" }]))
      expect(columns[0]).toEqual({ kind: "numbers", width: 6, values: Uint8Array.from(expected.npz.bytes) });
  });

  it("spells numbers as texts", async () => {
    const { long } = await read(fixture("stored.npz"), { long: "texts" });
    expect(long).toEqual(expected.npz.long.map(String));
  });

  it("refuses arrays of unequal lengths, and pickles", async () => {
    const odd = fixture("odd.npz");
    expect(await refusalOf(odd, { x: "numbers", y: "numbers" })).toMatch(/"y": it has 2 rows, and "x" has 3/);
    expect(await refusalOf(odd, { objects: "texts" })).toMatch(/Python objects/);
  });
});
