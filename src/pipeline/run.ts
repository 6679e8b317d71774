import * as TE from "fp-ts/lib/TaskEither.js";
import * as t from "io-ts";
import { decode, Natural, satisfying } from "../base/codecs.js";
import { refuse } from "../base/errors.js";
import { grouped, quoted } from "../base/wording.js";
import { loadModel, NO_OPTIONS } from "../import/index.js";
import { runProgram } from "../interpreter/program.js";
import type { Feeds, PlainTensor, Request } from "../model/request.js";
import { requestOf } from "../model/request.js";
import type { ImportOptions } from "../options/calls.js";
import type { Program } from "../program/node.js";
import { showShape, sizeOf } from "../program/shape.js";
import type { Value } from "../program/value.js";
import { localise } from "./hub.js";
import { type Stage, stage } from "./stage.js";

const isScalar = (value: unknown): boolean => value === null || ["number", "string", "boolean"].includes(typeof value);
const FlatData = satisfying<PlainTensor["data"]>(
  "a flat list of numbers",
  (data) => Array.isArray(data) && data.every(isScalar),
);
const Tensors = t.record(t.string, t.type({ shape: t.array(Natural), data: FlatData }));

function decodeFeeds(tensors: unknown): Feeds {
  const feeds = new Map(Object.entries(decode(Tensors, tensors, { what: "The inputs file" })));
  for (const [name, { shape, data }] of feeds) {
    if (data.length === sizeOf(shape)) continue;
    refuse(
      "unreadable",
      `Input ${quoted(name)} has ${data.length} values, and its shape ${showShape(shape)} needs ${sizeOf(shape)}.`,
      name,
    );
  }
  return feeds;
}

/** A missing value becomes NaN, and truth values 0 and 1. */
function numbersOf(name: string, { shape, data }: PlainTensor): Value {
  const text = data.find((value) => typeof value === "string");
  if (text !== undefined) refuse("usage", `Input ${quoted(name)} must hold numbers, not ${quoted(text)}.`, name);
  return { shape, data: Float64Array.from(data, (value) => (value === null ? NaN : Number(value))) };
}

const MOST_PRINTED = 2 ** 24;

function demandPrintable({ outputs }: Program): void {
  const scalars = outputs.reduce((total, { node }) => total + sizeOf(node.facts.shape), 0);
  if (scalars > MOST_PRINTED)
    refuse("unsupported", `The outputs hold ${grouped(scalars)} numbers, too many to print. Try smaller inputs.`);
}

/** Evaluates a model on `{name: {shape, data}}`, and gives its outputs in the same form. Throws a Refusal. */
export function runModel(
  model: string | Uint8Array,
  inputs: unknown,
  request: Request = { options: NO_OPTIONS },
): Record<string, PlainTensor> {
  const feeds = decodeFeeds(inputs);
  const loaded = loadModel(model, { ...request, feeds });
  demandPrintable(loaded.program);
  const prepared = loaded.prepare?.(feeds) ?? new Map<string, Value>();
  const given = (name: string): Value | undefined => {
    const feed = feeds.get(name);
    return prepared.get(name) ?? (feed && numbersOf(name, feed));
  };
  const present = (name: string, value: Value): PlainTensor =>
    loaded.present?.(name, value) ?? { shape: value.shape, data: Array.from(value.data) };
  return Object.fromEntries(
    [...runProgram(loaded.program, given)].map(([name, value]) => [name, present(name, value)]),
  );
}

export const run = (model: string, inputs: unknown, options: ImportOptions): Stage<Record<string, PlainTensor>> =>
  TE.flatMap(localise(model, options), (local) =>
    stage(options, () => runModel(local.model, inputs, requestOf(local.options))),
  );
