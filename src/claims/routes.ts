import type { TrainingSet } from "../../checker/format/index.js";

/** The guarantee for the stored model, with its description taken as it is stated. */
export const statedBound = ({ routes }: TrainingSet): number =>
  Math.min(Number(routes.stored ?? 1), Number(routes.described ?? 1));
