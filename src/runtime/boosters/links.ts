/** From margins to predictions. */
export interface Link {
  /** Works in place, on rows of `width` margins. */
  apply(margins: Float64Array, width: number): void;
  /** The margin that gives a prediction, where each follows from one margin. It is infinite beyond their range. */
  invert?(prediction: number): number;
}

export const identity: Link = { apply() {}, invert: (prediction) => prediction };

export const logOf = (prediction: number): number => Math.log(Math.max(prediction, 0));
export const logitOf = (prediction: number): number => logOf(prediction) - logOf(1 - prediction);

export const eachBy = (change: (margin: number) => number, invert: (prediction: number) => number): Link => ({
  apply(margins) {
    for (let at = 0; at < margins.length; at++) margins[at] = change(margins[at]!);
  },
  invert,
});

/** `round` gives each step the library's precision. */
export const softmaxIn = (round: (value: number) => number): Link => ({
  apply(margins, width) {
    for (let start = 0; start < margins.length; start += width) {
      const end = start + width;
      let most = -Infinity;
      let sum = 0;
      for (let at = start; at < end; at++) most = Math.max(most, margins[at]!);
      for (let at = start; at < end; at++) {
        margins[at] = round(Math.exp(round(margins[at]! - most)));
        sum += margins[at]!;
      }
      for (let at = start; at < end; at++) margins[at] = round(margins[at]! / round(sum));
    }
  },
});
