/** Which rows an ONNX model is given together, and what their run gives. */
import type * as Ort from "onnxruntime-web";
import { refuse } from "../../base/errors.js";
import { indices } from "../../program/shape.js";
import { Batching, groupedBy } from "../batching.js";
import type { Input, Scores } from "../types.js";
import type { Casts } from "./casts.js";
import { causeOf, type OnnxFiles } from "./engine.js";
import type { Feeder } from "./feeders.js";
import type { GraphInput } from "./inputs.js";
import type { JudgedOutput } from "./output.js";
import { type RowValue, valuesOf } from "./tensors.js";

export interface Job {
  files: OnnxFiles;
  inputs: readonly GraphInput[];
  fetched: string;
  judged: JudgedOutput;
  casts: Casts;
  runsAlone: boolean;
  runtime: string | undefined;
}

export const batchingFor = ({ runsAlone }: Job, { mostRows }: Feeder): Batching =>
  new Batching(runsAlone ? 1 : mostRows, true);

/** As `Promise.all`, but the failure is always the first row's. */
async function inOrder<T>(pending: readonly (T | Promise<T>)[]): Promise<T[]> {
  await Promise.allSettled(pending);
  return Promise.all(pending);
}

/** Each row's values, and where their shapes may differ, the groups of rows that have one. */
export async function prepareRows(
  feeder: Feeder,
  given: readonly Input[],
  rows: number,
): Promise<{ prepared: RowValue[][]; groups: number[][] | undefined }> {
  const prepared = await inOrder(indices(rows).map((row) => feeder.valuesOf(given, row)));
  const groups = feeder.hasOneShape ? undefined : groupedBy(prepared.map(([first]) => first!.shape.join()));
  return { prepared, groups };
}

/** Of a run on this many rows. Gives `undefined` if the model can't take them together, and refuses if it can't take one. */
export async function outcomeOf(
  { fetched, files }: Job,
  rows: number,
  run: Promise<Ort.InferenceSession.ReturnType>,
): Promise<{ scores: Scores; results: Ort.InferenceSession.ReturnType } | undefined> {
  const results = await run.catch((error: unknown) => {
    if (rows === 1) refuse("unsupported", `onnxruntime failed on a row: ${causeOf(error)}.`, files.main.name);
  });
  const output = results?.[fetched];
  if (!output || (rows > 1 && output.dims[0] !== rows)) return undefined;
  const shape = rows === 1 ? [...output.dims] : [1, ...output.dims.slice(1)];
  return { scores: { shape, values: valuesOf(output) }, results };
}
