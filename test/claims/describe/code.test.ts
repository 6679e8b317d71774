import { describe, expect, it } from "vitest";
import { talliedBits } from "../../../checker/kernel/index.js";
import { seeded } from "../../import/onnx/mutation.js";
import { decode, encode } from "./code.js";
import { checkersBits, described, safetensors, textOf } from "./support.js";

const random = seeded(1);
const below = (count) => Math.floor(random() * count);
const listOf = (length, make) => Array.from({ length }, make);

/** Makes a file by following random pieces, and gives those too. */
function randomCase() {
  const reference = below(4) === 0 ? {} : { main: Uint8Array.from(listOf(below(200), () => below(256))), other: "abc" };
  const known = textOf(reference);
  const pools = listOf(1 + below(5), () => ({ width: 2 ** below(4), tally: below(2) === 0 }));
  const alphabets = pools.map(({ width }) => {
    const zeros = below(8 * width + 1);
    const byteAt = (_, lane) => (below(256) << Math.min(8, Math.max(0, zeros - 8 * lane))) & 255;
    return listOf(1 + below(9), () => listOf(width, byteAt));
  });
  // The header holds the file's size, which isn't known yet, so nothing copies from it.
  const source = [...known, ...listOf(9, () => Number.NaN)];
  const pieces: object[] = [{ pool: pools.length, count: "9" }];
  let distance = known.length;
  for (const pool of [...pools.keys(), ...listOf(below(10), () => below(pools.length))]) {
    const count = 1 + below(40);
    pieces.push({ pool, count: String(count) });
    for (let left = count; left > 0; left--) source.push(...alphabets[pool][below(1 + below(alphabets[pool].length))]);
    const tried = below(2) === 0 && distance > 0 ? distance : 1 + below(source.length);
    const [from, length] = [source.length - tried, 1 + below(60)];
    if (source.slice(from, from + length).some(Number.isNaN)) continue;
    distance = tried;
    pieces.push({ from: String(from), length: String(length) });
    for (let index = 0; index < length; index++) source.push(source[from + index]);
  }
  const model = { main: Uint8Array.from(source.slice(known.length + 9)) };
  return { plan: { pools: [...pools, { width: 1, tally: below(2) === 0 }], pieces }, model, reference };
}

function expectRebuilt(plan, bits, model, reference) {
  const [text, known] = [textOf(model), textOf(reference)];
  const following = listOf(below(30), () => below(2)).join("");
  const code = encode(plan, text, known.length, following);
  expect(code.length).toBe(bits);
  expect(decode(code + following, known)).toEqual({ text, used: bits });
}

describe("the code behind a description", () => {
  it("rebuilds random texts from exactly the bits that the checker counts", { timeout: 60_000 }, async () => {
    for (let trial = 0; trial < 300; trial++) {
      const { plan, model, reference } = randomCase();
      expectRebuilt(plan, await checkersBits(plan, model, reference), model, reference);
    }
  });

  it("rebuilds a folder from the bits that the engine states", async () => {
    const frozen = Float32Array.from(listOf(100, random));
    const reference = { "config.json": '{"labels": 2}', "model.safetensors": safetensors({ frozen }) };
    const head = Float32Array.from(listOf(200, () => (below(5) - 2) / 4));
    const model = { "config.json": '{"labels": 17}', "z.txt": "", "model.safetensors": safetensors({ head, frozen }) };
    const description = await described(model, reference);
    expectRebuilt(description, Number(description.bits), model, reference);
  });

  it("keeps Kraft's inequality over all that a small tallied pool can hold", () => {
    const [n, v] = [6, 2];
    let sum = 0;
    for (let all = 0; all < 2 ** (n * v); all++) {
      const values = listOf(n, (_, index) => (all >> (v * index)) & 3);
      const counts = [...new Set(values)].map((value) => values.filter((other) => other === value).length);
      sum += 2 ** (10 - Number(talliedBits(counts, BigInt(v))));
    }
    expect(sum).toBeGreaterThan(0.3);
    expect(sum).toBeLessThanOrEqual(1);
  });
});
