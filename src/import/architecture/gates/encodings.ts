/** Positional encodings. A sine is definable only on finitely many arguments, or on bounded ones. */
import { divide } from "../../../layers/arithmetic.js";
import { rotate } from "../../../layers/attention.js";
import { linear } from "../../../layers/linear.js";
import { stack, unsqueeze } from "../../../layers/shaping.js";
import type { Builder } from "../../../program/builder.js";
import type { Tensor } from "../../../program/tensor.js";
import { defaulted, optional, required } from "../fields.js";
import { gate } from "../gate.js";
import { choice, either, flag, list, positive, real, size, table } from "../kinds.js";
import type { Site } from "../site.js";
import { demandAxes, demandDivides } from "./parts.js";

const BASE = 10_000;
const base = defaulted(positive, BASE, "Pair i of n turns at the frequency base^(−i/n).");

function geometric(builder: Builder, pairs: number, base: number): Tensor {
  return divide(builder.iota(pairs), pairs).mul(builder.lift(base).log()).neg().exp();
}

/** sin and cos of each angle on the last axis, side by side. */
const sinesAndCosines = (angles: Tensor): Tensor =>
  stack([angles.sin(), angles.cos()], -1).reshape(angles.shape.with(-1, -1));

function pairsOf(site: Site, x: Tensor): number {
  demandAxes(site, x, "positions", "width");
  demandDivides(site, 2, "halves of a pair", x.dim(-1));
  return x.dim(-1) / 2;
}

const positionsOf = (x: Tensor): Tensor => x.builder.iota(x.dim(-2));

interface Rotation {
  base?: number;
  interleaved?: boolean;
  trainable?: boolean;
  positions?: Tensor;
}

export function rotary(
  site: Site,
  x: Tensor,
  { base = BASE, interleaved, trainable, positions }: Rotation = {},
): Tensor {
  const pairs = pairsOf(site, x);
  const frequencies = trainable ? site.weight("frequencies", [pairs]) : geometric(x.builder, pairs, base);
  const angles = (positions ?? positionsOf(x)).reshape([x.dim(-2), 1]).mul(frequencies);
  return rotate(x, angles.cos(), angles.sin(), interleaved);
}

const rows = { ...table, expects: "a list of rows", schema: { type: "array" }, is: Array.isArray };

export const encodings = {
  "positional-encoding": gate({
    summary: "adds the sines and cosines of each position, for an input of shape [positions, width]",
    aliases: ["sinusoidal-encoding"],
    fields: { base },
    build(site, [x], { base }) {
      const frequencies = geometric(site.builder, pairsOf(site, x), base);
      return x.add(sinesAndCosines(unsqueeze(positionsOf(x), 1).mul(frequencies)));
    },
  }),
  "position-embedding": gate({
    summary: "adds a trainable row for each position, for an input of shape [positions, width]",
    aliases: ["positional-embedding"],
    build(site, [x]) {
      demandAxes(site, x, "positions", "width");
      return x.add(site.weight("weight", x.shape.slice(-2)));
    },
  }),
  fourier: gate({
    summary: "sin and cos of 2π·⟨ω, t⟩ + φ for each frequency ω, where t is the last axis",
    aliases: ["fourier-encoding", "fourier-features"],
    fields: {
      frequencies: required(
        either(size, rows),
        "A row for each fixed frequency, or the number of trainable ones, which need a `range`.",
      ),
      phases: optional(either(list(real), choice("trainable")), 'φ for each frequency, or "trainable". By default 0.'),
    },
    build(site, [t], { frequencies, phases }) {
      const { builder } = site;
      const omega =
        typeof frequencies === "number"
          ? site.weight("frequencies", [frequencies, t.dim(-1)])
          : builder.constant(frequencies.values, [
              frequencies.shape[0]!,
              frequencies.values.length / frequencies.shape[0]!,
            ]);
      const count = [omega.dim(0)];
      const phi = phases === "trainable" ? site.weight("phases", count) : phases && builder.constant(phases, count);
      return sinesAndCosines(
        linear(t, omega)
          .mul(2 * Math.PI)
          .add(phi ?? 0),
      );
    },
  }),
  rope: gate({
    summary: "rotates pairs of entries of [positions, width]; a second input gives the positions, else 0, 1, …",
    aliases: ["rotary"],
    arity: [1, 2],
    fields: {
      base,
      interleaved: defaulted(flag, false, "Whether a pair is entries 2i and 2i + 1, and not i and i + n."),
      trainable: defaulted(flag, false, "Whether the frequencies are parameters, which then need a `range`."),
    },
    build: (site, [x, positions], options) => rotary(site, x, { ...options, positions }),
  }),
};
