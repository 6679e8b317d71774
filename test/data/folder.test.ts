import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import { openData } from "../../src/data/index.js";
import { expected, fixture, folderOf, read, refusalOf } from "./support.js";

const namesIn = async (folder) => (await openData(folder)).files.map(({ name }) => name);

describe("a folder of parts", () => {
  it("is one table, matched by name, without Spark's litter", async () => {
    const folder = folderOf({
      "part-1.csv.gz": gzipSync("y,x\nb,2\n"),
      "part-0.csv": "x,y\n1,a\n",
      "part-2.csv": "",
      "part-3.csv": "x,y\n",
      "z/part-4.json": '{"y": "c"}',
      "z/part-5.parquet": readFileSync(fixture("indexed.parquet")),
      _SUCCESS: "",
      ".part-0.csv.crc": "crc\0",
    });
    const rows = { x: [1, 2, null, 1.5, 2.5, 3.5], y: ["a", "b", "c", "0", "1", "0"] };
    expect(await read(folder, { x: "numbers", y: "texts" })).toEqual(rows);
    expect((await namesIn(folder)).join(" ")).toBe(
      "part-0.csv part-1.csv.gz part-2.csv part-3.csv z/part-4.json z/part-5.parquet",
    );
  });

  it("takes columns from Hive's folders", async () => {
    const folder = folderOf({
      "y=%3E50K/n=1/a.csv": "x,z\n1,a\n",
      "y=__HIVE_DEFAULT_PARTITION__/n=2/a.csv": "x,z\n2,b\n",
    });
    const kinds = { y: "texts", x: "numbers", n: "numbers" };
    expect(await read(folder, kinds)).toEqual({ y: [">50K", null], x: [1, 2], n: [1, 2] });
  });

  it.each([
    [{ "a.csv": "x,y\n1,2\n", "b.csv": "x,z\n1,2\n" }, /"b.csv": it has no column "y", which "a.csv" has/],
    [{ "a.json": '{"x": [1]}', "b.json": '{"x": [1, 2]}' }, /"b.json", column "x": its shape is not as in "a.json"/],
    [{ "a.csv": "x,y\n1,2\n", "_temporary/b.csv": "" }, /has not finished/],
    [{ "a.csv": "x,y\n1,2\n", "_delta_log/0.json": "" }, /Delta table/],
    [{ _SUCCESS: "" }, /no rows/],
  ])("is refused: %j", async (files, message) => {
    expect(await refusalOf(folderOf(files))).toMatch(message);
  });
});

describe("a folder of images", () => {
  const [night, day] = expected.images.map((hex) => Buffer.from(hex, "hex"));

  it("is labelled by its folders", async () => {
    const folder = folderOf({ "_night/_1.png": night, "day/more/1": day, "day/Thumbs.db": "x", "README.md": "x" });
    expect(await read(folder)).toEqual({ image: expected.images, label: ["_night", "day"] });
    expect(await namesIn(folder)).toEqual(["_night/_1.png", "day/more/1"]);
  });

  it("may be GIF and BMP files, and their label is marked as a folder's name", async () => {
    const folder = folderOf({ "0/a.gif": "GIF89a\x01\0\x01\0", "1/b.bmp": `BM:${"\0".repeat(15)}` });
    expect((await read(folder)).label).toEqual(["0", "1"]);
    expect((await openData(folder)).columns[1].isFolderName).toBe(true);
  });

  it("drops no file in silence", async () => {
    expect(await refusalOf(folderOf({ "day/1.png": day, "day/2.png": "" }))).toMatch(/"day\/2.png": .* is none/);
    expect(await refusalOf(folderOf({ "day/1.png": day, "2.png": day }))).toMatch(/"2.png": the image has no label/);
  });
});
