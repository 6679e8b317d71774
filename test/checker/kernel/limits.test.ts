import { describe, expect, it } from "vitest";
import { limits } from "../../../checker/kernel/limits.js";
import { resolve } from "../../../checker/kernel/scopes.js";
import { heldWork, plannedWork } from "../../../checker/kernel/work.js";
import { assemble, step } from "../../support/assembler.js";
import { analysisOf, claiming, doubling, expectRejected, HERE, network, rejects, twins } from "./harness.js";

const route = (s, fields) => s.route([s.input([1])], { ...HERE, ...fields });
const trapped = (fields) => ({
  name: "f",
  form: "trapped",
  a: [],
  p: ["0"],
  between: ["0", "2"],
  initial: "1",
  ...fields,
});
const chain = (s, link) => s.add("chain", [s.input()], { ...HERE, reals: [], links: [trapped(link)], result: [] });

function nested(s, depth) {
  s.define("d1", ["u"], [], ["u"]);
  for (let n = 2; n <= depth; n++) s.define(`d${n}`, ["u"], [step("out", "call", ["u"], { definition: `d${n - 1}` })]);
  s.call(`d${depth}`, [s.input()], HERE);
}

/** A step whose degree has that many bits. */
function squared(s, bits) {
  let u = s.parameter();
  for (let left = bits - 2; left > 0; left -= 6) u = s.add("power", [u], { exponent: 2 ** Math.min(left, 6) });
  s.add("multiply", [u, u], HERE);
}

describe("limits", () => {
  it.each([
    ["callDepth", nested],
    ["rank", (s, rank) => s.input(Array(rank).fill(1), HERE)],
    ["degreeBits", squared],
    ["numberLength", (s, length) => s.input([1], { ...HERE, type: `choice:${"9".repeat(length)}` })],
    ["numberLength", (s, length) => chain(s, { between: ["0", "9".repeat(length)] })],
    ["decimalExponent", (s, exponent) => chain(s, { initial: `1e-${exponent}` })],
    ["trapLength", (s, length) => chain(s, { p: Array(length).fill("0") })],
    ["treeDepth", (s, depth) => route(s, { depth, name: "t" }) && s.input()],
    ["categories", (s, count) => route(s, { numeric: 0, categories: [count] })],
  ])("%s is reached and not passed (%#)", async (name, write) => {
    expect(analysisOf((s) => write(s, limits[name])).hasNumber).toBe(true);
    await rejects((s) => write(s, limits[name] + 1), "it", `the limit ${name} is ${limits[name]}`, "limit");
  });

  it("tensorSize", () =>
    twins((s, length) => s.input([1e15, length], HERE), 1e15, 2e15, "the limit tensorSize", "limit"));

  it("routings", () => {
    const write = (count) => (s) => {
      const x = s.input();
      for (let n = 0; n < count; n++) s.route([x]);
    };
    expect(analysisOf(write(limits.routings)).parameters).toBe(BigInt(limits.routings));
    expect(() => analysisOf(write(limits.routings + 1))).toThrow("the limit routings");
  });

  it("stages", () => {
    const dimension = { kind: "vc", bound: "1", stages: Array.from({ length: limits.stages + 1 }, (_, n) => n + 1) };
    const predicate = claiming(network("relu", [1, 1]), { dimension });
    return expectRejected(predicate, "claims.dimension.bound", "the limit stages", "limit");
  });
});

describe("work", () => {
  const linear = { name: "g", form: "linear", a: [["1", "u"]], b: [["1", "u", "u"]], initial: "0" };
  const links = [linear, trapped({ a: [["1"]], p: ["0", "0"] })];

  it.each([
    [step("s", "add", ["a", "b"]), 2],
    [step("s", "constant", [], { values: ["1", "2", "3"] }), 3],
    [step("s", "power", ["a"], { exponent: 3 }), 25],
    [step("s", "power", ["a"], { exponent: -1e9 }), 513],
    ...["exp", "log", "rsqrt"].map((op) => [step("s", op, ["a"]), 33]),
    [step("s", "chain", ["a"], { reals: [{}], links, result: [["1", "f"]] }), 1 + 32 * (2 + 2 + 5 + 3 + 2)],
    [step("s", "route", ["a"], { categories: [3, 65] }), 4],
  ])("planned for %j is %i", (planned, work) => {
    expect(plannedWork(planned)).toBe(work);
  });

  it("held is the rank, and a unit for each 128 bits of the degree", () => {
    const degrees = [0n, 2n ** 127n - 1n, 2n ** 127n, 2n ** 1000n];
    expect(degrees.map((degree) => heldWork({ shape: [1, 1], degree }))).toEqual([2, 2, 3, 9]);
  });

  it("and steps are counted before expanding", () => {
    const scope = resolve(assemble((s) => doubling(s, 3, [step("out", "negate", ["u"])])));
    // 15 calls, each with a premise and a result; 8 negations; and the input.
    expect(scope).toMatchObject({ steps: 24, work: 38, depth: 4 });
  });

  it("stops wide steps before expanding", () => {
    const wide = step("out", "concatenate", Array(1000).fill("u"), { axis: 0 });
    return rejects((s) => doubling(s, 13, [wide]), "d13/second", "the limit work", "limit");
  });

  it("stops long lists of conditions", () => {
    const frozen = step("out", "frozen", [], { name: "f".repeat(60_000), shape: [1], range: "[0, 1]" });
    expect(analysisOf((s) => doubling(s, 8, [frozen])).conditions).toHaveLength(256);
    expect(() => analysisOf((s) => doubling(s, 9, [frozen]))).toThrow("the limit work");
  });
});
