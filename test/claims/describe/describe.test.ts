import { describe, expect, it } from "vitest";
import { seeded } from "../../import/onnx/mutation.js";
import { floats, message, model, Stored } from "../../import/onnx/write.js";
import { bitsOf, described, safetensors } from "./support.js";

const random = seeded(2);
const noise = (length) => Float32Array.from({ length }, () => random() - 0.5);
/** Four values, so two bits each. */
const coarse = (length) => Float32Array.from({ length }, () => Math.floor(4 * random()) / 2 - 1);
const words = (count) => Array.from({ length: count }, () => random().toString(36).slice(2, 8)).join(" ");
const [a, b, c] = [noise(50_000), noise(30_000), noise(7)];
const base = {
  "config.json": `{"words": "${words(200)}"}`,
  "model.safetensors": safetensors({ a, b, c }),
  "vocab.txt": words(5000),
};

describe("copies", () => {
  it("takes an unchanged folder in one piece", async () => {
    expect(await described(base, base)).toMatchObject({ pools: [], pieces: [{ from: "0" }] });
  });

  it("finds tensors under other names, in another order and in other shards", async () => {
    const shards = { "1.safetensors": safetensors({ c, second: b }), "2.safetensors": safetensors({ first: a }) };
    expect(await bitsOf({ "config.json": base["config.json"], ...shards }, base)).toBeLessThan(1500);
  });

  it("finds a base under base/", async () => {
    const moved = Object.entries(base).map(([name, bytes]) => [`base/${name}`, bytes]);
    expect(await bitsOf({ "adapter_config.json": "{}", ...Object.fromEntries(moved) }, base)).toBeLessThan(700);
  });

  it("finds tensors that were joined into one, and those of a file in no known format", async () => {
    const joined = { main: safetensors({ all: Float32Array.from([...b.subarray(999), ...a]) }) };
    const unknown = Buffer.concat([Buffer.from("odd"), Buffer.from(a.buffer), Buffer.from(b.buffer)]);
    expect(await bitsOf(joined, { unknown })).toBeLessThan(900);
  });

  it("pays once for a tensor that is stored twice", async () => {
    const once = await bitsOf({ main: safetensors({ a, c }) });
    expect(await bitsOf({ main: safetensors({ a, c, tied: a }) })).toBeLessThan(once + 400);
  });

  it("pays only for the changed rows of a table", async () => {
    const table = a.slice();
    for (const at of [0, 20_000, 49_950]) table.set(noise(50), at);
    const changed = { ...base, "model.safetensors": safetensors({ a: table, b, c }) };
    expect(await bitsOf(changed, base)).toBeLessThan(150 * 32 + 250);
  });

  it("pays only for the edits to a text", async () => {
    const vocabulary = base["vocab.txt"];
    const edited = { ...base, "vocab.txt": `${vocabulary.slice(0, 9000)}[NEW]${vocabulary.slice(9100)}` };
    expect(await bitsOf(edited, base)).toBeLessThan(300);
  });

  it("takes a long run inside noise for next to nothing", async () => {
    const padded = Float32Array.from([...c, ...new Float32Array(200_000).fill(0.1), ...b]);
    expect(await bitsOf({ main: safetensors({ padded }) })).toBeLessThan(32 * b.length + 1500);
  });
});

describe("pools", () => {
  it("codes a large tensor that is nearly all zeros by where its few values are", async () => {
    const sparse = new Float32Array(2_000_000);
    for (let left = 20; left > 0; left--) sparse[Math.floor(random() * sparse.length)] = 1;
    const [before, after] = [sparse.map(() => 3), sparse].map((values) => ({ main: safetensors({ values }) }));
    expect(await bitsOf(after, before)).toBeLessThan(1500);
  });

  const stored = (values) => floats([...values]);
  const packed = (values) => new Uint8Array(values.buffer);
  const withGraph = (graph) => ({ main: model({ nodes: ["y = Identity(w)"], ...graph }) });
  const external = [
    [13, message([1, "location"], [2, "./w.bin"])],
    [14, 1],
  ];
  const forms = {
    "raw data": (values) => withGraph({ stored: { w: stored(values) } }),
    float_data: (values) =>
      withGraph({ stored: { w: new Stored("float32", [values.length], [], [[4, packed(values)]]) } }),
    "a Constant": (values) => withGraph({ nodes: [["y = Constant()", { value: stored(values) }]] }),
    "a branch": (values) =>
      withGraph({ nodes: [["y = If(x)", { then_branch: { stored: { w: stored(values) }, nodes: [] } }]] }),
    "external data": (values) => ({
      ...withGraph({ stored: { w: new Stored("float32", [values.length], [], external) } }),
      "w.bin": packed(values),
    }),
    safetensors: (values) => ({ main: safetensors({ values }) }),
  };

  it.each(Object.entries(forms))("codes coarse weights in %s at their entropy", async (_, write) => {
    const { bits, pools } = await described(write(coarse(3000)), write(noise(3000)));
    expect(pools).toEqual([{ width: 4, tally: true }]);
    expect(Number(bits)).toBeLessThan(2 * 3000 + 130);
  });

  it("drops the trailing zeros of values that are too varied to tally", async () => {
    const short = new Float32Array(Int32Array.from({ length: 300 }, () => (random() * 2 ** 12) << 20).buffer);
    const { bits, pools } = await described(forms.safetensors(short), forms.safetensors(noise(300)));
    expect(pools).toEqual([{ width: 4, tally: false }]);
    expect(Number(bits)).toBeLessThan(12 * 300 + 60);
  });

  it("shares a pool between like tensors, and not with an unlike one", async () => {
    const write = (make, last) => ({ main: safetensors({ p: make(300), q: make(300), r: make(300), last }) });
    const sparse = Float32Array.from({ length: 3000 }, () => (random() < 0.2 ? 3 : 7));
    const { pools, pieces } = await described(write(coarse, sparse), write(noise, noise(3000)));
    expect(pools).toHaveLength(2);
    expect(pieces.slice(1).map(({ count }) => count)).toEqual(["900", "3000"]);
  });
});

describe("past the checker's limits", () => {
  const zerosLike = (tensors) => ({
    main: safetensors(
      Object.fromEntries(Object.entries(tensors).map(([name, { length }]) => [name, new Float32Array(length).fill(9)])),
    ),
  });

  it("tallies only as many rare elements as are allowed", async () => {
    const tensors = { p: coarse(900_000), q: coarse(900_000) };
    const { pools } = await described({ main: safetensors(tensors) }, zerosLike(tensors));
    expect(pools.map(({ tally }) => tally).sort()).toEqual([false, true]);
  });

  it("codes a tensor of too many values plainly", async () => {
    const tensors = { p: noise(600_000) };
    expect((await described({ main: safetensors(tensors) }, zerosLike(tensors))).pools).toEqual([
      { width: 4, tally: false },
    ]);
  });

  it("keeps to the limit on pieces", async () => {
    const before = noise(500_000);
    const after = before.map((value, index) => (index % 8 === 0 ? random() : value));
    const { pieces, bits } = await described(...[after, before].map((values) => ({ main: safetensors({ values }) })));
    expect(pieces.length).toBeLessThanOrEqual(100_000);
    expect(Number(bits)).toBeLessThan(0.4 * 32 * before.length);
  });

  it("describes empty and damaged files", async () => {
    expect(await bitsOf({ main: "", cut: safetensors({ a }).subarray(0, 100) })).toBeLessThan(1100);
  });
}, 60_000);
