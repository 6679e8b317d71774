/** The layout of LightGBM's model text: a header, and a block of `key=value` lines for each tree. */
import { quoted } from "../../../base/wording.js";
import { damaged } from "../forest.js";

const WORDS = new Map([
  ["inf", Infinity],
  ["-inf", -Infinity],
]);

export class Block {
  readonly fields = new Map<string, string>();

  /** `title` is what messages call it: "the header", "tree 3". */
  constructor(
    private readonly at: string,
    private readonly title: string,
  ) {}

  fail(what: string): never {
    return damaged(this.at, `${this.title} ${what}`);
  }

  words(key: string): string[] {
    return this.fields.get(key)?.match(/\S+/g) ?? [];
  }

  numbers(key: string, count: number): number[] {
    const words = this.words(key);
    if (words.length !== count) this.fail(`has ${words.length} values in ${key}, and needs ${count}`);
    return words.map((word) => {
      const number = WORDS.get(word) ?? Number(word);
      return Number.isNaN(number) ? this.fail(`has ${quoted(word.slice(0, 40))} in ${key}`) : number;
    });
  }

  naturals(key: string, count: number): number[] {
    const numbers = this.numbers(key, count);
    const stray = numbers.find((number) => !Number.isSafeInteger(number) || number < 0);
    return stray === undefined ? numbers : this.fail(`has ${stray} in ${key}`);
  }

  natural(key: string): number {
    return this.naturals(key, 1)[0]!;
  }
}

export interface ModelText {
  header: Block;
  trees: Block[];
  /** What follows the trees: importances and training parameters. */
  rest: string;
}

const END = /^(end of trees|feature[ _]importances:)/m;

export function splitBlocks(text: string, at: string): ModelText {
  const end = END.exec(text)?.index;
  const header = new Block(at, "the header");
  const trees: Block[] = [];
  for (const [, key, value] of text.slice(0, end).matchAll(/^[ \t]*(\w+)=?(.*)/gm)) {
    if (key === "Tree") trees.push(new Block(at, `tree ${trees.length}`));
    (trees.at(-1) ?? header).fields.set(key!, value!.trim());
  }
  const listed = header.fields.has("tree_sizes") ? header.words("tree_sizes").length : undefined;
  if (listed !== undefined && listed !== trees.length) damaged(at, `it holds ${trees.length} of its ${listed} trees`);
  const isLastWhole = listed !== undefined && trees.at(-1)?.fields.has("shrinkage");
  if (end === undefined && !isLastWhole) damaged(at, "it is cut short");
  return { header, trees, rest: text.slice(end ?? text.length) };
}
