import { expect, it } from "vitest";
import { ceilingBuckets, logBuckets } from "../../../src/networks/blocks/relative.js";
import { fixture, readJson } from "../../import/huggingface/support.js";

/** From transformers; see make_families.py. */
const tables = readJson(fixture("buckets.json"));

it.each([
  ["encoder", logBuckets(16, 128), 15],
  ["decoder", logBuckets(32, 128), 31],
  ["deberta", ceilingBuckets(256, 512), Infinity],
])("sorts distances into transformers' buckets: %s", (name, bucketing, last) => {
  expect(tables[name].map((_, distance) => Math.min(bucketing(distance), last))).toEqual(tables[name]);
});
