import { appendFileSync, readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { Refusal } from "../../src/base/errors.js";
import { openData } from "../../src/data/index.js";
import { expected, fixture, read, refusalOf, saved } from "./support.js";

const MIB = 2 ** 20;
const SETTINGS = { seed: 5, numRuns: Number(process.env.TAMECERT_DAMAGE_RUNS ?? 40) };
const place = fc.noBias(fc.nat(2 ** 30));

function flipped(bytes, at) {
  const copy = Buffer.from(bytes);
  copy[at % copy.length] ^= 0x10;
  return copy;
}

async function readAll(bytes) {
  const data = await openData(saved(bytes));
  const wanted = data.columns.map(({ kind = "texts" }, index) => ({ index, kind }));
  for await (const { rows } of data.batches(wanted)) expect(rows).toBeGreaterThan(0);
}

const isRefusal = (error) => expect(error).toBeInstanceOf(Refusal);

describe.each([
  "snappy.parquet",
  "zstd.parquet",
  "pages-v1.parquet",
  "hub.parquet",
  "stored.npz",
  "deflated.npz",
  "titled.xlsx",
])("%s", (name) => {
  const bytes = readFileSync(fixture(name));

  it("is refused if it is cut short", () =>
    fc.assert(
      fc.asyncProperty(place, (at) => refusalOf(saved(bytes.subarray(0, at % bytes.length))).then(Boolean)),
      SETTINGS,
    ));

  it("ends in rows or a refusal if a bit is flipped", { timeout: 60_000 }, () =>
    fc.assert(
      fc.asyncProperty(place, (at) =>
        readAll(flipped(bytes, at))
          .catch(isRefusal)
          .then(() => true),
      ),
      SETTINGS,
    ),
  );
});

it("notices a changed value by its checksum", async () => {
  const archive = readFileSync(fixture("stored.npz"));
  const inArchive = archive.indexOf(Buffer.from(expected.npz.bytes));
  expect(await refusalOf(saved(flipped(archive, inArchive)))).toMatch(/a checksum is wrong/);
  const pages = readFileSync(fixture("pages-v2.parquet"));
  const inPage = pages.indexOf(Buffer.from(Float64Array.of(expected.parquet.double[0]).buffer));
  expect(await refusalOf(saved(flipped(pages, inPage)))).toMatch(/a checksum is wrong/);
});

it("refuses rows that follow the end of a gzip stream", async () => {
  const content = Buffer.concat([gzipSync("x,y\n1,2\n"), Buffer.of(0), gzipSync("3,4\n")]);
  expect(await refusalOf(saved(content))).toMatch(/more follows the end/);
});

it("refuses a file that changes while it is read", async () => {
  const path = saved("x,y\n1,2\n");
  const data = await openData(path);
  const reading = async () => {
    for await (const _ of data.batches([])) appendFileSync(path, "3,4\n");
  };
  await expect(reading()).rejects.toThrow(/changed while it was being read/);
});

describe("limits", { timeout: 60_000 }, () => {
  it.each([
    ["CSV", 'x,y\n1,2\n3,"', /row 3: a row may have at most 32 MiB. Look for a quote/],
    ["JSON Lines", '{"x": 1}\n{"x": "', /row 2: a row may have at most 32 MiB/],
  ])("a row of %s", async (_, start, message) => {
    expect(await refusalOf(saved(start + "a".repeat(33 * MIB)))).toMatch(message);
  });

  it("a file that packs too well", async () => {
    const member = gzipSync(`${" ".repeat(MIB)}\n`.repeat(8));
    const content = Buffer.concat([gzipSync("x,y\n1,2\n"), ...Array(1000).fill(member)]);
    expect(await refusalOf(saved(content))).toMatch(/unpacks to more than the limit of 32 MiB plus 500 times/);
  });

  it("a workbook with a stray cell in its far corner", async () => {
    expect(await refusalOf(fixture("far-cell.xlsx"))).toMatch(/spans more than 33,554,432 cells/);
  });

  it("a list nested without end", async () => {
    const path = saved(`{"x": ${"[".repeat(1e5)}1${"]".repeat(1e5)}}`);
    expect(await refusalOf(path, { x: "numbers" })).toMatch(/row 1, column "x": it holds a list/);
  });
});

it.each([
  ["\x93NUMPY\x01\x00", /single NumPy array/],
  [`PK\x05\x06${"\0".repeat(18)}`, /no NumPy arrays/],
  ["ARROW1\0\0", /Arrow or Feather/],
  ["\x80\x04\x95", /pickle/],
  ["\x28\xb5\x2f\xfd", /Zstandard/],
  ["\x89PNG\r\n\x1a\n", /one image/],
  ["version https://git-lfs.github.com/spec/v1\n", /git lfs pull/],
  ["<!DOCTYPE html>", /web page/],
  ['// rows\n{"x": 1}\n', /row 1: .* not a JSON object/],
])("says what else a file is: %j", async (start, message) => {
  expect(await refusalOf(saved(Buffer.from(start, "latin1")))).toMatch(message);
});

it("takes a header that begins like Parquet for text", async () => {
  expect(await read(saved("PAR1,y\na,b\n"))).toEqual({ PAR1: ["a"], y: ["b"] });
});
