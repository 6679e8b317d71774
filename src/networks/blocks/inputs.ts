import { phrase } from "../../../checker/base/index.js";
import { refuse } from "../../base/errors.js";
import { grouped, quoted } from "../../base/wording.js";
import type { Draft } from "../../model/draft.js";
import type { Feeds } from "../../model/request.js";
import { option } from "../../options/table.js";
import type { ElementType } from "../../program/element-type.js";
import type { Shape } from "../../program/shape.js";
import type { Tensor } from "../../program/tensor.js";
import { allocate, type Value } from "../../program/value.js";

const AXES = [null, "sequence"];

interface TextInput {
  shape: Shape;
  /** Its values are the whole numbers from 0 to `count` − 1. */
  count: number;
}

/** What transformers takes for an input that is left out, at each position. */
const DEFAULTS = new Map<string, (position: number) => number>([
  ["attention_mask", () => 1],
  ["token_type_ids", () => 0],
  ["position_ids", (position) => position],
]);

/** A model's inputs, for one example. */
export class NetworkInputs {
  private readonly text = new Map<string, TextInput>();

  constructor(private readonly draft: Draft) {}

  /** [1, sequence]. `isLimit` is set where a table of positions has no row for a token past the `longest`. */
  ids(vocabulary: number, longest: number, isLimit: boolean): Tensor {
    const { dimensions, notes } = this.draft;
    const shapes = dimensions.resolve(new Map([["input_ids", [1, { name: "sequence", default: longest }]]]));
    const shape = shapes.get("input_ids")!;
    if (isLimit && shape[1]! > longest) {
      const message = phrase`The sequence has ${grouped(shape[1]!)} tokens, and the model has positions for ${grouped(longest)}. Set a lower ${option("dims", { sequence: "N" })}.`;
      refuse("usage", message, "sequence");
    }
    if (dimensions.assumed.has("sequence")) {
      notes.add(
        phrase`The sequence length is ${grouped(longest)}, the longest that the config allows. Change it with ${option("dims", { sequence: "N" })}.`,
      );
    }
    return this.add("input_ids", `choice:${vocabulary}`, { shape, count: vocabulary });
  }

  /** [1, sequence]: 0 at padding. It is the attention mask of a model that looks both ways. */
  mask({ shape }: Tensor): Tensor {
    return this.add("attention_mask", "bool", { shape, count: 2 });
  }

  /** With one type there is nothing to choose, and so no input. */
  types({ shape, builder }: Tensor, count: number): Tensor {
    return count === 1 ? builder.lift(0) : this.add("token_type_ids", `choice:${count}`, { shape, count });
  }

  pixels(shape: Shape): Tensor {
    return this.draft.input("pixel_values", "float32", shape);
  }

  /** For `run`: checks what was given, and fills in the masks and token types that were not. */
  prepare(feeds: Feeds): Map<string, Value> {
    for (const [name, { data }] of feeds) this.check(name, data.map(Number));
    const absent = [...this.text].filter(([name]) => !feeds.has(name) && DEFAULTS.has(name));
    return new Map(
      absent.map(([name, { shape }]) => [name, { shape, data: allocate(shape).fill(DEFAULTS.get(name)!(0)) }]),
    );
  }

  private check(name: string, values: readonly number[]): void {
    const [input, usual] = [this.text.get(name), DEFAULTS.get(name)];
    const stray = input && values.find((value) => !Number.isInteger(value) || value < 0 || value >= input.count);
    if (stray !== undefined) {
      refuse("usage", `Input ${quoted(name)} takes whole numbers from 0 to ${input!.count - 1}, not ${stray}.`, name);
    }
    if (!input && usual && values.some((value, position) => value !== usual(position))) {
      refuse(
        "usage",
        `This model's program has no input ${quoted(name)}, and holds it at its default. Leave it out.`,
        name,
      );
    }
  }

  private add(name: string, type: ElementType, input: TextInput): Tensor {
    this.text.set(name, input);
    return this.draft.input(name, type, input.shape, { axes: AXES });
  }
}
