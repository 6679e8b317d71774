/** Finds a cell's text among the categories that a model knows. */
import { listed, quoted } from "../base/wording.js";
import { numberIn } from "../data/words.js";
import type { Encoding, Slot } from "./types.js";

/** A known category's code, what stands in for any other, or what is wrong with it. */
export type Found = number | "missing" | "unseen" | { fault: string };

const folded = (name: string | number): string => String(name).trim().normalize("NFC").toLowerCase();

export class Categories {
  private readonly exact: ReadonlyMap<string | number, number>;
  private readonly alike = new Map<string, (string | number)[]>();

  /** `isTyped` says that the file tells text from null, as Parquet does. Its texts are then exactly what they are. */
  constructor(
    private readonly known: NonNullable<Slot["categories"]>,
    private readonly isTyped: boolean,
  ) {
    this.exact = new Map(known.names.map((name, code) => [name, code]));
    for (const name of known.names) this.alike.set(folded(name), [...(this.alike.get(folded(name)) ?? []), name]);
  }

  get names(): readonly (string | number)[] {
    return this.known.names;
  }

  placeOf(name: string): number | undefined {
    return this.exact.get(name);
  }

  /** One for each of a batch's distinct texts. */
  find(texts: readonly (string | null)[]): Found[] {
    const cleaned = (text: string): string => (this.isTyped ? text : text.trim());
    const recovered = this.known.recover?.(
      texts.flatMap((text) => (text === null || this.meansMissing(text) || this.exact.has(text) ? [] : cleaned(text))),
    );
    return texts.map((text) => {
      if (text === null) return "missing";
      const code = recovered ? (recovered.get(text) ?? recovered.get(cleaned(text))) : this.codeOf(text);
      return code ?? (this.meansMissing(text) ? "missing" : this.unknown(text));
    });
  }

  /** As pandas reads a text file. */
  private meansMissing(text: string): boolean {
    return !this.isTyped && Number.isNaN(numberIn(text.trim()));
  }

  private codeOf(text: string): number | undefined {
    const code = this.exact.get(text) ?? this.exact.get(numberIn(text.trim())!);
    if (code !== undefined || this.isTyped) return code;
    // A text file may have spaces after its separators, and the file that the model was trained on may have had them.
    const spaced = this.alike.get(folded(text))?.filter((name) => String(name).trim() === text.trim());
    return spaced?.length === 1 && text.trim() !== "" ? this.exact.get(spaced[0]!) : undefined;
  }

  private unknown(text: string): Found {
    const { names, unseenIsMissing, recover } = this.known;
    const alike = this.alike
      .get(folded(text))
      ?.find((name) => name !== text && (!this.isTyped || String(name).trim() !== text.trim()));
    if (alike === undefined && unseenIsMissing) return "unseen";
    const garbled = recover
      ? ". XGBoost 3.1 and 3.2 store only part of the names of a pandas column that has any outside ASCII, so train on ASCII names or on codes"
      : "";
    const advice =
      alike === undefined
        ? `Its categories are ${listed(names.map((name) => quoted(String(name))))}${garbled}`
        : `Spell it ${quoted(String(alike))}, as the model does`;
    return { fault: `the model has no category ${quoted(text)}. ${advice}` };
  }
}

/**
 * The text that an ONNX encoder takes for a missing cell, or what is wrong with giving it one. An exporter writes
 * scikit-learn's NaN as "nan", and its None as "None", after the other categories, which are sorted.
 */
export function missingTextOf({ lists }: Encoding): string | { fault: string } {
  if (lists.some((list) => list.includes("nan"))) return "nan";
  const withNone = lists.find((list) => list.at(-1) === "None");
  if (!withNone) return "";
  if (withNone.length === 1 || withNone.at(-2)! > "None") return "None";
  return {
    fault: `it is empty, and the model's category "None" could be that word or a missing value. Write "None" in such cells, or else a word that the model doesn't know`,
  };
}
