/** From margins to predictions. Each link works in place, on rows of `width` margins. */
export type Link = (margins: Float64Array, width: number) => void;

export const identity: Link = () => {};

export const eachBy =
  (change: (margin: number) => number): Link =>
  (margins) => {
    for (let at = 0; at < margins.length; at++) margins[at] = change(margins[at]!);
  };

/** `round` gives each step the library's precision. */
export const softmaxIn =
  (round: (value: number) => number): Link =>
  (margins, width) => {
    for (let start = 0; start < margins.length; start += width) {
      const end = start + width;
      let [most, sum] = [-Infinity, 0];
      for (let at = start; at < end; at++) most = Math.max(most, margins[at]!);
      for (let at = start; at < end; at++) {
        margins[at] = round(Math.exp(round(margins[at]! - most)));
        sum += margins[at]!;
      }
      for (let at = start; at < end; at++) margins[at] = round(margins[at]! / round(sum));
    }
  };
