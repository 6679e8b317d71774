/** The layout of LightGBM's model text: a header, and a block of `key=value` lines for each tree. */
import { quoted } from "../../../base/wording.js";
import { damaged } from "../forest.js";

const WORDS = new Map([
  ["inf", Infinity],
  ["-inf", -Infinity],
]);

/** JavaScript reads more than LightGBM does, which takes 0x10 for 0, and 1e1 for 1 where it wants an integer. */
const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
const INTEGER = /^-?\d+$/;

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
    return this.fields.get(key)?.match(/[^ ]+/g) ?? [];
  }

  private spelled(key: string, count: number, isNumber: (word: string) => boolean): number[] {
    const words = this.words(key);
    if (words.length !== count) this.fail(`has ${words.length} values in ${key}, and needs ${count}`);
    return words.map((word) =>
      isNumber(word) ? (WORDS.get(word) ?? Number(word)) : this.fail(`has ${quoted(word.slice(0, 40))} in ${key}`),
    );
  }

  numbers(key: string, count: number): number[] {
    return this.spelled(key, count, (word) => DECIMAL.test(word) || WORDS.has(word));
  }

  integers(key: string, count: number): number[] {
    return this.spelled(key, count, (word) => INTEGER.test(word));
  }

  naturals(key: string, count: number): number[] {
    const numbers = this.integers(key, count);
    const stray = numbers.find((number) => number < 0 || number >= 2 ** 32);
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

/** LightGBM reads a tree up to an empty line, or to this many lines. */
const MOST_TREE_LINES = 22;

/** Where `tree_sizes` leads to trees, LightGBM reads those. Where it doesn't, LightGBM reads no model at all. */
function checkSizes(header: Block, text: string, starts: readonly number[]): void {
  let offset = starts[0]!;
  const offsets = header.naturals("tree_sizes", starts.length).map((size) => {
    offset += size;
    return offset - size;
  });
  if (offsets.every((at) => text.startsWith("Tree=", at)) && offsets.some((at, tree) => at !== starts[tree]))
    header.fail("has tree_sizes that lead to other trees than the file lists");
}

/** Any line that LightGBM would skip, or read in another way, is refused. */
export function splitBlocks(text: string, at: string): ModelText {
  const end = END.exec(text)?.index;
  const header = new Block(at, "the header");
  const trees: Block[] = [];
  const starts: number[] = [];
  let linesLeft = 0;
  for (const { 1: line, index } of text.slice(0, end).matchAll(/([^\r\n]*)(?:\r\n?|\n|$)/g)) {
    const block = trees.at(-1) ?? header;
    if (line === "") linesLeft = 0;
    else if (line!.startsWith("Tree=")) {
      if (linesLeft > 0) block.fail("has no empty line at its end");
      if (!/^Tree=\d*$/.test(line!)) block.fail("is followed by a tree with no number");
      trees.push(new Block(at, `tree ${trees.length}`));
      starts.push(index);
      linesLeft = MOST_TREE_LINES;
    } else {
      const isTree = block !== header;
      const [, key, value = ""] = (isTree ? /^(\w+)=([ -~]*)$/ : /^(\w+)(?:=(?!=)(.*))?$/s).exec(line!) ?? [];
      const stray = `has the line ${quoted(line!.slice(0, 40))}`;
      if (key === undefined) block.fail(end === undefined ? "is cut short" : stray);
      if (isTree && linesLeft-- === 0) block.fail(`${stray} after its end, which LightGBM would skip`);
      block.fields.set(key!, value);
    }
  }
  const listed = header.fields.has("tree_sizes") ? header.words("tree_sizes").length : undefined;
  if (listed !== undefined && listed !== trees.length) damaged(at, `it holds ${trees.length} of its ${listed} trees`);
  const isLastWhole = listed !== undefined && trees.at(-1)?.fields.has("shrinkage");
  if (end === undefined && !isLastWhole) damaged(at, "it is cut short");
  if (listed) checkSizes(header, text, starts);
  if (end !== undefined && !/(\n\r?\n|\r\r)$/.test(text.slice(0, end).slice(-3)))
    damaged(at, "it has no empty line after its last tree");
  return { header, trees, rest: text.slice(end ?? text.length) };
}
