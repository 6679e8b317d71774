/** bitsandbytes: 8-bit codes with a scale a row, or 4-bit codes into a table with a scale a block. */
import * as t from "io-ts";
import { decode, FiniteNumber } from "../../../base/codecs.js";
import { decodeText, parseJson } from "../../../base/json.js";
import { quoted } from "../../../base/wording.js";
import { divide } from "../../../layers/arithmetic.js";
import { perBlock } from "../../../layers/quantisation.js";
import { type Config, Size } from "../../../networks/config.js";
import { sameShape } from "../../../program/shape.js";
import { allocate } from "../../../program/value.js";
import { storedData } from "../../../weights/encodings.js";
import type { Packed } from "../../../weights/packed.js";
import type { FileTensor } from "../../../weights/safetensors.js";
import { bytesOf, type Layer, type Scheme } from "./scheme.js";

const FP4_SIZES = [0, 0.0625, 8, 12, 4, 6, 2, 3];

/** The value of each 4-bit code. bitsandbytes has these built in, and stores a copy with each layer. */
const TABLES = {
  nf4: [
    -1, -0.6961928009986877, -0.5250730514526367, -0.39491748809814453, -0.28444138169288635, -0.18477343022823334,
    -0.09105003625154495, 0, 0.07958029955625534, 0.16093020141124725, 0.24611230194568634, 0.33791524171829224,
    0.44070982933044434, 0.5626170039176941, 0.7229568362236023, 1,
  ],
  fp4: [...FP4_SIZES, ...FP4_SIZES.map((size) => 0 - size)].map((size) => Math.fround(size / 12)),
};

type Kind = keyof typeof TABLES;

const State = t.intersection([
  t.type({ quant_type: t.string, blocksize: Size, shape: t.array(Size) }),
  t.partial({ nested_blocksize: Size, nested_offset: FiniteNumber }),
]);
const MOST_STATE_BYTES = 4096;

const stateEnd = (kind: Kind): string => `weight.quant_state.bitsandbytes__${kind}`;
const kindOf = (layer: Layer): Kind | undefined => (["nf4", "fp4"] as const).find((kind) => layer.find(stateEnd(kind)));

/** A layer's settings are a JSON text, stored as a tensor of bytes. */
function stateIn(layer: Layer, tensor: FileTensor): t.TypeOf<typeof State> {
  if (tensor.count > MOST_STATE_BYTES) layer.refuse(tensor, "is too long to be a layer's settings.");
  return decode(State, parseJson(decodeText(bytesOf(tensor), tensor.name), tensor.name), { what: quoted(tensor.name) });
}

/** With double quantisation, the blocks' scales are themselves codes into a stored table, scaled and shifted. */
function nestedScales(layer: Layer, kind: Kind, blocks: number, size: number): Packed {
  const { count } = layer;
  const codes = layer.field("weight.absmax", { type: "uint8", shape: [blocks] });
  const table = layer.field("weight.nested_quant_map", { type: "real", shape: [256] });
  const scales = layer.field("weight.nested_absmax", { type: "real", shape: [Math.ceil(blocks / size)] });
  const values = (tensor: FileTensor): Float64Array =>
    Float64Array.of(Math.fround(stateIn(layer, tensor).nested_offset!));
  const offset = layer.field(stateEnd(kind), { type: "uint8" }, { type: "float32", shape: [1], values });
  return (enter) => {
    const rows = enter(codes).reshape([count, blocks]);
    const looked = enter(table)
      .reshape([-1])
      .gather(rows.add(rows.builder.iota(count).reshape([count, 1]).mul(256)));
    return looked
      .mul(perBlock(enter(scales).reshape([count, -1]), 1, size, blocks))
      .add(enter(offset).reshape([count, 1]));
  };
}

function fourBits(layer: Layer): Packed {
  const [kind, shape] = [kindOf(layer)!, [layer.outputs, layer.inputs]];
  const states = layer.take(stateEnd(kind), { type: "uint8" });
  const { blocksize, nested_blocksize: nested } = stateIn(layer, states[0]!);
  for (const tensor of states) {
    const state = stateIn(layer, tensor);
    const isAlike =
      state.blocksize === blocksize &&
      state.nested_blocksize === nested &&
      (nested === undefined) === (state.nested_offset === undefined);
    if (!isAlike || state.quant_type !== kind || !sameShape(state.shape, shape))
      layer.refuse(tensor, "doesn't fit its layer.");
  }
  const maps = layer.take("weight.quant_map", { type: "real", shape: [16] });
  const odd = maps.find((map) =>
    storedData(map)
      .values()
      .some((value, code) => !(Math.abs(value - TABLES[kind][code]!) < 1e-7)),
  );
  if (odd) layer.refuse(odd, `is not the table of ${kind}, and bitsandbytes' kernels differ on whether they read it.`);
  layer.fix(maps, `it is the table of ${kind}`);
  if (!nested) layer.fix(states, "it holds the layer's shape and the size of its blocks");

  const length = layer.outputs * layer.inputs;
  const values = (tensor: FileTensor): Float64Array => {
    const bytes = bytesOf(tensor);
    return allocate(shape).map((_, index) => (bytes[index >>> 1]! >> (index % 2 === 0 ? 4 : 0)) & 15);
  };
  const codes = layer.field("weight", { bytes: Math.ceil(length / 2) }, { type: "uint4", shape, values });
  const blocks = Math.ceil(length / blocksize);
  const plain = nested ? undefined : layer.field("weight.absmax", { type: "real", shape: [blocks] });
  const scales: Packed = plain
    ? (enter) => enter(plain).reshape([layer.count, blocks])
    : nestedScales(layer, kind, blocks, nested!);
  return (enter) => {
    const flat = enter(codes).reshape([layer.count, length]);
    return flat.builder
      .constant(TABLES[kind])
      .gather(flat)
      .mul(perBlock(scales(enter), 1, blocksize, length));
  };
}

function eightBits(layer: Layer): Packed {
  const formats = layer.find("weight_format") ? layer.take("weight_format", { bytes: 1 }) : [];
  const odd = formats.find((format) => bytesOf(format)[0] !== 0);
  if (odd) layer.refuse(odd, "says that the codes are not in rows, and only rows are read.");
  layer.fix(formats, "it says that the codes are in rows");
  const codes = layer.field("weight", { type: "int8", shape: [layer.outputs, layer.inputs] });
  const scales = layer.field("SCB", { type: "real", shape: [layer.outputs] });
  return (enter) =>
    enter(codes)
      .reshape([-1, layer.inputs])
      .mul(divide(enter(scales).reshape([-1, 1]), 127));
}

export function bitsandbytes(config: Config): Scheme {
  const [isFour, isEight] = [config.flag("load_in_4bit"), config.flag("load_in_8bit")];
  if (isFour === isEight) config.refuse("load_in_4bit", "or load_in_8bit must be set, and not both.");
  const skipped = config.optional("llm_int8_skip_modules", t.array(t.string));
  return isFour
    ? { name: "bitsandbytes, in 4 bits", skipped, isPacked: (layer) => kindOf(layer) !== undefined, pack: fourBits }
    : {
        name: "bitsandbytes, in 8 bits",
        skipped,
        isPacked: (layer) => layer.find("SCB") !== undefined,
        pack: eightBits,
      };
}
