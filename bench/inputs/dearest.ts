/** Certificates that stay just under the checker's limits, each as dear in one way as we know how to make it. */
import { inputLimits } from "../../checker/format/limits.js";
import { limits } from "../../checker/kernel/index.js";
import { description, routes, test } from "../../scripts/vectors/evidence.js";
import { halfPlanes, signed, subjectOf } from "../../scripts/vectors/sample.js";
import { certificate, list, type Op, stated, step, withEvidence, withSteps } from "./excesses.js";

const CALLS = 500;

/** One step, replayed on `u` as often as the limits on steps and work allow. `work` is what each is charged. */
function repeated(op: Op, premises: string[], fields: object, work: number, range: string, shape = [1, 1]): string {
  const most = Math.min(limits.expandedSteps, limits.work / work);
  const steps = list(Math.floor((0.99 * most) / CALLS) - 1, (n) => step(`s${n}`, op, premises, fields));
  const definition = { name: "d", premises: ["u", "v"], steps, results: ["u"] };
  const leaves = ["u", "v"].map((name) =>
    stated(name, "parameter", [], { name, type: "float32", shape, range }, shape),
  );
  const calls = list(CALLS, (n) => stated(`c${n}`, "call", ["u", "v"], { definition: "d" }, shape));
  return withSteps([...leaves, ...calls], [definition]);
}

/** Ends with full significands, the first far from 1, so that no arithmetic on them is short. */
const WIDE = `[${Math.PI * 1e-300}, ${Math.PI * 222}]`;
const NARROW = `[${1 + Math.PI / 1e5}, ${1 + Math.PI / 1e4}]`;

/** A hundred terms, each with the longest coefficient. */
const POLYNOMIAL = {
  reals: [],
  links: [{ name: "f", form: "linear", a: [], b: [], initial: "1" }],
  result: list(100, () => [`1.${"3".repeat(190)}e-400`]),
};

/**
 * A tower of tests, each at a level of its own, in the most stages, with each claim at another precision. No two stages
 * have the same parameters or degree, which starts at 64 to the power of `powers`.
 */
function levels(powers: number, height: number): string {
  const width = 987_654_321_987;
  const floor = (n: number): object[] => [
    step(`r${n}`, "reparameterise", ["w"]),
    step(`p${n}`, "multiply", [`s${n}`, `r${n}`]),
    step(`s${n + 1}`, "abs", [`p${n}`]),
  ];
  const steps = list(height, floor).flat();
  const wide = stated("q0", "parameter", [], { name: "wide", type: "float32", shape: [width] }, [width]);
  const raised = list(powers, (n) =>
    stated(n + 1 < powers ? `q${n + 1}` : "c0", "power", [`q${n}`], { exponent: 64 }, [width]),
  );
  const calls = list(CALLS, (n) => stated(`c${n + 1}`, "call", [`c${n}`, "q0"], { definition: "d" }, [width]));
  const perStage = Math.floor((CALLS * height) / limits.stages);
  const stages = [...list(limits.stages - 1, (n) => perStage * (n + 1)), CALLS * height + 1];
  const { derivation, claims } = halfPlanes().predicate;
  const large = (digits: number): string => "9".repeat(digits);
  return certificate({
    definitions: [{ name: "d", premises: ["s0", "w"], steps, results: [`s${height}`] }],
    derivation: [...derivation, wide, ...raised, ...calls],
    outputs: [{ name: "score", step: `c${CALLS}` }],
    claims: {
      ...claims,
      ...{ parameters: String(width + 3), bits: String(32 * (width + 3)) },
      dimension: { kind: "pseudo", bound: large(160), stages },
      samples: { real: large(180), stages, stored: large(180) },
      gap: { samples: large(200), real: "0.5", stages, stored: "0.5" },
    },
  });
}

/** As many steps written out as the limit on JSON values allows. */
function flat(): string {
  const count = Math.floor(inputLimits.values / 15);
  return withSteps(list(count, (n) => stated(`s${n}`, "negate", ["b"], {})));
}

/** Filled to nearly all the bytes allowed, which are hashed once for each signature. Only the last can be good. */
function manySignatures(text: string, isSigned: boolean): string {
  const subject = list(500, (n) => subjectOf(String(n).padEnd(inputLimits.text, "x"), ""));
  const statement = { ...JSON.parse(text).statement, subject };
  const signatures = list(inputLimits.signatures, (n) => {
    const isGood = isSigned && n === inputLimits.signatures - 1;
    return signed(isGood ? statement : { ...halfPlanes(), subject: [subjectOf(`${n}`, "")] }).signatures[0];
  });
  return JSON.stringify({ statement, signatures });
}

function parts(): string {
  const each = { by: "y", examples: "100000", errors: "50000", bound: "0.50668" };
  const [examples, errors] = [1e5, 5e4].map((count) => String(count * inputLimits.parts));
  return withEvidence(
    test({ examples, errors, bound: "1", parts: list(inputLimits.parts, (n) => ({ ...each, value: `${n}` })) }),
  );
}

function pieces(): string {
  const size = String(inputLimits.pieces - 9);
  const all = list(inputLimits.pieces, (n) => ({ pool: n % inputLimits.pools, count: "1" }));
  const pools = list(inputLimits.pools, () => ({ width: 1, tally: true }));
  return withEvidence(
    routes({ described: "1" }),
    description({ pieces: all, pools, bits: "9999999" }),
    (_, { subject }) => Object.assign(subject[0]!.annotations, { size }),
  );
}

export const PASSES = /"ok":true/;
/** The claims are those of another program, and are looked at only once every step is replayed. */
const REPLAYED = /"at":"claims\./;

/** Each with how its check must end, so that an early refusal can't pass for speed. */
export const DEAREST: Record<string, [write: () => string, prints: RegExp]> = {
  products: [() => repeated("contract", ["u", "v"], {}, 4, WIDE), REPLAYED],
  sums: [() => repeated("add", ["u", "v"], {}, 4, WIDE), REPLAYED],
  powers: [() => repeated("power", ["u"], { exponent: 64 }, 515, NARROW), REPLAYED],
  reciprocals: [() => repeated("reciprocal", ["u"], {}, 3, WIDE), REPLAYED],
  roots: [() => repeated("rsqrt", ["u"], {}, 35, WIDE), REPLAYED],
  exponentials: [() => repeated("exp", ["u"], {}, 35, `[${-Math.PI * 222}, ${Math.PI * 222}]`), REPLAYED],
  logarithms: [() => repeated("log", ["u"], {}, 35, WIDE), REPLAYED],
  ranks: [
    () =>
      repeated(
        "contract",
        ["u", "v"],
        {},
        12,
        WIDE,
        list(10, () => 2),
      ),
    REPLAYED,
  ],
  chains: [() => repeated("chain", ["u"], POLYNOMIAL, 3 + 32 * 101, WIDE), REPLAYED],
  levels: [() => levels(19, 330), PASSES],
  degrees: [() => levels(1360, 76), PASSES],
  steps: [flat, PASSES],
  objects: [() => withSteps(list(inputLimits.values / 2 - 500, () => ({}))), /op is missing/],
  "bad signatures": [() => manySignatures(certificate({}), false), /"code":"signature"/],
  signatures: [() => manySignatures(certificate({}), true), PASSES],
  "levels and signatures": [() => manySignatures(levels(19, 330), true), PASSES],
  parts: [parts, PASSES],
  tail: [
    () =>
      withEvidence(test({ examples: "4000000000000", errors: "2000000000000", bound: "0.500000411214", parts: [] })),
    PASSES,
  ],
  pieces: [pieces, PASSES],
};
