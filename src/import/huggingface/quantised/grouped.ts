/** GPTQ and AWQ: weight = scale · (code − zero), with a scale and a zero for each group of an output's inputs. */
import * as t from "io-ts";
import { SafeInteger } from "../../../base/codecs.js";
import { perBlock } from "../../../layers/quantisation.js";
import { transposed, unsqueeze } from "../../../layers/shaping.js";
import type { Config } from "../../../networks/config.js";
import type { Shape } from "../../../program/shape.js";
import type { Tensor } from "../../../program/tensor.js";
import { allocate } from "../../../program/value.js";
import { storedData } from "../../../weights/encodings.js";
import { type Field, type Packed, unsignedOf } from "../../../weights/packed.js";
import { bytesOf, type Layer, type Scheme } from "./scheme.js";

/** How codes lie in 32-bit words. */
interface Packing {
  bits: number;
  /** The axis along which a word's codes follow one another. */
  axis: 0 | 1;
  /** Where in its word each of them is, from the lowest bits up. By default, in order. */
  slots?: readonly number[];
  /** Added to each word first, with carry. */
  added?: number;
}

function codesIn(layer: Layer, end: string, shape: Shape, { bits, axis, slots, added = 0 }: Packing): Field {
  const perWord = 32 / bits;
  const words = shape.with(axis, Math.ceil(shape[axis]! / perWord));
  return layer.field(
    end,
    { type: "int32", shape: words },
    {
      type: unsignedOf(bits),
      shape,
      values(tensor) {
        const bytes = bytesOf(tensor);
        return allocate(shape).map((_, index) => {
          const [row, column] = [Math.floor(index / shape[1]!), index % shape[1]!];
          const place = (axis === 0 ? row : column) % perWord;
          const word =
            axis === 0
              ? Math.floor(row / perWord) * words[1]! + column
              : row * words[1]! + Math.floor(column / perWord);
          return ((bytes.readUInt32LE(4 * word) + added) >>> (bits * (slots?.[place] ?? place))) & (2 ** bits - 1);
        });
      },
    },
  );
}

/** `order` gives each input's group, where the groups are not runs of `size` inputs. */
function grouped(layer: Layer, size: number, packings: [codes: Packing, zeros: Packing], order?: Field): Packed {
  const { count, inputs, outputs } = layer;
  const byGroup = [Math.ceil(inputs / size), outputs];
  const codes = codesIn(layer, "qweight", [inputs, outputs], packings[0]);
  const zeros = codesIn(layer, "qzeros", byGroup, packings[1]);
  const scales = layer.field("scales", { type: "real", shape: byGroup });
  return (enter) => {
    const byInput = (field: Field): Tensor => {
      const all = enter(field).reshape([count, ...byGroup]);
      if (!order) return perBlock(all, 1, size, inputs);
      const starts = unsqueeze(all.builder.iota(count), 1).mul(byGroup[0]!);
      return all.reshape([-1, outputs]).gather(enter(order).reshape([count, inputs]).add(starts));
    };
    return transposed(enter(codes).reshape([count, inputs, outputs]).sub(byInput(zeros)).mul(byInput(scales)));
  };
}

/** −1 is one group of all the inputs. */
function groupSizeOf(config: Config): (layer: Layer) => number {
  const size = config.optional("group_size", SafeInteger) ?? 128;
  if (size < 1 && size !== -1) config.refuse("group_size", "must be −1 or above 0.");
  return ({ inputs }) => (size === -1 ? inputs : size);
}

const hasCodes = (layer: Layer): boolean => layer.find("qweight") !== undefined;

function formatOf(config: Config, keys: readonly string[], known: readonly string[]): string {
  const given = new Set(keys.flatMap((key) => config.optional(key, t.string)?.toLowerCase() ?? []));
  const [format = known[0]!] = given;
  if (given.size <= 1 && known.includes(format)) return format;
  return config.refuse(keys[0]!, `is ${[...given].join(" and ")}, and only ${known.join(" or ")} is read.`);
}

/** With `desc_act`, which group an input is in was fitted to data, so it is a parameter. */
function orderOf(layer: Layer, size: number, isFitted: boolean): Field | undefined {
  if (!layer.find("g_idx") && !isFitted) return undefined;
  const [form, groups] = [{ type: "int32", shape: [layer.inputs] } as const, Math.ceil(layer.inputs / size)];
  const tensors = layer.take("g_idx", form);
  const isInRuns = tensors.map((tensor) => {
    const values = storedData(tensor).values();
    if (values.some((group) => group < 0 || group >= groups))
      layer.refuse(tensor, "names a group that the layer lacks.");
    return values.every((group, input) => group === Math.floor(input / size));
  });
  if (isInRuns.every(Boolean)) return void layer.fix(tensors, "it numbers the groups in order");
  if (!isFitted)
    layer.refuse(
      tensors[isInRuns.indexOf(false)]!,
      "reorders the inputs while desc_act is off, and loaders differ on that.",
    );
  return layer.field("g_idx", form, {
    type: `choice:${groups}`,
    shape: form.shape,
    values: (tensor) => storedData(tensor).values(),
  });
}

export function gptq(config: Config): Scheme {
  const [bits, sizeIn, isFitted] = [config.size("bits"), groupSizeOf(config), config.flag("desc_act")];
  if (![2, 4, 8].includes(bits)) config.refuse("bits", `is ${bits}, and GPTQ is read at 2, 4 or 8 bits.`);
  config.demand("pack_dtype", "int32");
  // The first format stores each zero less 1.
  const isFirst = formatOf(config, ["checkpoint_format", "format"], ["gptq", "gptq_v2"]) === "gptq";
  const added = isFirst ? (2 ** 32 - 1) / (2 ** bits - 1) : 0;
  return {
    name: "GPTQ",
    skipped: config.flag("lm_head") ? [] : undefined,
    isPacked: hasCodes,
    pack: (layer) =>
      grouped(
        layer,
        sizeIn(layer),
        [
          { bits, axis: 0 },
          { bits, axis: 1, added },
        ],
        orderOf(layer, sizeIn(layer), isFitted),
      ),
  };
}

export function awq(config: Config): Scheme {
  config.demand("bits", 4);
  config.demand("zero_point", true);
  config.demand("pack_dtype", "int32");
  config.demand("desc_act", false);
  formatOf(config, ["version", "format", "checkpoint_format"], ["gemm"]);
  const [sizeIn, packing] = [groupSizeOf(config), { bits: 4, axis: 1, slots: [0, 4, 1, 5, 2, 6, 3, 7] } as const];
  return {
    name: "AWQ",
    skipped: [
      ...(config.optional("modules_to_not_convert", t.array(t.string)) ?? []),
      ...(config.flag("lm_head") ? [] : ["lm_head"]),
    ],
    isPacked: hasCodes,
    pack: (layer) => grouped(layer, sizeIn(layer), [packing, packing]),
  };
}
