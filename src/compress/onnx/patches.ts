/** Samples what a layer's units see: rows of its input, or the patches under a convolution's kernel. */
import { indices, type Shape, sizeOf, stridesOf } from "../../program/shape.js";
import { sampledPlaces } from "../chunks.js";
import type { Observed, Values } from "../types.js";
import type { OnnxLayer } from "./layers.js";

function axesOf({ node: { attributes }, weight }: OnnxLayer, lengths: Shape) {
  const padding = attributes.get("auto_pad")?.string ?? "NOTSET";
  return lengths.map((length, axis) => {
    const [stride, dilation] = ["strides", "dilations"].map((name) => attributes.get(name)?.ints[axis] ?? 1) as [
      number,
      number,
    ];
    const reach = (weight.shape[axis + 2]! - 1) * dilation + 1;
    let [before = 0, after = 0] = [axis, axis + lengths.length].map((at) => attributes.get("pads")?.ints[at]);
    if (padding.startsWith("SAME")) {
      const total = Math.max(0, (Math.ceil(length / stride) - 1) * stride + reach - length);
      before = padding === "SAME_UPPER" ? Math.floor(total / 2) : Math.ceil(total / 2);
      after = total - before;
    }
    return { length, stride, dilation, before, places: Math.floor((length + before + after - reach) / stride) + 1 };
  });
}

/** For each place of the output, where each tap of the kernel falls in one channel; or -1 in the padding. */
function tapsOf(layer: OnnxLayer, lengths: Shape): Int32Array[] {
  const [axes, kernel] = [axesOf(layer, lengths), layer.weight.shape.slice(2)];
  const output = axes.map(({ places }) => places);
  const [outer, inner, strides] = [stridesOf(output), stridesOf(kernel), stridesOf(lengths)];
  return indices(sizeOf(output)).map((place) =>
    new Int32Array(sizeOf(kernel)).map((_, tap) => {
      let at = 0;
      for (const [axis, { length, stride, dilation, before, places }] of axes.entries()) {
        const along =
          (Math.floor(place / outer[axis]!) % places) * stride +
          (Math.floor(tap / inner[axis]!) % kernel[axis]!) * dilation -
          before;
        if (along < 0 || along >= length) return -1;
        at += along * strides[axis]!;
      }
      return at;
    }),
  );
}

export class Sampler {
  private readonly taps = new Map<string, Int32Array[]>();
  private row = 0;

  constructor(
    private readonly layer: OnnxLayer,
    private readonly perRow: number,
  ) {}

  /** Of the layer's input for the next `rows` rows. */
  sample(values: Values, shape: Shape, rows: number): Observed {
    const { layer, perRow } = this;
    const width = layer.width * layer.groups;
    const taps = layer.node.op === "Conv" ? this.tapsFor(shape.slice(2)) : undefined;
    const all = taps ? shape[0]! * taps.length : values.length / width;
    // A layer may also be applied to something that all rows share.
    const [items, places] = all % rows === 0 ? [rows, all / rows] : [1, all];
    const chosen = indices(items).flatMap((item) =>
      sampledPlaces(this.row + item, places, perRow).map((place) => item * places + place),
    );
    this.row += rows;
    const samples = new Float32Array(chosen.length * width);
    const [channels, area] = [shape[1]!, sizeOf(shape.slice(2))];
    let next = 0;
    for (const place of chosen) {
      if (!taps) {
        samples.set(values.subarray(place * width, (place + 1) * width), next);
        next += width;
        continue;
      }
      const [under, first] = [taps[place % taps.length]!, Math.floor(place / taps.length) * channels];
      for (let channel = first; channel < first + channels; channel++)
        for (let tap = 0; tap < under.length; tap++)
          samples[next++] = under[tap]! < 0 ? 0 : values[channel * area + under[tap]!]!;
    }
    return { samples, places: all };
  }

  private tapsFor(lengths: Shape): Int32Array[] {
    if (!this.taps.has(lengths.join())) this.taps.set(lengths.join(), tapsOf(this.layer, lengths));
    return this.taps.get(lengths.join())!;
  }
}
