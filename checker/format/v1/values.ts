/** The syntax of each row of "Values" in docs/reference/format.md. What a value must satisfy beyond that is the kernel's. */
import { type Codec, int, list, oneOf, refine, string, within } from "../codec.js";
import { inputLimits } from "../limits.js";

export const text: Codec<string> = (value) => {
  within(string(value).length, inputLimits.text, "characters");
  return value as string;
};

const digits: Codec<string> = (value) => {
  within(string(value).length, inputLimits.digits, "characters in a number");
  return value as string;
};

const scientific: Codec<string> = (value) => {
  const exponent = /e[+-]?([0-9]+)$/.exec(digits(value))?.[1];
  within(Number(exponent ?? 0), inputLimits.exponent, "for an exponent");
  return value as string;
};

function matching(codec: Codec<string>, what: string, pattern: string): Codec<string> {
  const whole = new RegExp(`^(?:${pattern})$`);
  return refine(codec, what, (value) => whole.test(value));
}

const POSITIVE = "[1-9][0-9]*";
const COUNT = `(?:0|${POSITIVE})`;
const DECIMAL = String.raw`${COUNT}(?:\.[0-9]+)?(?:e[+-]?[0-9]+)?`;
const ID = "[A-Za-z0-9_-]+";

export const count = matching(digits, "a natural number in a string", COUNT);
export const integer = matching(digits, "an integer in a string", `${COUNT}|-${POSITIVE}`);
export const decimal = matching(scientific, "a decimal number in a string", DECIMAL);
export const rational = matching(scientific, "a rational number in a string", `-?(?:${DECIMAL}|${COUNT}/${POSITIVE})`);
export const id = matching(text, "an id of letters, digits, _ and -", ID);
export const reference = matching(text, "a reference to a step", `${ID}(?::${POSITIVE})?`);
export const sha256 = matching(text, "64 lower-case hexadecimal digits", "[0-9a-f]{64}");
export const type = matching(
  digits,
  "a known type",
  `float(?:4|8|16|32|64)|bfloat16|u?int(?:2|4|8|16|32|64)|bool|choice:${POSITIVE}`,
);

/** RFC 8785 spells a number as ECMAScript does. */
const isLiteral = (value: string): boolean => Number.isFinite(Number(value)) && String(Number(value)) === value;
const isLow = (value: string): boolean => value === "-inf" || isLiteral(value);
const isHigh = (value: string): boolean => value === "inf" || isLiteral(value);

export const literal = refine(digits, "a binary64 number as RFC 8785 spells it", isLiteral);
export const lowEnd = refine(digits, 'a literal or "-inf"', isLow);
export const highEnd = refine(digits, 'a literal or "inf"', isHigh);
export const range = refine(digits, 'a range such as "[0, 1]" or "(0, inf)"', (value) => {
  const ends = /^(?:\(|\[(?!-inf))(\S+), (\S+)(?:\)|(?<!inf)\])$/.exec(value);
  return ends !== null && isLow(ends[1]!) && isHigh(ends[2]!);
});

export const ints = list(int);
export const shape = list(refine(int, "at least 1", (length) => length >= 1));
export const structure = oneOf("R_alg", "R_exp", "R_an", "R_an,exp", "R_Pfaff", "P(R_an)");

/** No name may lead out of the model's folder, on any system. */
export const fileName = refine(text, "a relative POSIX path with no empty, . or .. part", (name) => {
  const isPlain = (part: string): boolean => part !== "" && part !== "." && part !== "..";
  return !/^[A-Za-z]:\/|[\\\0]/.test(name) && name.split("/").every(isPlain);
});
