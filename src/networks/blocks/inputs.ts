import { phrase } from "../../../checker/base/index.js";
import { refuse } from "../../base/errors.js";
import { grouped, quoted } from "../../base/wording.js";
import type { Dimension } from "../../model/dimensions.js";
import type { Draft } from "../../model/draft.js";
import type { Feeds } from "../../model/request.js";
import { option } from "../../options/table.js";
import type { ElementType } from "../../program/element-type.js";
import type { Shape } from "../../program/shape.js";
import type { Tensor } from "../../program/tensor.js";
import { allocate, type Value } from "../../program/value.js";

export type Pair = readonly [height: number, width: number];

/** What the files beside a config say of the inputs' usual sizes. These come before a family's own defaults. */
export interface UsualSizes {
  sequence?: number;
  image?(): Pair | undefined;
}

interface TextInput {
  tensor: Tensor;
  /** Its values are the whole numbers from 0 to `count` − 1. */
  count: number;
}

/** What transformers takes for an input that is left out, at each position. */
const DEFAULTS = new Map<string, (position: number) => number>([
  ["attention_mask", () => 1],
  ["decoder_attention_mask", () => 1],
  ["pixel_mask", () => 1],
  ["token_type_ids", () => 0],
  ["position_ids", (position) => position],
]);

const TOKEN_DIMENSIONS = { input_ids: "sequence", decoder_input_ids: "decoder_sequence" } as const;

/** A model's inputs, for one example. */
export class NetworkInputs {
  private readonly text = new Map<string, TextInput>();
  private readonly ignored = new Set<string>();
  private isPaddedOnRight = false;

  /** `feeds` are present only for `run`. */
  constructor(
    private readonly draft: Draft,
    private readonly usual: UsualSizes = {},
    private readonly feeds?: Feeds,
  ) {}

  /** [1, sequence]. `isLimit` is set where a table of positions has no row for a token past the `longest`. */
  ids(
    vocabulary: number,
    longest: number,
    isLimit: boolean,
    name: keyof typeof TOKEN_DIMENSIONS = "input_ids",
  ): Tensor {
    const dimension = TOKEN_DIMENSIONS[name];
    const shape = this.shapeOf(name, [
      1,
      { name: dimension, default: Math.min(longest, this.usual.sequence ?? longest) },
    ]);
    const [what, change] = [dimension.replace("_", " "), option("dims", { [dimension]: "N" })];
    if (isLimit && shape[1]! > longest) {
      const message = phrase`The ${what} has ${grouped(shape[1]!)} tokens, and the model has positions for ${grouped(longest)}. Set a lower ${change}.`;
      refuse("usage", message, dimension);
    }
    if (this.draft.dimensions.assumed.has(dimension)) {
      this.draft.notes.add(
        phrase`The ${what} length is ${grouped(shape[1]!)}, the longest that the config allows. Change it with ${change}.`,
      );
    }
    return this.add(name, `choice:${vocabulary}`, shape, vocabulary, dimension);
  }

  /** [1, sequence]: 0 at padding. It is the attention mask of a model that looks both ways. */
  mask({ shape }: Tensor): Tensor {
    return this.text.get("attention_mask")?.tensor ?? this.add("attention_mask", "bool", shape, 2);
  }

  /** The mask for pooling a causal model's states. Its attention has none, so padding must be on the right. */
  rightMask(ids: Tensor): Tensor {
    this.isPaddedOnRight = true;
    return this.mask(ids);
  }

  /** With one type there is nothing to choose, and so no input. */
  types({ shape, builder }: Tensor, count: number): Tensor {
    return count === 1 ? builder.lift(0) : this.add("token_type_ids", `choice:${count}`, shape, count);
  }

  /** Pixels or sound, of a shape that the config fixes. */
  signal(name: "pixel_values" | "input_features", shape: Shape): Tensor {
    return this.draft.input(name, "float32", shape);
  }

  /** [1, channels, height, width], for a model that takes an image of any size. */
  image(channels: number, usual: Pair): Tensor {
    const [height, width] = this.usual.image?.() ?? usual;
    const sizes = [
      { name: "height", default: height },
      { name: "width", default: width },
    ];
    return this.resizable("pixel_values", [1, channels, ...sizes]);
  }

  /** [1, samples] */
  waveform(usual: number): Tensor {
    return this.resizable("input_values", [1, { name: "samples", default: usual }]);
  }

  /** Whether this is a run that was not given the input. */
  isLeftOut(name: string): boolean {
    return this.feeds !== undefined && !this.feeds.has(name);
  }

  /** For an input that transformers takes and never reads. */
  ignore(name: string): void {
    this.ignored.add(name);
  }

  /** For `run`: checks what was given, and fills in the masks and token types that were not. */
  prepare(feeds: Feeds): Map<string, Value> {
    for (const [name, { data }] of feeds) if (!this.ignored.has(name)) this.check(name, data.map(Number));
    const absent = [...this.text].filter(([name]) => !feeds.has(name) && DEFAULTS.has(name));
    return new Map(
      absent.map(
        ([
          name,
          {
            tensor: { shape },
          },
        ]) => [name, { shape, data: allocate(shape).fill(DEFAULTS.get(name)!(0)) }],
      ),
    );
  }

  private check(name: string, values: readonly number[]): void {
    const [input, usual] = [this.text.get(name), DEFAULTS.get(name)];
    const stray = input && values.find((value) => !Number.isInteger(value) || value < 0 || value >= input.count);
    if (stray !== undefined) {
      refuse("usage", `Input ${quoted(name)} takes whole numbers from 0 to ${input!.count - 1}, not ${stray}.`, name);
    }
    const isUnusual = usual
      ? values.some((value, position) => value !== usual(position))
      : name === "decoder_input_ids";
    if (!input && isUnusual) {
      const message = `This model's program has no input ${quoted(name)}, and holds it at its default. Leave it out.`;
      refuse("usage", message, name);
    }
    if (name === "attention_mask" && this.isPaddedOnRight && values.join("").includes("01")) {
      refuse("usage", "This model's program covers padding on the right only. Move the padding there.", name);
    }
  }

  private shapeOf(name: string, dimensions: readonly Dimension[]): Shape {
    return this.draft.dimensions.resolve(new Map([[name, dimensions]])).get(name)!;
  }

  private resizable(name: string, dimensions: readonly Dimension[]): Tensor {
    const shape = this.shapeOf(name, dimensions);
    const axes = dimensions.map((dimension) => (typeof dimension === "number" ? null : dimension.name));
    const assumed = axes.flatMap((axis) => (axis && this.draft.dimensions.assumed.has(axis) ? [[axis, "N"]] : []));
    if (assumed.length > 0) {
      this.draft.notes.add(
        phrase`${quoted(name)} is taken to have the shape ${shape.join("×")}. Change it with ${option("dims", Object.fromEntries(assumed))}.`,
      );
    }
    return this.draft.input(name, "float32", shape, { axes });
  }

  private add(name: string, type: ElementType, shape: Shape, count: number, dimension = "sequence"): Tensor {
    const tensor = this.draft.input(name, type, shape, { axes: [null, dimension] });
    this.text.set(name, { tensor, count });
    return tensor;
  }
}
