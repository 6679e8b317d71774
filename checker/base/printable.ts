/** Control characters, bidirectional and other invisible formatting, line separators, and halves of surrogate pairs. */
const UNPRINTABLE = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{Cs}]/gu;

const escapeUnit = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;

/** Text that can't move the cursor, start a line or reorder what follows it. */
export const printable = (text: string): string =>
  text.replace(UNPRINTABLE, (character) => character.split("").map(escapeUnit).join(""));

/** One line of JSON. The escapes are JSON's own, so the value is unchanged. */
export const printableJson = (value: unknown): string => printable(JSON.stringify(value));
