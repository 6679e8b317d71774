/** Shares as people read them. */

/** A tenth of a percent, or two figures below 1%. */
function percent(share: number, round: (value: number) => number): string {
  let scale = 10;
  while (share > 0 && 100 * share * scale < 10 && scale < 1e9) scale *= 10;
  return `${round(Number((100 * share * scale).toPrecision(12))) / scale}%`;
}

export const showShare = (share: number): string => percent(share, Math.round);
/** Rounded up, so that it stays a bound. */
export const showShareBound = (share: number): string => percent(share, Math.ceil);

/** 1 − δ, rounded down. */
export const showConfidence = (delta: string): string =>
  `${Math.min(Math.floor(Number((1e6 * (1 - Number(delta))).toPrecision(12))), 999_999) / 1e4}%`;

/** Three figures, rounded up. */
export function showAtMost(value: number): string {
  const [digits, exponent] = value.toExponential(11).split("e");
  return String(Number(`${Math.ceil(Number((Number(digits) * 100).toPrecision(12)))}e${Number(exponent) - 2}`));
}
