import { asOption, type Phrase, spell } from "../../checker/base/index.js";

/** Guesses and defaults that the user should hear of, each a sentence, and each once. */
export class Notes implements Iterable<Phrase> {
  private readonly byText = new Map<string, Phrase>();

  constructor(notes: readonly Phrase[] = []) {
    for (const note of notes) this.add(note);
  }

  add(note: Phrase): void {
    this.byText.set(spell(note, asOption), note);
  }

  [Symbol.iterator](): Iterator<Phrase> {
    return this.byText.values();
  }
}
