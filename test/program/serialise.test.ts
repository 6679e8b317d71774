import { expect, it } from "vitest";
import { runProgram } from "../../src/interpreter/program.js";
import { Builder } from "../../src/program/builder.js";
import { serialise } from "../../src/program/serialise.js";
import { dataOf } from "../../src/program/value.js";

const programOf = (b, y) => ({ inputs: b.inputs, outputs: [{ name: "y", node: y.node }], definitions: b.definitions });
const run = (program, x) =>
  Array.from(runProgram(program, () => ({ shape: [], data: Float64Array.of(x) })).get("y").data);
const scalar = (b, name, value) => b.parameter({ name, type: "float32", shape: [] }, dataOf([value]));

it("writes equal layers once, with their parameters passed in from the top level", () => {
  const b = new Builder();
  let x = b.input({ name: "x", type: "float32", shape: [] });
  for (const weight of [2, 3, 4]) {
    x = b.compose("layer", `layer ${weight}`, () => {
      const scaled = b.compose("scale", "", () => x.mul(scalar(b, `w${weight}`, weight)));
      return scaled.add(1).gate("relu");
    });
  }
  const { definitions, derivation } = serialise(programOf(b, x));
  expect(definitions.map(({ name }) => name)).toEqual(["scale", "std:relu", "layer"]);
  expect(derivation.map(({ op }) => op).join(" ")).toBe("input parameter call parameter call parameter call");
  expect(run(programOf(b, x), 1)).toEqual([((1 * 2 + 1) * 3 + 1) * 4 + 1]);
});

it("gives a definition every value that is read after it as a result", () => {
  const b = new Builder();
  const x = b.input({ name: "x", type: "float32", shape: [] });
  const [square, cube] = b.compose("powers", "", () => [x.pow(2), x.pow(3), x.pow(4)]);
  const program = programOf(b, cube.sub(square));
  expect(serialise(program).derivation.at(-1).premises).toEqual(["s2:1", "s2"]);
  expect(run(program, 3)).toEqual([18]);
});

it("names unequal bodies apart, and keeps std: for the standard gates", () => {
  const b = new Builder();
  const x = b.input({ name: "x", type: "float32", shape: [] });
  const y = [1, 2, 1].reduce((u, n) => b.compose("std:relu", "", () => u.add(n)), x);
  expect(serialise(programOf(b, y)).definitions.map(({ name }) => name)).toEqual(["own:relu", "own:relu#2"]);
});

it("solves a fixed point", () => {
  const b = new Builder();
  const x = b.input({ name: "x", type: "float32", shape: [] });
  const z = b.fixedPoint([], (z) => z.mul(scalar(b, "w", 0.75)).add(x));
  expect(run(programOf(b, z), 2)[0]).toBeCloseTo(2 / (1 - 0.75), 10);
  expect(z.facts.degree).toBeNull();
});
