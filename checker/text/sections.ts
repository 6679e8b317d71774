/** What a verdict says, in plain words. The terminal and the browser page only lay it out. */

import { plural, showBytes, showCount } from "../base/numbers.js";
import type { DimensionKind, StructureName } from "../format/types.js";
import type { ProvedSummary, Summary } from "../verdict/types.js";
import { conditionsSection } from "./assumptions.js";
import { leastSample } from "./capacity-lead.js";
import { evidenceSections } from "./evidence.js";
import { clipped, quoted, type Row, type Section, some } from "./rows.js";

export const hasProof = (summary: Summary): summary is ProvedSummary => summary.structure !== null;

const STRUCTURES: Record<StructureName, string> = {
  R_alg: "polynomials and comparisons",
  R_exp: "polynomials, comparisons, exp and log",
  R_an: "polynomials, comparisons, and analytic functions, such as sin, of bounded values",
  "R_an,exp": "polynomials, comparisons, exp, log, and analytic functions, such as sin, of bounded values",
  R_Pfaff: "polynomials, comparisons, and Pfaffian functions such as exp and erf",
  "P(R_an)":
    "polynomials, comparisons, Pfaffian functions such as exp and erf, and analytic functions, such as sin, of bounded values",
};

const DIMENSIONS: Record<DimensionKind, string> = {
  vc: "VC dimension",
  graph: "graph dimension, and so the Natarajan dimension,",
  pseudo: "pseudo-dimension",
};

function describeLoss({ loss, scale }: Summary): string {
  if (loss === "zero-one") return "the share of wrong answers";
  return scale === undefined
    ? "the signer's own"
    : `the ${clipped(loss!)} loss, which reaches 1 at an error of ${scale}`;
}

/** Both sizes are always given, whatever the signer says of weights, so that gross undercounting shows. */
function describeSize({ bits, subjects, weights }: ProvedSummary): string {
  const total = subjects.reduce((sum, { size }) => sum + BigInt(size), 0n);
  const sizes = `the parameters take ${showBytes((BigInt(bits) + 7n) / 8n)}, and the files ${showBytes(total)}`;
  return weights ? sizes : `${sizes}. No weights are bound: the files describe only an architecture`;
}

function model(summary: Summary): Section {
  const { subjects, task, output, uncovered, ignored } = summary;
  const named = (label: string, names: readonly string[] | undefined, why: string): Row[] =>
    names ? [[label, `${some(names, quoted).join(", ")}: ${why}`]] : [];
  const rows: Row[] = [
    ["Files", some(subjects, ({ name }) => quoted(name)).join(", ")],
    ...Object.entries(summary.sources ?? {}).map(
      ([role, name]): Row => ["Source", `the signer says that the ${clipped(role)} is ${quoted(name)}`],
    ),
    ...named("NOT COVERED", uncovered, "a loader might use these, and the certificate doesn't bind them"),
    ...named("Ignored", ignored, "not certified, and passed over as asked"),
    [
      "Task",
      task === "graded"
        ? "none is stated, since the rows were graded elsewhere"
        : `${task}, on the output ${quoted(output)}. The loss is ${describeLoss(summary)}`,
    ],
  ];
  return { title: "Model", rows };
}

function proof(summary: ProvedSummary): Section {
  const { structure, parameters, fixedScalars } = summary;
  const inputs = some(Object.entries(summary.inputs), ([name, shape]) => `${quoted(name)} [${shape.join(", ")}]`);
  const rows: Row[] = [
    ["One example", inputs.join(", ") || "has no inputs"],
    ["Parameters", `${showCount(parameters)} trainable, with ${plural(fixedScalars, "value")} held fixed`],
    ["Size", describeSize(summary)],
    [
      "Structure",
      `${structure}: built from ${STRUCTURES[structure]}. That is o-minimal ("tame"), so the model's capacity is finite`,
    ],
  ];
  return { title: "Proof", rows };
}

/** Beside a measurement, this is all that most readers need of the mathematics. */
function proofInBrief(summary: ProvedSummary): Section {
  const { structure, parameters, epsilon, weights } = summary;
  const { count, isStored } = leastSample(summary);
  const enough = `${showCount(count)} examples bound the gap by ${epsilon}${isStored ? "" : " in exact arithmetic"}`;
  const rows: Row[] = [
    ["Proof", `definable in ${structure}, which is o-minimal ("tame")${weights ? "" : ". No weights are bound"}`],
    ["Capacity", `${plural(parameters, "parameter")}; ${enough}`],
  ];
  return { title: "Proof and capacity", rows };
}

export const CAPACITY_TITLE = "Capacity: the examples that would suffice for any weights";
const STORED = "As stored";
const REAL = "Any precision";
const NO_NUMBER = "finite, but the theory gives no number";

/** The lesser N, and when the other is the one to use. */
function sampleRows(summary: ProvedSummary): Row[] {
  const { real, stored } = summary.samples;
  const asStored = `weights that fit in the model's ${plural(summary.bits, "bit")}`;
  if (!leastSample(summary).isStored) {
    const other = `If rounding could change its answers, use ${showCount(stored)}, which holds for ${asStored}`;
    return [[REAL, `N = ${showCount(real!)}, for all real weights in exact arithmetic. ${other}`]];
  }
  const other = `Only weights of a higher precision need the bound over all real weights, which is ${real === null ? NO_NUMBER : showCount(real)}`;
  return [[STORED, `N = ${showCount(stored)}, for ${asStored}. ${other}`]];
}

function samples(summary: ProvedSummary): Section {
  const { epsilon, delta, dimension } = summary;
  const meaning =
    `With N or more independent examples, the mean loss on them is within ${epsilon} (epsilon) of the expected loss on ` +
    `new ones from the same source, whichever weights training picks, except with probability ${delta} (delta).`;
  const capacity = dimension.bound === null ? NO_NUMBER : `at most K = ${showCount(dimension.bound)}`;
  return {
    title: CAPACITY_TITLE,
    rows: [
      ["", meaning],
      ...sampleRows(summary),
      ["Capacity", `over all real weights, the ${DIMENSIONS[dimension.kind]} is ${capacity}`],
    ],
  };
}

const showBound = (bound: number): string =>
  bound >= 1 ? "vacuous: the bound is 1 or more, and a loss is never above 1" : `at most ${bound}`;

function gap({ gap }: Summary): Section[] {
  if (!gap) return [];
  const rows: Row[] = [
    [STORED, showBound(gap.stored)],
    [REAL, gap.real === null ? "the theory gives no number" : showBound(gap.real)],
  ];
  return [{ title: `Gap between mean and expected loss at ${plural(gap.samples, "example")}`, rows }];
}

function holdout({ holdout }: Summary): Section[] {
  if (!holdout) return [];
  const measured = `a mean loss of ${holdout.loss} on ${plural(holdout.samples, "held-out example")}`;
  const rows: Row[] = [
    ["Measured", `${measured}: attested by the signer, and not checked`],
    ["Expected loss", `${showBound(holdout.bound)}, if that is true and nothing was tuned on those examples`],
  ];
  return [{ title: "Held-out test", rows }];
}

const CAPACITY_SCOPE =
  "A certificate bounds an architecture's capacity. It says nothing of safety, fairness, how well the model was " +
  "trained, or data from another source. The bounds are worst cases: far fewer examples often do in practice.";
const EVIDENCE_SCOPE =
  "A guarantee is about an average on data from the same source, against these labels. It says nothing of any one " +
  "case, of what was not measured, such as safety, or of data that has drifted or was chosen to fool the model.";

/** What is assumed, then any word on what was checked, then what was measured, then the mathematics. */
export function summarySections(summary: Summary, checked: readonly Section[] = []): Section[] {
  const scope: Section = {
    title: "What this doesn't show",
    rows: [["", summary.test || summary.train ? EVIDENCE_SCOPE : CAPACITY_SCOPE]],
  };
  const opening = [conditionsSection(summary), ...checked, ...evidenceSections(summary), model(summary)];
  if (!hasProof(summary)) return [...opening, scope];
  const mathematics = [proof(summary), samples(summary), ...gap(summary), ...holdout(summary)];
  if (!summary.test && !summary.train) return [...opening, ...mathematics, scope];
  return [...opening, scope, proofInBrief(summary), ...mathematics.map((section) => ({ ...section, isDetail: true }))];
}
