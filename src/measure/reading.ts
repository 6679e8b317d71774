import type { Reading } from "../../checker/format/index.js";
import type { READING, Values } from "../options/table.js";

export type ReadingOptions = Values<typeof READING> & Pick<Reading, "output" | "dims">;

/** Only what was given, since every byte of it is paid for. */
export function readingOf({
  output,
  threshold,
  classes,
  features,
  drop,
  dims,
  encoding,
  missing,
}: ReadingOptions): Reading {
  return {
    ...(output !== undefined && { output }),
    ...(threshold !== undefined && { threshold: String(threshold) }),
    ...(classes?.length ? { classes: classes.map(String) } : {}),
    ...(features?.length ? { features } : {}),
    ...(drop?.length ? { drop } : {}),
    ...(dims && Object.keys(dims).length > 0 && { dims }),
    ...(encoding !== undefined && { encoding }),
    ...(missing !== undefined && { missing: String(missing) }),
  };
}
