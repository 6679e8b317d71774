/** A model on its own, all of which is trainable. */

import type { Draft } from "../../../model/draft.js";
import type { Weights } from "../../../networks/weights.js";
import type { Checkpoint } from "./checkpoint.js";
export function ownWeights(draft: Draft, checkpoint: Checkpoint): Weights {
  const why = "it is a weight of the model";
  return {
    tensor: (name, shape) => draft.weight(checkpoint.take(name, shape), why),
    stack: (names, shape) => draft.weight(checkpoint.stack(names, shape), why),
    lacks: (name) => checkpoint.lacks(name),
    holdsNonZero: (name) => checkpoint.holdsNonZero(name),
    close: () => checkpoint.close(),
  };
}
