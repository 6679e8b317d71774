/** Text that names options without spelling them. A terminal, a library and a page each call an option something else. */

/** A word, a list of words, or words by name. */
export type OptionValue = string | boolean | readonly string[] | Readonly<Record<string, string | number>>;

/** An option by its name in the library, and perhaps the value to give it. */
export interface WayOut {
  option: string;
  value?: OptionValue;
}

export interface Mention extends WayOut {
  flag: string;
}

export type Phrase = string | Mention | readonly Phrase[];

/** How one front end writes an option. */
export type Spelling = (mention: Mention) => string;

/** A tag for templates that hold mentions, or other phrases. A plain template would lose them. */
export function phrase(texts: TemplateStringsArray, ...values: readonly (Phrase | number | bigint)[]): Phrase {
  const parts = texts.flatMap((text, index) => {
    const value = values[index] ?? "";
    return [text, typeof value === "object" ? value : String(value)];
  });
  return parts.every((part) => typeof part === "string") ? parts.join("") : parts;
}

export const joined = (phrases: readonly Phrase[], separator: string): Phrase =>
  phrases.flatMap((each, index) => (index === 0 ? [each] : [separator, each]));

const partsOf = (text: Phrase): (string | Mention)[] =>
  typeof text === "string" || "option" in text ? [text] : text.flatMap(partsOf);

export const mentionsIn = (text: Phrase): Mention[] => partsOf(text).filter((part) => typeof part !== "string");

export const spell = (text: Phrase, spelling: Spelling): string =>
  partsOf(text)
    .map((part) => (typeof part === "string" ? part : spelling(part)))
    .join("");

/** As a caller of the library would write it. */
export const asOption: Spelling = ({ option, value }) =>
  `\`${option}${value === undefined ? "" : `: ${JSON.stringify(value)}`}\``;
