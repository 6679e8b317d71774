/** The activations of Proposition B.11 in Kratsios et al., and their near kin. */
import { clip, divide, greater } from "../../../layers/arithmetic.js";
import { onAxis, split } from "../../../layers/shaping.js";
import type { Tensor } from "../../../program/tensor.js";
import { defaulted, type Field, optional } from "../fields.js";
import { gate } from "../gate.js";
import { choice, either, integer, real, shape, whole } from "../kinds.js";
import { demandDivides, scalar, simple } from "./parts.js";

/** As Klambauer et al. (2017) derive them, in binary64. */
const SELU = { alpha: 1.6732632423543772, scale: 1.0507009873554805 };

type Coefficient = number | "trainable";

const coefficient = (fallback: Coefficient, what: string): Field<Coefficient, Coefficient, false> =>
  defaulted(either(real, choice("trainable")), fallback, `${what}: a number, or "trainable".`);

const hardSigmoid = (u: Tensor): Tensor => clip(divide(u.add(3), 6), 0, 1);
const axis = defaulted(integer, -1, "The axis.");

export const activations = {
  sigmoid: simple("1/(1 + e⁻ᵘ)", (u) => u.gate("sigmoid"), "logistic"),
  tanh: simple("the hyperbolic tangent", (u) => u.gate("tanh")),
  softplus: simple("ln(1 + eᵘ)", (u) => u.gate("softplus")),
  relu: simple("max(u, 0)", (u) => u.gate("relu")),
  "leaky-relu": gate({
    summary: "u if u > 0, else slope·u",
    inline: true,
    fields: { slope: coefficient(0.01, "The slope below 0") },
    build: (site, [u], { slope }) => u.gate("leaky-relu", scalar(site, "slope", slope)),
  }),
  prelu: gate({
    summary: "leaky ReLU with trainable slopes",
    inline: true,
    fields: { shape: defaulted(shape, [], "The slopes' shape, which is broadcast to the input's.") },
    build: (site, [u], { shape }) => u.gate("leaky-relu", site.weight("weight", shape).broadcast(u.shape)),
  }),
  "relu-power": gate({
    summary: "max(u, 0)ᵖ",
    aliases: ["relu-p", "repu"],
    fields: { exponent: defaulted(whole(1, 64), 2, "p.") },
    build: (_, [u], { exponent }) => u.gate("relu").pow(exponent),
  }),
  step: gate({
    summary: "1 if u > threshold, else 0",
    aliases: ["hard-threshold", "threshold", "binary", "heaviside"],
    inline: true,
    fields: { threshold: coefficient(0, "The threshold") },
    build: (site, [u], { threshold }) => greater(u, scalar(site, "threshold", threshold)),
  }),
  clip: gate({
    summary: "u cut to [low, high]",
    aliases: ["clamp"],
    arity: [1, 3],
    fields: {
      low: optional(real, "The least value. It may be the second input instead."),
      high: optional(real, "The greatest value. It may be the third input instead."),
    },
    build(site, [u, ...ends], { low, high }) {
      if (ends.length > 0 ? (low ?? high) !== undefined : (low ?? high) === undefined) {
        site.fail('needs its bounds either as "low" and "high" or as inputs.');
      }
      if (ends.length === 0) return clip(u, low, high);
      return ends[1] ? u.gate("clip", ...ends) : u.max(ends[0]!);
    },
  }),
  "hard-tanh": simple("u cut to [−1, 1]", (u) => u.gate("clip", -1, 1)),
  "hard-sigmoid": gate({ summary: "(u + 3)/6 cut to [0, 1]", build: (_, [u]) => hardSigmoid(u) }),
  "hard-swish": gate({ summary: "u·hard-sigmoid(u)", build: (_, [u]) => u.mul(hardSigmoid(u)) }),
  elu: gate({
    summary: "u if u > 0, else α·(eᵘ − 1)",
    inline: true,
    fields: { alpha: coefficient(1, "α") },
    build: (site, [u], { alpha }) => u.gate("elu", scalar(site, "alpha", alpha)),
  }),
  selu: gate({
    summary: "λ·elu(u), with the self-normalising α and λ",
    build: (_, [u]) => u.gate("elu", SELU.alpha).mul(SELU.scale),
  }),
  gelu: simple("u·Φ(u), exactly, by erf", (u) => u.gate("gelu")),
  "gelu-tanh": simple("the tanh approximation of GELU", (u) => u.gate("gelu-tanh"), "tanh-gelu"),
  silu: simple("u·sigmoid(u)", (u) => u.gate("silu")),
  swish: gate({
    summary: "u·sigmoid(β·u)",
    inline: true,
    fields: { beta: coefficient("trainable", "β") },
    build: (site, [u], { beta }) => u.gate("swish", scalar(site, "beta", beta)),
  }),
  swiglu: gate({
    summary: "u·swish(v), of two inputs or of the halves of one input's last axis",
    arity: [1, 2],
    fields: { beta: coefficient(1, "β") },
    build(site, inputs, { beta }) {
      const [whole] = inputs;
      if (inputs.length < 2) demandDivides(site, 2, "halves", whole.dim(-1));
      const [u, v] = inputs.length < 2 ? split(whole, -1, [whole.dim(-1) / 2, whole.dim(-1) / 2]) : inputs;
      return u!.mul(v!.gate("swish", scalar(site, "beta", beta)));
    },
  }),
  softsign: simple("u/(1 + |u|)", (u) => u.gate("softsign")),
  mish: simple("u·tanh(softplus u)", (u) => u.gate("mish")),
  softmax: gate({
    summary: "eᵘ over its sum along an axis",
    inline: true,
    fields: { axis },
    build: (_, [u], { axis }) => onAxis(u, axis, (line) => line.gate("softmax")),
  }),
  "log-softmax": gate({
    summary: "the logarithm of softmax",
    inline: true,
    fields: { axis },
    build: (_, [u], { axis }) => onAxis(u, axis, (line) => line.gate("log-softmax")),
  }),
};
