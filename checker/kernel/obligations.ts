import type { Predicate, Subject } from "../format/v1/types.js";

/** What a statement says of bytes, which the kernel never sees. Each is discharged, or else reported as unchecked. */
export interface Obligations {
  /** The model is these files, and a loader would use no other. */
  subjects: { files: readonly Subject[]; record: Predicate["import"] };
}
