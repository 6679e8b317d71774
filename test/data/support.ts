import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll, expect } from "vitest";
import { Refusal } from "../../src/base/errors.js";
import { openData } from "../../src/data/index.js";

export const fixture = (name) => fileURLToPath(new URL(`fixtures/${name}`, import.meta.url));
export const expected = JSON.parse(readFileSync(fixture("expected.json"), "utf8"));

const scratch = mkdtempSync(join(tmpdir(), "tamecert-data-"));
afterAll(() => rmSync(scratch, { recursive: true }));

export function folderOf(files) {
  const folder = mkdtempSync(join(scratch, "case-"));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

export const saved = (content, name = "data.csv") => join(folderOf({ [name]: content }), name);

function plain(column) {
  if (column.kind === "numbers") return Array.from(column.values, (value) => (Number.isNaN(value) ? null : value));
  if (column.kind === "texts") return Array.from(column.codes, (code) => column.values[code]);
  return column.values.map((bytes) => Buffer.from(bytes).toString("hex"));
}

/** Whole columns by name, with null for what is missing. Without `kinds`, all of them, as the file says or as texts. */
export async function read(path, kinds, verbatim = false, reading = {}) {
  const data = await openData(path, reading);
  const names = data.columns.map(({ name }) => name);
  const asked = kinds ?? Object.fromEntries(data.columns.map(({ name, kind }) => [name, kind ?? "texts"]));
  expect(names).toEqual(expect.arrayContaining(Object.keys(asked)));
  const wanted = Object.entries(asked).map(([name, kind]) => ({ index: names.indexOf(name), kind, verbatim }));
  const batches = [];
  for await (const batch of data.batches(wanted)) batches.push(batch);
  return Object.fromEntries(
    Object.keys(asked).map((name, place) => [name, batches.flatMap(({ columns }) => plain(columns[place]))]),
  );
}

export async function refusalOf(path, kinds) {
  const error = await read(path, kinds).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(Refusal);
  return error.message;
}
