/** Rounds a tensor on its own, where nothing is known of how it is used. */
import { isMostlyKept } from "../goal.js";
import { isWhole } from "../tensors.js";
import type { Tensor, Values } from "../types.js";
import { median } from "./algebra.js";
import { nearest, rungNear, stepAt } from "./grid.js";

/** What already equals the reference is copied, so it stays. */
function mapped(tensor: Tensor, round: (value: number) => number): Values {
  const kept = isMostlyKept(tensor) ? tensor.counterpart : undefined;
  return tensor.values.map((value, index) => (value === kept?.[index] ? value : round(value)));
}

/** At level 0 the step is a quarter of the values' spread, and it doubles with every two levels. */
export function onGrid(tensor: Tensor, level: number): Values {
  const { values } = tensor;
  // Whole numbers lie around a zero point.
  const centre = isWhole(tensor) ? median(values) : 0;
  const spread = Math.sqrt(
    (values as Float32Array).reduce((sum, value) => sum + (value - centre) ** 2, 0) / values.length,
  );
  const step = stepAt(rungNear((spread || 1) / 4) + level);
  return isWhole(tensor) && step < 2
    ? values
    : mapped(tensor, (value) => centre + step * nearest((value - centre) / step));
}

/** With this many binary digits after the first. No value changes its sign or becomes 0, as a variance mustn't. */
export const withDigits = (tensor: Tensor, digits: number): Values =>
  mapped(tensor, (value) => {
    const unit = 2 ** (Math.floor(Math.log2(Math.abs(value))) - digits);
    return unit > 0 ? unit * nearest(value / unit) : 0;
  });
