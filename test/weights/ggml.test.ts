import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { fileSource } from "../../src/base/source.js";
import { storedValue } from "../../src/interpreter/stored.js";
import { Builder } from "../../src/program/builder.js";
import { sizeOf } from "../../src/program/shape.js";
import { packedBlocks } from "../../src/weights/ggml.js";
import { readGguf } from "../../src/weights/gguf.js";
import { root } from "../support/shared.js";

const fixture = (name) => join(root, "test/import/gguf/fixtures", name);
/** From the gguf package; see test/import/gguf/make_fixtures.py. */
const expected = JSON.parse(readFileSync(fixture("expected.json"), "utf8")).blocks;
const { tensors } = readGguf(fileSource(fixture("blocks.gguf"), "blocks.gguf"));

const bitsOf = (type) => (type.startsWith("choice:") ? Math.log2(type.slice(7)) : Number(/\d+/.exec(type)));

it.each(tensors)("$name unpacks as in the gguf package, from fields that fill its bytes", (tensor) => {
  const builder = new Builder();
  let bits = 0;
  const weight = packedBlocks(
    tensor.name,
    tensor.shape,
    tensor.blocks,
    tensor,
  )(({ type, shape, data }) => {
    bits += bitsOf(type) * sizeOf(shape);
    return builder.constant(data.values(), shape);
  });
  const { data } = storedValue(weight);
  const values = expected[tensor.name];
  expect(Math.max(...values.map((value, index) => Math.abs(value - data[index])))).toBeLessThan(
    1e-5 * Math.max(...values.map(Math.abs)),
  );
  expect(bits).toBe(8 * tensor.count);
});
