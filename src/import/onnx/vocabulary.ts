/** Gives each distinct string a number, so that a tensor of strings is a tensor of indices. */
export class Vocabulary {
  private readonly texts: string[] = [];
  private readonly indices = new Map<string, number>();

  intern(text: string): number {
    if (!this.indices.has(text)) this.indices.set(text, this.texts.push(text) - 1);
    return this.indices.get(text)!;
  }

  textOf(index: number): string {
    return this.texts[index] ?? "";
  }
}
