/** Runs a few rows, drawn at random, through the program as well as through the runtime. If they differ, the importer misread the model. */
import { allSteps } from "../derive/blame.js";
import type { Measurement } from "../measure/measure.js";
import type { LoadedModel } from "../model/importer.js";
import type { PlainTensor } from "../model/request.js";
import { rootsOf } from "../program/node.js";
import { sizeOf } from "../program/shape.js";
import { relativeDifference } from "../runtime/rows.js";

/** Multiplications and stored values, for all the rows together. The evaluator does this in a few seconds. */
const MOST_WORK = 5e8;

/** Of one row of the program's own shape. Reading the stored values doesn't shrink with a shorter row. */
function workOf({ program }: LoadedModel): { computing: number; reading: number } {
  const work = { computing: 0, reading: 0 };
  for (const { operation, shape, premises } of allSteps(rootsOf(program).map(({ facts }) => facts))) {
    if (operation.op === "parameter" || operation.op === "frozen") work.reading += 4 * sizeOf(shape);
    else work.computing += sizeOf(shape) * (operation.op === "contract" ? premises[0]!.shape.at(-1)! : 4);
  }
  return work;
}

/** As a share of the largest score. Quantised activations round, and one rounding that falls otherwise moves a score far. */
function toleranceOf({ ledger }: LoadedModel): number {
  const types = ledger.flatMap(({ role, type }) => (role === "parameter" || role === "frozen" ? [type] : []));
  if (types.some((type) => /^(u?int|float)[248]$/.test(type))) return 0.25;
  return types.includes("bfloat16") ? 0.1 : types.includes("float16") ? 0.02 : 2e-3;
}

export type Evaluator = (feeds: Record<string, PlainTensor>) => Record<string, PlainTensor>;

export async function secondOpinion(
  model: LoadedModel,
  { set, drawn, model: measured }: Measurement,
  evaluate: Evaluator,
): Promise<{ rows: number; mismatch?: string }> {
  const { computing, reading } = workOf(model);
  const tolerance = toleranceOf(model);
  const declared = model.program.inputs.reduce((total, { facts }) => Math.max(total, sizeOf(facts.shape)), 1);
  const differences: number[] = [];
  let work = 0;
  const { run, classes } = set.model;
  for (const inputs of drawn) {
    const { feeds, expected } = await run!.session.witness(inputs);
    const fed = Object.values(feeds).reduce((total, { data }) => Math.max(total, data.length), 1);
    work += reading + (computing * fed) / declared;
    if (work > MOST_WORK) break;
    // A NaN counts as wrong whatever the program gives, and is no real number for it to agree on.
    if (expected.some(Number.isNaN)) continue;
    const own = Float64Array.from(evaluate(feeds)[measured.rules!.task.output]!.data, Number);
    // A map from classes to scores is given in the order of its labels by the one, and of its scores by the other.
    const inAnyOrder =
      classes && !isSorted(classes) ? relativeDifference(expected.toSorted(), own.toSorted()) : Infinity;
    differences.push(Math.min(relativeDifference(expected, own), inAnyOrder));
  }
  const beyond = differences.filter((difference) => difference > tolerance);
  // One row may lie on a step of the model, where the least rounding decides. Several don't.
  if (beyond.length === 0 || (beyond.length === 1 && differences.length > 2)) return { rows: differences.length };
  const worst = Number(Math.max(...beyond).toPrecision(2));
  return {
    rows: differences.length,
    mismatch: `on ${beyond.length} of ${differences.length} rows it differs from the runtime by up to ${worst} of the largest score, and the model's precision explains ${tolerance}`,
  };
}

const isSorted = (names: readonly string[]): boolean =>
  names.every((name, index) => index === 0 || names[index - 1]! < name);
