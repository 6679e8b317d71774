/** Numbers that a person would write in a model's source, such as 0.01 or 1/√2, as each element type stores them. */
import { type DataType, isFloat } from "../types.js";

/** How far a stored value may lie from the number that it stands for. */
export interface Precision {
  relative: number;
  absolute: number;
  /** It has too few digits to tell most short numbers from chance, so fewer of them are accepted. */
  isNarrow: boolean;
}

const DOUBLE: Precision = { relative: 2 ** -48, absolute: 0, isNarrow: false };
/** Two roundings, since exporters compute in float32. */
const SINGLE: Precision = { relative: 2 ** -22, absolute: 0, isNarrow: false };
export const HALF: Precision = { relative: 2 ** -11 + 2 ** -18, absolute: 2 ** -25, isNarrow: true };
export const BRAIN: Precision = { relative: 2 ** -8 + 2 ** -18, absolute: 0, isNarrow: true };

export function precisionOf(type: DataType, value: number): Precision {
  if (type === "float32" || type === "float64") return Math.fround(value) === value ? SINGLE : DOUBLE;
  return type === "float16" ? HALF : BRAIN;
}

export const agrees = (stored: number, exact: number, { relative, absolute }: Precision): boolean =>
  Number.isFinite(exact) && Math.abs(stored - exact) <= relative * Math.abs(exact) + absolute;

export const toDigits = (x: number, digits: number): number => Number(x.toPrecision(digits));
const toPowerOfTwo = (x: number): number => 2 ** Math.round(Math.log2(x));
const toMultiple = (x: number, of: number, most: number): number => Math.min(Math.round(x / of) * of, most);

/** The greatest float32, bfloat16 and float16, which stand for infinity. */
const GREATEST = [3.4028234663852886e38, 3.3895313892515355e38, 65504, Number.MAX_VALUE];

/** Of GELU, SELU and hard sigmoids, π, and the epsilon of Keras's ResNet and DenseNet. */
const WELL_KNOWN = [
  ...[Math.SQRT2, Math.SQRT1_2, Math.sqrt(2 / Math.PI), 0.044715, 1.702],
  ...[1.6732632423543772, 1.0507009873554805, 1.6732, 1.0507, 1 / 6],
  ...[Math.PI, 2 * Math.PI, 1.001e-5],
];

/** So common that it costs nothing from the budget: 0, ±1, an index up to 3, or an infinity. */
export function isCommon(value: number, type: DataType): boolean {
  const size = Math.abs(value);
  if (!isFloat(type)) return size <= 3 || size === 2 ** 31 - 1 || size >= 2 ** 63;
  return size === 0 || size === 1 || !Number.isFinite(size) || GREATEST.includes(size);
}

/** A number's short c, and the number again from c. */
type Spelling = readonly [toShort: (value: number) => number, fromShort: (c: number) => number];

const INVERSE: Spelling = [(v) => 1 / v, (c) => 1 / c];
/** √c, 1/√c, log c and 1/log c. */
const ROOTS_AND_LOGS: readonly Spelling[] = [
  [(v) => v * v, Math.sqrt],
  [(v) => v ** -2, (c) => c ** -0.5],
  [Math.exp, Math.log],
  [(v) => Math.exp(1 / v), (c) => 1 / Math.log(c)],
];
/** cπ, π/c and 1/(cπ). */
const WITH_PI: readonly Spelling[] = [
  [(v) => v / Math.PI, (c) => c * Math.PI],
  [(v) => Math.PI / v, (c) => Math.PI / c],
  [(v) => 1 / (v * Math.PI), (c) => 1 / (c * Math.PI)],
];

const MOST_SHORT = 2 ** 20;

const spelled = (size: number, spellings: readonly Spelling[], near: (x: number) => number[]): number[] =>
  spellings.flatMap(([toShort, fromShort]) => near(Math.min(toShort(size), MOST_SHORT)).map(fromShort));

/** The nearest log((2^j − 1)/2^k), by which DeBERTa's buckets divide. */
function logOfSpan(size: number): number {
  const whole = 2 ** Math.ceil(size / Math.LN2);
  return Math.log(whole * (1 - Math.max(toPowerOfTwo(1 - Math.exp(size) / whole), 2 ** -12)));
}

/** The short numbers next to `size`. Inside a spelling, c has two digits or is a layer's width. */
function wideNeighbours(size: number): number[] {
  const near = (x: number): number[] => [toDigits(x, 2), toMultiple(x, 1, 256), toMultiple(x, 8, 2 ** 14)];
  return [toDigits(size, 3), logOfSpan(size), ...spelled(size, [INVERSE, ...ROOTS_AND_LOGS, ...WITH_PI], near)];
}

function narrowNeighbours(size: number): number[] {
  const widths = spelled(size, ROOTS_AND_LOGS.slice(0, 2), (x) => [toPowerOfTwo(x), toMultiple(x, 16, 128)]);
  return [toDigits(size, 1), ...widths];
}

export function isShort(value: number, type: DataType): boolean {
  const size = Math.abs(value);
  if (isCommon(size, type) || size === toPowerOfTwo(size) || size + 1 === toPowerOfTwo(size)) return true;
  if (!isFloat(type)) return size < MOST_SHORT || size === toDigits(size, 3);
  const precision = precisionOf(type, size);
  if (Number.isInteger(2 * size) && size < (precision.isNarrow ? 16 : MOST_SHORT)) return true;
  const neighbours = precision.isNarrow ? narrowNeighbours(size) : wideNeighbours(size);
  return [...WELL_KNOWN, ...neighbours].some((exact) => agrees(size, exact, precision));
}
