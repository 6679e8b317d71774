/** Sorts the changed tensors by how they can be rounded, and sizes the trials by the work that a row takes. */
import { indices, sizeOf } from "../program/shape.js";
import type { Examples, Subset } from "./examples.js";
import { isMostlyKept } from "./goal.js";
import { Logits } from "./head/logits.js";
import type { Report } from "./progress.js";
import { LayerRounder } from "./rounding/layer.js";
import { rowLength, rowsOf, samplesOf } from "./rounding/rows.js";
import type { Layer, Tensor, Testbed, Weights } from "./types.js";

/** A layer, with the rows and places at which its inputs are sampled. */
export interface Sampled {
  rounder: LayerRounder;
  subset: Subset;
  perRow: number;
}

export interface Parts {
  /** The last layer, if the answer is its largest output. */
  head?: Layer;
  layers: Sampled[];
  /** Whether each layer is fitted to the inputs that it gets once those before it are rounded. */
  isInSequence: boolean;
  loose: Tensor[];
  /** The rows of a trial, and how many trials there may be. */
  subset: Subset;
  trials: number;
}

/** The search is limited by counting multiplications, and never by the clock, so that it ends alike on every machine. */
const WORK = { inAll: 1e11, ofTrial: 2e9, ofForms: 4e10, ofHead: 6e7 };
/** What any row costs, however small the model. */
const LEAST_ROW_WORK = 2e4;
const TRIALS = { least: 12, most: 200 };
const TRIAL_ROWS = { least: 512, most: 20_000 };
/** Sampling each layer anew takes a run for each, so it is done only for so many. */
const MOST_IN_SEQUENCE = 8;
const PLACES_A_ROW = 8;
const WIDEST = 2049;
const PROBE_ROWS = 256;
const NONE: Weights = new Map();

const clamped = (value: number, { least, most }: { least: number; most: number }): number =>
  Math.round(Math.max(least, Math.min(most, value)));

export const tensorsOf = ({ weight, bias }: Layer): Tensor[] => (bias ? [weight, bias] : [weight]);

/** As many rows as a head can be fitted to in reasonable time. */
export const headRows = (head: Layer): number => Math.max(2000, WORK.ofHead / (head.units * rowLength(head)));

export async function logitsOf(
  testbed: Testbed,
  examples: Examples,
  head: Layer,
  weights: Weights,
  { chunks }: Subset,
): Promise<Logits> {
  const [inputs] = samplesOf(head, (await testbed.observe(weights, head, chunks, 0)).samples);
  return new Logits(head, inputs!, examples.labels, rowsOf(head));
}

/** Told by trying it, so that it doesn't matter whether a softmax, a sigmoid or nothing follows. */
async function isHead(testbed: Testbed, examples: Examples, layer: Layer): Promise<boolean> {
  const { task, classes } = examples.rules();
  const fits =
    layer.groups === 1 && classes?.length === Math.max(2, layer.units) && layer.units * rowLength(layer) ** 2 < 2 ** 25;
  if (task.kind === "regression" || !fits) return false;
  const subset = examples.first(PROBE_ROWS);
  const logits = await logitsOf(testbed, examples, layer, NONE, subset);
  if (logits.inputs.count !== subset.rows) return false;
  const losses = examples.losses(examples.scores.subarray(0, subset.rows * sizeOf(examples.shape)));
  return (
    logits.leads().filter((lead, row) => Math.abs(lead) > 0.01 && lead < 0 !== (losses[row] === 1)).length <=
    subset.rows / 100
  );
}

export async function partsOf(testbed: Testbed, examples: Examples, report: Report): Promise<Parts> {
  const fitting = testbed.layers.filter((layer) => rowLength(layer) <= WIDEST && !isMostlyKept(layer.weight));
  const last = fitting.at(-1);
  const head = last && (await isHead(testbed, examples, last)) ? last : undefined;
  const hidden = fitting.filter((layer) => layer !== head);
  const isInSequence = hidden.length <= MOST_IN_SEQUENCE;
  const samplesFor = (layer: Layer): number => clamped(50 * rowLength(layer), { least: 2000, most: 8000 });
  const formWork = hidden.reduce((total, layer) => total + samplesFor(layer) * layer.groups * rowLength(layer) ** 2, 0);

  const layers: Sampled[] = [];
  const first = examples.first(8);
  let [work, places] = [0, [] as number[]];
  for (const index of indices(hidden.length)) {
    const layer = hidden[index]!;
    await report(index / hidden.length, `sampling the inputs of ${layer.weight.name}`);
    places.push((await testbed.observe(NONE, layer, first.chunks, 0)).places / first.rows);
    work += places[index]! * layer.weight.count;
    // With too many wide layers, the widest are rounded plainly.
    if (
      formWork > WORK.ofForms &&
      samplesFor(layer) * layer.groups * rowLength(layer) ** 2 > WORK.ofForms / hidden.length
    )
      continue;
    const subset = examples.first(
      samplesFor(layer) / Math.max(1, Math.min(places[index]!, isInSequence ? PLACES_A_ROW : Infinity)),
    );
    const perRow = Math.ceil(samplesFor(layer) / subset.rows);
    const { samples } = await testbed.observe(NONE, layer, subset.chunks, perRow);
    layers.push({ rounder: new LayerRounder(layer, samplesOf(layer, samples)), subset, perRow });
  }
  const others = testbed.parameters() - hidden.reduce((total, { weight }) => total + weight.count, 0);
  const usualPlaces = places.toSorted((a, b) => a - b)[places.length >> 1] ?? 1;
  const rowWork = LEAST_ROW_WORK + work + others * usualPlaces;
  const subset = examples.first(clamped(WORK.ofTrial / rowWork, TRIAL_ROWS));
  const taken = new Set([...(head ? [head] : []), ...layers.map(({ rounder }) => rounder.layer)].flatMap(tensorsOf));
  const sampledRows = isInSequence ? layers.slice(1).reduce((total, layer) => total + layer.subset.rows / 2, 0) : 0;
  const trials = clamped(
    WORK.inAll / ((subset.rows + sampledRows) * rowWork + Math.min(formWork, WORK.ofForms)),
    TRIALS,
  );
  return { head, layers, isInSequence, loose: testbed.tensors.filter((tensor) => !taken.has(tensor)), subset, trials };
}
