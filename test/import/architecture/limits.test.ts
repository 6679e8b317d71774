import { describe, expect, it } from "vitest";
import { unroll } from "../../../src/layers/recurrence.js";
import { Builder } from "../../../src/program/builder.js";
import { linear, network, summaryOf } from "./support.js";

describe("a chain's coefficients", () => {
  /** Each chain has 18 coefficients: its derivative's 16, its initial value and its result's. */
  const chainOf = (seed) => {
    const derivative = Array.from({ length: 16 }, (_, power) => `${seed * 16 + power + 1}/9973*x^${power}`).join(" + ");
    return { chain: [{ name: "f", derivative, initial: 0 }] };
  };
  const kindsOf = async (seeds, more = {}) => {
    const gates = Object.fromEntries(seeds.map((seed, at) => [`g${at}`, chainOf(seed)]));
    const nodes = [linear(1), ...Object.keys(gates).map((gate) => ({ gate }))];
    return (await summaryOf(network(nodes, { gates, ...more }))).conditions.map(({ kind }) => kind);
  };
  const upTo = (length) => Array.from({ length }, (_, at) => at);

  it("are a frozen condition once they pass the limit on literals", async () => {
    expect(await kindsOf(upTo(56))).not.toContain("frozen");
    expect(await kindsOf(upTo(57))).toContain("frozen");
    expect(await kindsOf(upTo(57), { task: "regression" })).toContain("frozen");
  });

  it("count once for equal chains", async () => {
    expect(await kindsOf(upTo(57).fill(0))).not.toContain("frozen");
  });
});

it("refuses a recurrence that is too long after its second step", () => {
  const builder = new Builder();
  const sequence = builder.input({ name: "x", type: "float32", shape: [10_000_000, 1] });
  let steps = 0;
  const cell = (x, [h]) => {
    steps++;
    return [x.add(h)];
  };
  expect(() => unroll(cell, sequence, [builder.lift(0)], { name: "cell", label: "rnn" })).toThrow(
    /passes 500,000 steps/,
  );
  expect(steps).toBe(2);
});
