/** The signer has a valid key, and changes one field of the engine's certificate. */
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { verify } from "../../checker/index.js";
import gates from "../../rules/gates.json";
import { signed, signer } from "../../scripts/vectors/sample.js";
import { besselJ, declaredAnalytic, series } from "../../src/layers/analytic.js";
import { between } from "../../src/program/facts/range.js";
import { root } from "../support/shared.js";
import { BINARY, overstated, programOf, statementFor } from "./engine.js";
import { mutants } from "./mutants.js";

const MULTICLASS = { kind: "multiclass", output: "y", axis: -1 };
const UNIT = { range: "[-1, 1]" };
const erf = gates
  .find(({ definition }) => definition.name === "std:erf")
  .definition.steps.find(({ op }) => op === "chain");

const MODELS = {
  "a ReLU network under a softmax": [
    ({ builder, input, parameter }) => {
      const layer = (x) => builder.compose("layer", "layer", () => x.contract(parameter([3, 3])).gate("relu"));
      return layer(layer(input([1, 3]))).gate("softmax");
    },
    { ...MULTICLASS, head: "std:softmax" },
    { samples: 10n ** 6n, holdout: { samples: 872n, loss: "0.09" } },
  ],
  "a sine and a floor of bounded values": [
    ({ input, parameter }) => {
      const angle = input([2], UNIT)
        .mul(parameter([2], UNIT))
        .mul(5);
      return angle.sin().add(angle.floor()).sum(0);
    },
    BINARY,
  ],
  "a Pfaffian chain after a reparameterised scale": [
    ({ input, parameter }) =>
      input([2])
        .mul(parameter([2]).pow(2).add(0.5).rsqrt())
        .chain(erf)
        .sum(0),
    BINARY,
  ],
  "a regression over a frozen table": [
    ({ builder, input, parameter }) => {
      const table = builder.frozen({ name: "table", shape: [4, 2], ...UNIT });
      const output = table.gather(input([1], { type: "uint8" })).contract(parameter([2, 2]));
      const label = input([1, 2]);
      return [output, label, output.gate("squared-loss", label, 2)];
    },
    { kind: "regression", output: "y" },
  ],
  "trees that vote": [
    ({ builder, input, parameter }) => {
      const routing = {
        name: "trees",
        numeric: 2,
        categories: [3],
        comparison: "<",
        threshold: "float32",
        trees: 2,
        splits: 5,
      };
      const votes = parameter([7], { type: "choice:3" }).gather(builder.route(routing, input([3])));
      return builder.lift(1).broadcast([2]).scatterAdd(votes, 3);
    },
    MULTICLASS,
  ],
  "a Bessel function of a trained frequency": [
    ({ input, parameter }) => besselJ(input([1], UNIT).mul(parameter([1], UNIT)), 1),
    BINARY,
  ],
  "a logarithm's series and a declared function of the input": [
    ({ input, parameter }) => {
      const x = input([1], { range: "[0.5, 1.5]" });
      const log = series(x, { centre: "1", first: 1, stride: 1, initial: "1", p: ["0", "-1"], q: ["1", "1"] });
      // The box has room to spare, since the engine's ranges are a little wider than the kernel's.
      return declaredAnalytic("f", [x, log], [between(0, 2), between(-4, 4)]).mul(parameter([1]));
    },
    BINARY,
  ],
  "a fixed point": [
    ({ builder, input, parameter }) => {
      const [x, w] = [input([1]), parameter([1])];
      return builder.fixedPoint([1], (z) => z.mul(w).add(x).abs());
    },
    BINARY,
  ],
};

/** A careful forger states as little of each step as the format allows, so that no stated fact betrays the change. */
function vague(statement) {
  const copy = structuredClone(statement);
  for (const stated of copy.predicate.derivation.flatMap(({ conclusions = [] }) => conclusions)) {
    Object.assign(stated, { range: "(-inf, inf)", finite: false, structure: "P(R_an)", degree: null });
  }
  return copy;
}

function* forgeries(honest) {
  for (const mutant of mutants(honest)) if (/\/conclusions/.test(mutant[0])) yield mutant;
  for (const mutant of mutants(vague(honest))) if (!/\/conclusions/.test(mutant[0])) yield mutant;
}

async function expectNoGain(honest, attempts) {
  const survivors = [];
  // Ed25519 takes far longer than replay, and a signature can only add a reason to reject, so it is waived here.
  for (const [change, statement] of attempts) {
    const verdict = await verify({ statement, signatures: [] }, { noSignature: true, allow: ["all"] });
    if (verdict.ok) survivors.push([change, statement]);
    else expect(verdict.errors[0].code, change).toMatch(/^(proof|limit|digest)$/);
  }
  for (const [change, { predicate }] of survivors) expect(overstated(predicate), change).toEqual([]);
  expect(survivors.length).toBeLessThan(attempts.length / 2);
  const [, last = honest] = survivors.at(-1) ?? [];
  expect(await verify(signed(last), { keys: [signer.pem], allow: ["all"] })).toMatchObject({ ok: true });
}

describe("each change is rejected, or claims no more than the engine derives", () => {
  it.each(Object.entries(MODELS))("%s", async (_, [build, task, wanted]) => {
    const honest = statementFor(programOf(build), task, wanted);
    await expectNoGain(honest, [...forgeries(honest)]);
  });

  // All the changes to all the examples take minutes. TAMECERT_EVERY_FORGERY=1 tries them.
  const stride = process.env.TAMECERT_EVERY_FORGERY ? 1 : 23;
  const examples = join(root, "certificates/examples");
  it.each(readdirSync(examples).filter((name) => name.endsWith(".json")))("%s", async (name) => {
    const { statement } = JSON.parse(readFileSync(join(examples, name), "utf8"));
    await expectNoGain(
      statement,
      [...forgeries(statement)].filter((_, index) => index % stride === 0),
    );
  });
});

it("would notice each claim that is stronger than the engine's", () => {
  const [build, task, wanted] = MODELS["a ReLU network under a softmax"];
  const { predicate } = statementFor(programOf(build), task, wanted);
  const { claims } = predicate;
  const less = (count) => String(BigInt(count) - 1n);
  expect(overstated(predicate)).toEqual([]);
  Object.assign(claims, { structure: "R_alg", parameters: less(claims.parameters), conditions: [] });
  claims.dimension.bound = less(claims.dimension.bound);
  Object.assign(claims.samples, { real: less(claims.samples.real), stored: less(claims.samples.stored) });
  claims.holdout.bound = "0.115";
  expect(overstated(predicate)).toEqual([
    "structure",
    "parameters",
    "conditions",
    "dimension",
    "realSamples",
    "storedSamples",
    "holdout",
  ]);
});
