/** Users' text, made safe to show. */

/** Control characters, bidirectional and other invisible formatting, line separators, and halves of surrogate pairs. */
const UNPRINTABLE = String.raw`[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{Cs}]`;

/** The blocks of Hebrew, Arabic and the other scripts that run from right to left, without their invisible characters. */
const RIGHT_TO_LEFT = String.raw`[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]`;

/** Scripts whose spelling needs joiners: Arabic and its neighbours, those of India, Myanmar, Khmer and Mongolian. */
const JOINING = String.raw`[\u0620-\u0dff\u1000-\u109f\u1780-\u18af]`;
const EMOJI = String.raw`\p{Extended_Pictographic}`;

/** Invisible characters that are part of a word or a picture. Elsewhere they could only make two names look alike. */
const SPELLING = [
  String.raw`(?<=${JOINING})[\u200c\u200d]`,
  String.raw`(?<=${EMOJI}[\ufe0f\p{Emoji_Modifier}]?)\u200d(?=${EMOJI})`,
  // The flags of England, Scotland and Wales.
  String.raw`\u{1f3f4}\u{e0067}\u{e0062}[\u{e0061}-\u{e007a}]{3}\u{e007f}`,
].join("|");

const TO_ESCAPE = new RegExp(`(${SPELLING})|${UNPRINTABLE}`, "gu");
const HAS_RIGHT_TO_LEFT = new RegExp(RIGHT_TO_LEFT, "u");
const ISOLATE = /(\u2068[^\u2068\u2069]*\u2069)/;

const escapeUnit = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;

/** Text that can't move the cursor, start a line or reorder what follows it. */
export const printable = (text: string): string =>
  text.replace(TO_ESCAPE, (found, spelling?: string) => spelling ?? found.split("").map(escapeUnit).join(""));

/** One line of JSON. The escapes are JSON's own, so the value is unchanged. */
export const printableJson = (value: unknown): string => printable(JSON.stringify(value));

/** Left bare, a right-to-left name draws the digits and quotes that follow it into its own run. Takes printable text. */
export const isolated = (name: string): string => (HAS_RIGHT_TO_LEFT.test(name) ? `\u2068${name}\u2069` : name);

/** For a message, whose names may be isolated already or may only stand in quotes. */
export function printableMessage(message: string): string {
  const piece = (text: string, index: number): string => {
    if (index % 2 === 1 && HAS_RIGHT_TO_LEFT.test(text)) return isolated(printable(text.slice(1, -1)));
    return printable(text).replace(/"([^"]*)"/g, (_, name: string) => `"${isolated(name)}"`);
  };
  return message.split(ISOLATE).map(piece).join("");
}

const KEPT = { head: 150, tail: 50 };

/** Short enough that it can't push the rest of a verdict out of sight. Long names tend to differ at their ends. */
export function clipped(text: string): string {
  if (text.length <= KEPT.head + KEPT.tail) return printable(text);
  const head = text.slice(0, KEPT.head).replace(/\p{Cs}$/u, "");
  return printable(`${head}...${text.slice(-KEPT.tail).replace(/^\p{Cs}/u, "")}`);
}

const QUOTES = ['""', "“”", "«»"];

/** In quotes that the name can't close, so that it never reads as our words. */
export function quoted(name: string): string {
  const shown = clipped(name);
  const marks = QUOTES.find((pair) => !shown.includes(pair[1]!));
  return marks ? `${marks[0]}${isolated(shown)}${marks[1]}` : `"${isolated(shown.replaceAll('"', "\\u0022"))}"`;
}
