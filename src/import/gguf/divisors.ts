import { refuse } from "../../base/errors.js";
import { quoted } from "../../base/wording.js";
import type { Draft } from "../../model/draft.js";
import type { Stored } from "../../model/ledger.js";
import type { Config, Fields } from "../../networks/config.js";
import { sameShape } from "../../program/shape.js";
import type { Tensor } from "../../program/tensor.js";
import { storedData } from "../../weights/encodings.js";
import type { GgufTensor } from "../../weights/gguf.js";
import { firstLengthOf, llama3Scaling, thetaOf } from "./rope.js";

export interface Divisors {
  /** Set if they follow a formula, which then stands for them. */
  scaling?: Fields;
  at(positions: number, pairs: number): Tensor | undefined;
}

const storedOf = (tensor: GgufTensor): Stored => ({
  name: tensor.name,
  shape: tensor.shape,
  type: tensor.encoding.type,
  data: storedData(tensor),
});

/** By architecture, the tensors that divide the rotary frequencies: the one for a short context first. */
const DIVISORS = new Map([
  ["llama", ["rope_freqs.weight"]],
  ["phi3", ["rope_factors_short.weight", "rope_factors_long.weight"]],
]);

/** Takes the divisors out of `tensors`. They can't be parameters, since a sine of a free frequency is not tame. */
export function takeDivisors(
  draft: Draft,
  architecture: string,
  keys: Config,
  tensors: Map<string, GgufTensor>,
): Divisors {
  const names = DIVISORS.get(architecture) ?? [];
  const found = names.every((name) => tensors.get(name) && !tensors.get(name)!.blocks)
    ? names.map((name) => tensors.get(name)!)
    : [];
  for (const { name } of found) tensors.delete(name);
  const stored = found.map(storedOf);
  const scaling =
    found.length === 1 && found[0]!.count <= 1024
      ? llama3Scaling(storedData(found[0]!).values(), thetaOf(keys))
      : undefined;
  for (const each of stored) {
    if (scaling) draft.ledger.list(each, "fixed", "it is Llama 3's scaling of the rotary frequencies");
    else draft.ledger.list(each, "unused", "it is for a context of another length");
  }
  const at = (positions: number, pairs: number): Tensor | undefined => {
    const chosen = stored.at(positions > firstLengthOf(keys) ? -1 : 0);
    if (chosen && !sameShape(chosen.shape, [pairs])) {
      refuse(
        "unsupported",
        `Tensor ${quoted(chosen.name)} must hold one number for each of a head's ${pairs} pairs.`,
        chosen.name,
      );
    }
    return chosen && !scaling
      ? draft.frozen(chosen, "it divides the rotary frequencies, and follows no known formula")
      : undefined;
  };
  return { scaling, at };
}
