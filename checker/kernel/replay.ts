import { located, refuse } from "../base/rejection.js";
import type { Proof } from "../format/types.js";
import type { Analysis } from "./analysis.js";
import { Expansion } from "./expansion.js";
import type { Facts } from "./facts.js";
import { resolve } from "./scopes.js";
import { structureName } from "./structure.js";
import { tallyUp } from "./tally.js";
import { buildLoss } from "./task.js";

function outputsOf({ outputs }: Proof, expansion: Expansion): Facts[] {
  if (new Set(outputs.map(({ name }) => name)).size !== outputs.length) refuse("their names must be unique");
  return outputs.map(({ step }) => expansion.facts(step));
}

/** Replays a decoded proof, builds its loss and counts. Throws a `Rejection` at the first step that fails. */
export function analyse(proof: Proof): Analysis {
  const expansion = new Expansion(resolve(proof));
  const outputs = located("outputs", "the outputs", () => outputsOf(proof, expansion));
  const loss = located("task", `the ${proof.task.kind} task`, () => buildLoss(proof, outputs, expansion));
  const tally = tallyUp(expansion.program, loss);
  const { inventory } = expansion;
  return {
    // A classification's scores are an output or upstream of one, so only a regression's loss can add to this.
    structure: structureName(outputs.reduce((union, output) => union | output.structure, loss.tested.structure)),
    parameters: inventory.parameters,
    bits: inventory.bits,
    fixedScalars: inventory.fixedScalars,
    excessCoefficients: inventory.excessCoefficients,
    conditions: inventory.conditions,
    inputs: inventory.inputs.filter(({ facts }) => facts !== loss.label).map(({ name, shape }) => ({ name, shape })),
    loss: loss.name,
    scale: loss.scale,
    dimensionKind: loss.kind,
    deltaDivisors: inventory.deltaDivisors,
    hasNumber: tally.hasNumber,
    tally,
  };
}
