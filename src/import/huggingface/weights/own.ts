import type { Draft } from "../../../model/draft.js";
import type { Stored } from "../../../model/ledger.js";
import type { Weights } from "../../../networks/weights.js";
import type { Tensor } from "../../../program/tensor.js";
import type { QuantisedLayers } from "../quantised/layers.js";
import type { Checkpoint } from "./checkpoint.js";

/** A checkpoint's tensors, each made a leaf by `enter`. */
export function weightsIn(
  checkpoint: Checkpoint,
  enter: (stored: Stored) => Tensor,
  quantised?: QuantisedLayers,
): Weights {
  return {
    tensor: (name, shape, layout) =>
      (layout && quantised?.weight([name], shape, layout, enter)) ?? enter(checkpoint.take(name, shape)),
    stack: (names, shape) =>
      quantised?.weight(names, [names.length, ...shape], "outputs-first", enter) ??
      enter(checkpoint.stack(names, shape)),
    lacks: (name) => checkpoint.lacks(name),
    holdsNonZero: (name) => checkpoint.holdsNonZero(name),
    close: () => checkpoint.close(),
  };
}

/** A model on its own, all of which is trainable. */
export const ownWeights = (draft: Draft, checkpoint: Checkpoint, quantised?: QuantisedLayers): Weights =>
  weightsIn(checkpoint, (stored) => draft.weight(stored, "it is a weight of the model"), quantised);
