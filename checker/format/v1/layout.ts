import type { Predicate } from "./types.js";

/** The values of `import.format` whose first subject is a folder's configuration, and whose others hold the weights. */
const FOLDER_FORMATS: readonly string[] = ["huggingface"];

/** Whether the signer says that the subjects are a folder with weights in it (docs/reference/format.md, "The envelope"). */
export const isFolderOfWeights = ({ format, weights }: Predicate["import"]): boolean =>
  weights && FOLDER_FORMATS.includes(format);
