import type { Predicate, Subject } from "../format/types.js";
import type { Layout } from "./description/pieces.js";

/** What a statement says of bytes, which the kernel never sees. Each is discharged, or else reported as unchecked. */
export interface Obligations {
  /** The model is these files, and a loader would use no other. */
  subjects: { files: readonly Subject[]; record: Predicate["import"] };
  /** The rows are those in these files. */
  test?: readonly Subject[];
  train?: readonly Subject[];
  /** The champion is these files. */
  champion?: readonly Subject[];
  /** The description's reference is these files. */
  reference?: readonly Subject[];
  /** The description gives the subjects' bytes, in no more bits than it states. */
  description?: Layout;
}
