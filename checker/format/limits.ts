/** Limits on a certificate as a file. Those on its replay are in kernel/limits.ts. */
export const inputLimits = {
  /** Its text and its parsed strings may each take twice this in memory. */
  bytes: 32 * 2 ** 20,
  nesting: 32,
  /** JSON values in all, which bounds the memory that parsing takes. */
  values: 2_000_000,
  keysInObject: 1024,
  /** Characters in a name or a label. */
  text: 65_536,
  /** Characters in a number, bare or in a string. */
  digits: 2500,
  /** The magnitude of a decimal's exponent. */
  exponent: 1024,
  signatures: 32,
  /** Files in one list: the subjects, a set of data, or a reference. */
  subjects: 65_536,
  parts: 4096,
  confusedClasses: 128,
  pieces: 100_000,
  pools: 4096,
} as const;
