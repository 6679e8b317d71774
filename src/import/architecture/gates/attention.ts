/** Multi-head attention on inputs of shape [positions, width]. */
import { less } from "../../../layers/arithmetic.js";
import { attention as attend, causalMask, mergeHeads, splitHeads } from "../../../layers/attention.js";
import { unsqueeze } from "../../../layers/shaping.js";
import type { Tensor } from "../../../program/tensor.js";
import { defaulted, optional, required, type Values } from "../fields.js";
import { type GateInputs, gate } from "../gate.js";
import { flag, name, positive, size } from "../kinds.js";
import type { Site } from "../site.js";
import { rotary } from "./encodings.js";
import { demandAxes, demandDivides, dense } from "./parts.js";

const WINDOW = "A position sees only those less than this far from it.";

const fields = {
  heads: defaulted(size, 1, "The number of heads."),
  units: optional(size, "The width of the result. By default the input's."),
  keyUnits: optional(size, "The width of each head's queries and keys. By default the input's width over `heads`."),
  valueUnits: optional(size, "The width of each head's values. By default `keyUnits`."),
  keyHeads: optional(size, "The number of key and value heads, for grouped queries. By default `heads`."),
  bias: defaulted(flag, true, "Whether the four projections have biases."),
  scale: defaulted(positive, 1, "λ: the scores are λ·⟨q, k⟩/√keyUnits."),
  causal: defaulted(flag, false, "Whether a position sees only itself and earlier ones."),
  window: optional(size, WINDOW),
  mask: optional(
    name,
    "An input or earlier node of shape [queries, keys] or [keys], positive where a key may be seen.",
  ),
  rope: defaulted(flag, false, "Whether queries and keys are rotated, as `rope` does by default."),
};

type Options = Values<typeof fields>;

function maskOf(site: Site, queries: number, keys: number, { causal, window, mask }: Options): Tensor | undefined {
  const { builder, scope, place } = site;
  const masks: Tensor[] = [];
  if (causal) masks.push(causalMask(builder, queries, keys, { window }));
  else if (window) masks.push(less(unsqueeze(builder.iota(queries), 1).sub(builder.iota(keys)).abs(), window));
  if (mask) masks.push(scope.read(mask, place.at("mask")).broadcast([queries, keys]));
  return masks.length === 0 ? undefined : masks.reduce((all, own) => all.mul(own));
}

function multiHead(site: Site, inputs: GateInputs, options: Options): Tensor {
  const [x, context] = [inputs[0], inputs.at(-1)!];
  for (const input of inputs) demandAxes(site, input, "positions", "width");
  const { heads, keyHeads = heads, units = x.dim(-1), bias, scale, rope } = options;
  demandDivides(site, keyHeads, "key heads", heads);
  if (!options.keyUnits) demandDivides(site, heads, 'heads. Give "keyUnits"', x.dim(-1));
  const { keyUnits = x.dim(-1) / heads, valueUnits = keyUnits } = options;

  const project = (part: string, from: Tensor, count: number, width: number): Tensor =>
    splitHeads(dense(site.part(part), from, count * width, bias), count);
  const placed = (u: Tensor): Tensor => (rope ? rotary(site, u) : u);
  const query = placed(project("query", x, heads, keyUnits));
  const key = placed(project("key", context, keyHeads, keyUnits));
  const value = project("value", context, keyHeads, valueUnits);
  const mixed = attend(query, key, value, {
    scale: site.builder.lift(keyUnits).rsqrt().mul(scale),
    mask: maskOf(site, x.dim(-2), context.dim(-2), options),
  });
  return dense(site.part("output"), mergeHeads(mixed), units, bias);
}

export const attention = {
  attention: gate({
    summary: "multi-head attention; a second input gives the keys and values",
    aliases: ["self-attention", "multi-head-attention", "mha"],
    arity: [1, 2],
    fields,
    build: multiHead,
  }),
  "cross-attention": gate({ summary: "attention that must have two inputs", arity: [2, 2], fields, build: multiHead }),
  "sliding-window-attention": gate({
    summary: "self-attention that must have a window",
    fields: { ...fields, window: required(size, WINDOW) },
    build: (site, inputs, options) => multiHead(site, inputs, options),
  }),
};
