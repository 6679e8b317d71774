import { expect } from "vitest";
import { verify } from "../../../checker/index.js";
import { Expansion } from "../../../checker/kernel/expansion.js";
import { show } from "../../../checker/kernel/range.js";
import { analyse } from "../../../checker/kernel/replay.js";
import { resolve } from "../../../checker/kernel/scopes.js";
import { structureName } from "../../../checker/kernel/structure.js";
import { cutStages, tallyUp } from "../../../checker/kernel/tally.js";
import { buildLoss } from "../../../checker/kernel/task.js";
import { assemble, predicateOf, publicKey, signed, step } from "../../support/assembler.js";

/** Signs the predicate, and checks it as an auditor would. */
export const verdictOf = (predicate) => verify(signed(predicate), { keys: [publicKey], allow: ["all"] });

export async function expectValid(predicate) {
  const verdict = await verdictOf(predicate);
  expect(verdict.errors).toBeUndefined();
  expect(verdict.checked).toMatchObject({ signature: true, proof: true });
  return verdict;
}

export async function expectRejected(predicate, at, message, code = "proof") {
  expect((await verdictOf(predicate)).errors).toEqual([{ code, at, message: expect.stringContaining(message) }]);
}

/** The sketch with the given claims, and otherwise the weakest. */
export function claiming(write, claims, dims) {
  const proof = assemble(write);
  return predicateOf(proof, analyse(proof), claims, dims);
}

export const accepts = (write) => expectValid(claiming(write));

/** For a proof that fails, so that its claims are never reached. */
export const unclaimed = (proof) => predicateOf(proof, { parameters: 0, bits: 0, dimensionKind: "vc" });

export const rejects = (write, at, message, code) => expectRejected(unclaimed(assemble(write)), at, message, code);

/** Marks the step at which `twins` expects the rejection. */
export const HERE = { id: "it" };

/** `write(sketch, value)` is accepted with the first value, and rejected at the step `it` with the second. */
export async function twins(write, good, bad, message, code) {
  await accepts((sketch) => write(sketch, good));
  await rejects((sketch) => write(sketch, bad), "it", message, code);
}

export const analysisOf = (write) => analyse(assemble(write));

/** What replay gives the sketch's output. */
export function factsOf(write) {
  const proof = assemble(write);
  const facts = new Expansion(resolve(proof)).facts(proof.outputs[0].step);
  return {
    shape: facts.shape,
    range: show(facts.range),
    finite: facts.finite,
    readsInput: facts.readsInput,
    structure: structureName(facts.structure),
    degree: facts.unknownDegree ? null : Number(facts.degree),
    level: facts.level,
  };
}

/** The theory's letters for each stage. Without `cuts`, each level is a stage. */
export function stagesOf(write, cuts) {
  const proof = assemble(write);
  const expansion = new Expansion(resolve(proof));
  const tally = tallyUp(expansion.program, buildLoss(proof, [], expansion));
  const stages = cutStages(tally, cuts ?? tally.levels.map((_, index) => index + 1));
  return stages.map((stage) => Object.fromEntries(Object.entries(stage).map(([key, value]) => [key, Number(value)])));
}

export const toNumber = ({ numerator, denominator }) => Number((numerator << 80n) / denominator) / 2 ** 80;

/** A fully connected network on an input of `widths[0]` numbers. */
export const network = (gate, widths) => (sketch) => {
  let layer = sketch.linear(sketch.input([1, widths[0]]), widths[1]);
  for (const units of widths.slice(2)) layer = sketch.linear(sketch.call(`std:${gate}`, [layer]), units);
  return widths.at(-1) === 1 ? {} : { kind: "multiclass", axis: -1 };
};

/** Calls a definition that expands to 2^levels copies of `steps`, which take `u`. */
export function doubling(sketch, levels, steps) {
  sketch.define("d0", ["u"], steps);
  for (let n = 1; n <= levels; n++) {
    const inner = { definition: `d${n - 1}` };
    sketch.define(`d${n}`, ["u"], [step("first", "call", ["u"], inner), step("second", "call", ["first"], inner)]);
  }
  return sketch.call(`d${levels}`, [sketch.input()]);
}
