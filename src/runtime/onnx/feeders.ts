/** Turns each form of row into a value for each of a graph's inputs. */
import { refuse } from "../../base/errors.js";
import { listed, quoted } from "../../base/wording.js";
import type { Images, Numbers } from "../../data/types.js";
import { PREPROCESSOR, TOKENIZER } from "../../model/settings-files.js";
import { type Shape, sizeOf } from "../../program/shape.js";
import { imageStepsOf } from "../preprocess/image-processor.js";
import { decodePicture } from "../preprocess/picture.js";
import type { ModelConfig, Settings } from "../preprocess/settings.js";
import { type Encoded, openTokenizer } from "../preprocess/tokenizer.js";
import { RowFault } from "../rows.js";
import type { Input, Session, Strings } from "../types.js";
import { dimsOf, fitted, type GraphInput, rowDimensions } from "./inputs.js";
import type { RowValue } from "./tensors.js";

export interface Feeder extends Pick<Session, "dims" | "hasOneShape"> {
  /** How many rows to prepare at a time, and to run together. */
  mostRows: number;
  valuesOf(given: readonly Input[], row: number): RowValue[] | Promise<RowValue[]>;
  /** Where rows need no preparing: several that follow one another, as one value for each input. */
  stretchOf?(given: readonly Input[], first: number, rows: number): RowValue[];
}

/** A batch of about this many input values keeps a small model's work in the processor's cache. */
const BATCH_VALUES = 2 ** 16;

export function slotFeeder(inputs: readonly GraphInput[], given: readonly Shape[]): Feeder {
  const shapes = inputs.map((input, index) => fitted(input, given[index]!));
  const size = shapes.reduce((total, shape) => total + sizeOf(shape), 0);
  const stretchOf = (columns: readonly Input[], first: number, rows: number): RowValue[] =>
    (columns as readonly (Numbers | Strings)[]).map(({ kind, width, values }, index) => ({
      shape: shapes[index]!,
      values:
        kind === "strings"
          ? values.slice(first * width, (first + rows) * width)
          : values.subarray(first * width, (first + rows) * width),
    }));
  return {
    dims: dimsOf(inputs, shapes),
    hasOneShape: true,
    mostRows: Math.min(4096, Math.ceil(BATCH_VALUES / size)),
    valuesOf: (columns, row) => stretchOf(columns, row, 1),
    stretchOf,
  };
}

const TEXT_INPUTS: Readonly<Record<string, (encoded: Encoded) => number[]>> = {
  input_ids: ({ ids }) => ids,
  attention_mask: ({ mask }) => mask,
  token_type_ids: ({ types }) => types,
  position_ids: ({ positions }) => positions,
};

export const takesTokens = (inputs: readonly GraphInput[]): boolean => inputs.some(({ name }) => name === "input_ids");

/** A length for the proof, where the tokenizer sets no limit. */
const USUAL_TOKENS = 512;

export async function textFeeder(
  inputs: readonly GraphInput[],
  settings: Settings,
  config: ModelConfig | undefined,
  pinned: boolean,
): Promise<Feeder> {
  if (!settings.has(TOKENIZER)) {
    refuse(
      "usage",
      `The rows are text, and there is no ${TOKENIZER} beside the model. Copy the model's own into its folder.`,
      TOKENIZER,
    );
  }
  const others = inputs.filter((input) => !Object.hasOwn(TEXT_INPUTS, input.name) || rowDimensions(input).length !== 1);
  if (others.length > 0) {
    refuse(
      "unsupported",
      `A tokenizer doesn't give ${listed(others.map(({ name }) => quoted(name)))}. Export the model with only input_ids, attention_mask and token_type_ids.`,
      others[0]!.name,
    );
  }
  const [length] = rowDimensions(inputs.find(({ name }) => name === "input_ids")!);
  const fixed = typeof length === "number" ? length : undefined;
  // A length that the user pinned only cuts: padding a model that takes any length could change its answer.
  const isPadded = fixed !== undefined && !pinned;
  const isMasked = inputs.some(({ name }) => name === "attention_mask");
  const { longest = USUAL_TOKENS, encode } = await openTokenizer(settings, config, fixed, isPadded, isMasked);
  const valuesOf = async (texts: readonly Input[], row: number): Promise<RowValue[]> => {
    const encoded = await encode((texts as readonly Strings[]).map(({ values }) => values[row]!));
    if (encoded.ids.length === 0) throw new RowFault(row, "the text has no tokens");
    return inputs.map(({ name }) => ({
      shape: [encoded.ids.length],
      values: TEXT_INPUTS[name]!(encoded),
      isCut: encoded.isCut,
    }));
  };
  return {
    dims: dimsOf(
      inputs,
      inputs.map(() => [longest]),
    ),
    hasOneShape: isPadded,
    mostRows: 32,
    valuesOf,
  };
}

const isChannels = (length: number | string | undefined): length is 1 | 3 => length === 1 || length === 3;

export function imageFeeder(inputs: readonly GraphInput[], settings: Settings, config?: ModelConfig): Feeder {
  const [input, other] = inputs;
  if (other || input!.type === "string")
    refuse("usage", "The rows are images, and the model doesn't take one tensor of numbers.");
  const row = rowDimensions(input!);
  const isLast = row.length === 3 && !isChannels(row[0]) && isChannels(row[2]);
  const stated = row.length === 3 ? row[isLast ? 2 : 0] : 1;
  const channels = isChannels(stated) ? stated : 3;
  const steps = imageStepsOf(settings, config?.model_type);
  const tables = Array.from({ length: channels }, (_, channel) =>
    Float32Array.from({ length: 256 }, (_, pixel) => steps.inputOf(pixel, channel)),
  );

  const shapeOf = (width: number, height: number): Shape =>
    row.length !== 3 ? [height, width] : isLast ? [height, width, channels] : [channels, height, width];
  const fits = (shape: Shape): boolean =>
    row.length === shape.length
      ? row.every((length, axis) => typeof length === "string" || length === shape[axis])
      : row.length === 1 && row[0] === shape[0]! * shape[1]!;

  async function valuesOf([images]: readonly Input[], at: number): Promise<RowValue[]> {
    const { width, height, pixels } = steps.reshape(
      await decodePicture((images as Images).values[at]!, channels, at, steps.mayWhiten),
    );
    const shape = shapeOf(width, height);
    if (!fits(shape)) {
      throw new RowFault(
        at,
        `the image is ${width} by ${height}, and the model takes [${row.join(", ")}]. Resize the images, or put a ${PREPROCESSOR} beside the model`,
      );
    }
    const [values, area] = [new Float32Array(pixels.length), width * height];
    for (const [channel, table] of tables.entries()) {
      for (let pixel = 0; pixel < area; pixel++)
        values[isLast ? pixel * channels + channel : channel * area + pixel] =
          table[pixels[pixel * channels + channel]!]!;
    }
    return [{ shape: row.length === 1 ? [area] : shape, values }];
  }
  const isFixed = row.every((length) => typeof length === "number");
  const sample = steps.reshape({ width: 224, height: 224, channels, pixels: new Uint8Array(224 * 224 * channels) });
  return {
    dims: isFixed ? {} : dimsOf(inputs, [shapeOf(sample.width, sample.height)]),
    hasOneShape: isFixed,
    mostRows: 16,
    valuesOf,
  };
}
