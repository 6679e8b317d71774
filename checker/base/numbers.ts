/** A count with its thousands marked, or past 15 digits to three figures, rounded up so that a bound stays one. */
export function showCount(count: string | number): string {
  const digits = String(count);
  if (digits.length <= 15) return digits.replace(/\B(?=(\d{3})+$)/g, ",");
  const leading = String(Number(digits.slice(0, 3)) + Number(/[1-9]/.test(digits.slice(3))));
  return `${leading[0]}.${leading.slice(1, 3)}e${digits.length + leading.length - 4}`;
}

export const plural = (count: string | number, noun: string): string =>
  `${showCount(count)} ${noun}${String(count) === "1" ? "" : "s"}`;

const UNITS = ["kB", "MB", "GB", "TB", "PB"];

export function showBytes(bytes: bigint): string {
  const unit = UNITS[Math.floor((String(bytes).length - 1) / 3) - 1];
  if (!unit) return plural(String(bytes), "byte");
  const tenths = (bytes * 20n) / 1000n ** BigInt(UNITS.indexOf(unit) + 1);
  return `${(Number((tenths + 1n) / 2n) / 10).toFixed(1)} ${unit}`;
}
