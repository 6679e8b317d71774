/** Resizes 8-bit images as Pillow does, since image processors use it and other resizers give other pixels. */

/** Rows of pixels, each with its channels side by side. */
export interface Picture {
  width: number;
  height: number;
  channels: number;
  pixels: Uint8Array;
}

export interface Filter {
  support: number;
  weight(distance: number): number;
}

const sinc = (x: number): number => (x === 0 ? 1 : Math.sin(Math.PI * x) / (Math.PI * x));

/** Keys's cubic with a = −1/2. */
const cubic = (x: number): number =>
  x < 1 ? (1.5 * x - 2.5) * x * x + 1 : x < 2 ? -0.5 * (((x - 5) * x + 8) * x - 4) : 0;

/** By Pillow's codes: Lanczos, bilinear and bicubic. */
export const FILTERS: Readonly<Record<number, Filter>> = {
  1: { support: 3, weight: (x) => (x < 3 ? sinc(x) * sinc(x / 3) : 0) },
  2: { support: 1, weight: (x) => Math.max(0, 1 - x) },
  3: { support: 2, weight: cubic },
};

/** Weights are integers with this many bits after the point. */
const PRECISION = 22;

/** For each new pixel, the first old one that it reads, and the weights from there on. Shrinking widens the filter. */
function taps(from: number, to: number, filter: Filter): { first: number; weights: Int32Array }[] {
  const scale = from / to;
  const stretch = Math.max(scale, 1);
  return Array.from({ length: to }, (_, index) => {
    const centre = (index + 0.5) * scale;
    const first = Math.max(0, Math.trunc(centre - filter.support * stretch + 0.5));
    const end = Math.min(from, Math.trunc(centre + filter.support * stretch + 0.5));
    const raw = Array.from({ length: end - first }, (_, tap) =>
      filter.weight(Math.abs(tap + first - centre + 0.5) / stretch),
    );
    const total = raw.reduce((sum, weight) => sum + weight, 0);
    return {
      first,
      weights: Int32Array.from(raw, (weight) => (weight / total) * 2 ** PRECISION + Math.sign(weight) / 2),
    };
  });
}

/** Resamples the middle axis of [outer, from, inner]. */
function resample(pixels: Uint8Array, from: number, to: number, inner: number, filter: Filter): Uint8Array {
  if (from === to) return pixels;
  const outer = pixels.length / (from * inner);
  const result = new Uint8ClampedArray(outer * to * inner);
  const all = taps(from, to, filter);
  for (let line = 0, at = 0; line < outer; line++) {
    for (const { first, weights } of all) {
      for (let offset = 0; offset < inner; offset++) {
        let sum = 1 << (PRECISION - 1);
        const start = (line * from + first) * inner + offset;
        for (let tap = 0; tap < weights.length; tap++) sum += weights[tap]! * pixels[start + tap * inner]!;
        result[at++] = sum >> PRECISION;
      }
    }
  }
  return new Uint8Array(result.buffer);
}

export function resized(picture: Picture, width: number, height: number, filter: Filter): Picture {
  const { channels } = picture;
  // Each pass rounds, so their order shows. Pillow 13 starts with the height if that shrinks over twice as much.
  if (picture.height - height > Math.max(0, 2 * (picture.width - width))) {
    const lowered = resample(picture.pixels, picture.height, height, picture.width * channels, filter);
    return { width, height, channels, pixels: resample(lowered, picture.width, width, channels, filter) };
  }
  const narrowed = resample(picture.pixels, picture.width, width, channels, filter);
  return { width, height, channels, pixels: resample(narrowed, picture.height, height, width * channels, filter) };
}

/** The middle of the picture. Where it is too small, the rest is black. */
export function cropped(picture: Picture, width: number, height: number): Picture {
  const { channels } = picture;
  const [left, top] = [Math.floor((picture.width - width) / 2), Math.floor((picture.height - height) / 2)];
  const [from, to] = [Math.max(left, 0), Math.min(left + width, picture.width)];
  const pixels = new Uint8Array(width * height * channels);
  for (let y = Math.max(top, 0); y < Math.min(top + height, picture.height); y++) {
    const line = picture.pixels.subarray((y * picture.width + from) * channels, (y * picture.width + to) * channels);
    pixels.set(line, ((y - top) * width + from - left) * channels);
  }
  return { width, height, channels, pixels };
}
