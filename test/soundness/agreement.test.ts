import { expect, it } from "vitest";
import { decodeStatement } from "../../checker/format/statement.js";
import { checkPredicate } from "../../checker/kernel/statement.js";
import { BINARY, overstated, statementFor } from "./engine.js";
import { forRandomPrograms } from "./programs.js";

it("the kernel accepts the engine's proof of a random program, and the engine's own count supports its claims", () => {
  const structures = new Set();
  forRandomPrograms(4, 200, (program, { pick }) => {
    const hasClasses = program.outputs[0].node.facts.shape.at(-1) > 1;
    const task = hasClasses ? pick([BINARY, { kind: "multiclass", output: "y", axis: -1 }]) : BINARY;
    const { predicate } = decodeStatement(statementFor(program, task, { samples: 1000n }));
    structures.add(checkPredicate(predicate).structure);
    expect(overstated(predicate)).toEqual([]);
  });
  expect(structures.size).toBe(6);
});
