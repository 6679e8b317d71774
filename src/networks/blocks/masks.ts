/** Attention masks, positive where a query may see a key. Each is built once, outside the layers. */
import { atMost } from "../../layers/arithmetic.js";
import { causalMask } from "../../layers/attention.js";
import type { Tensor } from "../../program/tensor.js";

/** No token sees a later one, so padding on the right changes nothing before it and needs no mask of its own. */
export function lookingBack(ids: Tensor, window?: number): Tensor {
  const [builder, positions] = [ids.builder, ids.dim(1)];
  const band = window !== undefined && window < positions ? { window } : {};
  return builder.compose("causal-mask", "mask", () => causalMask(builder, positions, positions, band));
}

/** Narrows a mask to the keys within `reach` of the query, on either side. */
export function nearby(mask: Tensor, reach: number): Tensor {
  return mask.builder.compose("local-mask", "mask", () => {
    const positions = mask.builder.iota(mask.dim(-1));
    return mask.mul(atMost(positions.reshape([-1, 1]).sub(positions).abs(), reach));
  });
}
