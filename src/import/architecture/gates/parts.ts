/** What several gates are built from. */
import { linear } from "../../../layers/linear.js";
import { showShape } from "../../../program/shape.js";
import type { Operand, Tensor } from "../../../program/tensor.js";
import { type Gate, gate } from "../gate.js";
import type { Site } from "../site.js";

/** x·Wᵀ + b on the last axis, with the site's parameters `weight` and `bias`. */
export function dense(site: Site, x: Tensor, units: number, hasBias: boolean): Tensor {
  return linear(x, site.weight("weight", [units, x.dim(-1)]), hasBias ? site.weight("bias", [units]) : undefined);
}

/** A fixed number, or one parameter. */
export const scalar = (site: Site, name: string, value: number | "trainable"): Operand =>
  value === "trainable" ? site.weight(name, []) : value;

/** `axes` names the last axes that the gate works on. */
export function demandAxes(site: Site, x: Tensor, ...axes: string[]): void {
  if (x.rank < axes.length) site.fail(`needs an input of shape [${axes.join(", ")}], not ${showShape(x.shape)}.`);
}

export function demandDivides(site: Site, parts: number, what: string, whole: number): void {
  if (whole % parts !== 0) site.fail(`can't divide ${whole} among ${parts} ${what}.`);
}

/** A function of one input that has no fields and takes a step or two. */
export function simple<const Alias extends string = never>(
  summary: string,
  apply: (u: Tensor) => Tensor,
  ...aliases: Alias[]
): Gate<Record<never, never>, NoInfer<Alias>> {
  return gate({ summary, aliases, inline: true, build: (_, [u]) => apply(u) });
}
