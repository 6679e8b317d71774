import { type Phrase, phrase } from "../../checker/base/index.js";
import { refuse } from "../base/errors.js";
import { quoted } from "../base/wording.js";
import { option } from "../options/table.js";
import { Builder } from "../program/builder.js";
import { tiedBeforeHead } from "../program/declared.js";
import type { ElementType } from "../program/element-type.js";
import { between, isWithin, meet, parseEnd, type Range, rangeOfType, showRange } from "../program/facts/range.js";
import type { Node } from "../program/node.js";
import { upstream } from "../program/order.js";
import { type Shape, sizeOf } from "../program/shape.js";
import { Tensor } from "../program/tensor.js";
import type { TensorData } from "../program/value.js";
import { Dimensions } from "./dimensions.js";
import { Glob, matching } from "./globs.js";
import { Ledger, type Stored } from "./ledger.js";
import { Notes } from "./notes.js";
import type { Request } from "./request.js";

class RangeGlob extends Glob {
  constructor(
    pattern: string,
    readonly range: Range,
  ) {
    super("ranges", pattern);
  }
}

/** A larger frozen tensor is given its type's range, so that it need not be decoded. */
const MOST_SCANNED = 2 ** 20;

function frozenRange({ shape, type, data }: Stored): Range {
  const [low, high] = data && sizeOf(shape) <= MOST_SCANNED ? data.extremes() : [NaN, NaN];
  return Math.max(-low, high) < 2 ** 53 ? between(low, high) : rangeOfType(type);
}

const namedBy = (name: Glob["option"]): Phrase => phrase`${option(name)} names it`;

const namesOf = ({ name, aliases = [] }: Stored): string[] => [name, ...aliases];

/**
 * A program being imported. Every input and stored tensor enters through it, so that --frozen, --trainable and --range
 * mean the same for all formats, and the ledger is complete. The same `Stored` object always gives the same leaf.
 */
export class Draft {
  readonly builder = new Builder();
  readonly ledger = new Ledger();
  readonly dimensions: Dimensions;
  readonly notes = new Notes();
  private readonly declared = new Set<Node>();
  private readonly frozenGlobs: Glob[];
  private readonly trainableGlobs: Glob[];
  private readonly rangeGlobs: RangeGlob[];

  constructor(request: Request) {
    const { frozen, trainable, ranges } = request.options;
    this.dimensions = new Dimensions(request);
    this.frozenGlobs = frozen.map((pattern) => new Glob("frozen", pattern));
    this.trainableGlobs = trainable.map((pattern) => new Glob("trainable", pattern));
    this.rangeGlobs = ranges.map(({ name, low, high }) => new RangeGlob(name, between(parseEnd(low), parseEnd(high))));
  }

  get globs(): readonly Glob[] {
    return [...this.frozenGlobs, ...this.trainableGlobs, ...this.rangeGlobs];
  }

  /** `axes` names the dimensions that --dim pins, and `range` is one that the file itself declares. */
  input(
    name: string,
    type: ElementType,
    shape: Shape,
    more: { axes?: readonly (string | null)[]; range?: Range } = {},
  ): Tensor {
    const range = this.narrowed([name], type, more.range);
    const isPinned = (axis: string | null, index: number): boolean =>
      axis !== null && this.dimensions.pinned.get(axis) === shape[index];
    const axes = more.axes?.some(isPinned)
      ? more.axes.map((axis, index) => (isPinned(axis, index) ? axis : null))
      : undefined;
    return this.builder.input({ name, type, shape, ...(axes && { axes }), ...(range && { range: showRange(range) }) });
  }

  /** A trainable parameter, unless --frozen names it. */
  weight(stored: Stored, why: Phrase = "it reaches arithmetic"): Tensor {
    const isFrozen = this.isNamed(this.frozenGlobs, stored);
    if (this.isTrainable(stored)) return this.parameter(stored, namedBy("trainable"));
    return isFrozen ? this.frozenLeaf(stored, namedBy("frozen")) : this.parameter(stored, why);
  }

  /** Frozen unless --trainable names it, as an adapter's base is. */
  frozen(stored: Stored, why: Phrase): Tensor {
    this.isNamed(this.frozenGlobs, stored);
    return this.isTrainable(stored) ? this.parameter(stored, namedBy("trainable")) : this.frozenLeaf(stored, why);
  }

  /** Held fixed as a `frozen` condition because it can't be counted. It is one even if no step goes on to read the leaf. */
  declare(stored: Stored, why: Phrase): Tensor {
    const leaf = this.frozenLeaf(stored, why);
    if (!this.declared.has(leaf.node))
      this.notes.add(phrase`${quoted(stored.name)} is held fixed, as a \`frozen\` condition: ${why}.`);
    this.declared.add(leaf.node);
    return leaf;
  }

  /** Says that the importer used the values of a tensor in place of its steps, so its frozen leaves remain conditions. */
  relyOn(tensor: Tensor): void {
    for (const node of upstream([tensor.node])) if (node.operation.op === "frozen") this.declared.add(node);
  }

  /** The outputs, with the first made to read each declared leaf that none reads yet. */
  withDeclared<O extends { tensor: Tensor }>(outputs: readonly O[]): readonly O[] {
    const live = new Set(this.declared.size > 0 ? upstream(outputs.map(({ tensor }) => tensor.node)) : []);
    const unread = [...this.declared].filter((node) => !live.has(node)).map((node) => new Tensor(this.builder, node));
    return unread.length === 0
      ? outputs
      : outputs.with(0, { ...outputs[0]!, tensor: tiedBeforeHead(outputs[0]!.tensor, unread) });
  }

  isTrainable(stored: Stored): boolean {
    return this.isNamed(this.trainableGlobs, stored);
  }

  private isNamed(globs: readonly Glob[], stored: Stored): boolean {
    if (matching(globs, namesOf(stored)).length > 0) return true;
    const caught = (stored.parts ?? []).filter((part) => matching(globs, [part]).length > 0);
    if (caught.length === 0 || caught.length === stored.parts!.length) return caught.length > 0;
    const message = phrase`${option(globs[0]!.option)} names ${quoted(caught[0]!)} but not all of ${quoted(stored.name)}, which is counted as one tensor. Name all of it or none.`;
    return refuse("usage", message, stored.name);
  }

  private parameter(stored: Stored, why: Phrase): Tensor {
    return this.ledger.use(stored, "parameter", why, () => {
      const { name, type, shape, data } = stored;
      const range = this.narrowed([...namesOf(stored), ...(stored.parts ?? [])], type, stored.range);
      if (range && data) demandWithin(name, data, range);
      return this.builder.parameter(
        { name, type, shape, ...(range && { range: showRange(range) }) },
        data,
        stored.doubt,
      );
    });
  }

  private frozenLeaf(stored: Stored, why: Phrase): Tensor {
    const { name, shape, data } = stored;
    return this.ledger.use(stored, "frozen", why, () =>
      this.builder.frozen({ name, shape, range: showRange(frozenRange(stored)) }, data),
    );
  }

  /** What every declared range allows; undefined if that is the type's own. */
  private narrowed(names: readonly string[], type: ElementType, declared?: Range): Range | undefined {
    const whole = rangeOfType(type);
    const range = matching(this.rangeGlobs, names).reduce(
      (all, glob) => meet(all, glob.range),
      meet(whole, declared ?? whole),
    );
    if (range.low.at > range.high.at) {
      refuse("usage", `No ${type} value lies in every range that is declared for ${quoted(names[0]!)}.`, names[0]);
    }
    return showRange(range) === showRange(whole) ? undefined : range;
  }
}

/** A certificate about a class that leaves out the model itself would mislead. */
function demandWithin(name: string, data: TensorData, range: Range): void {
  const stored = between(...data.extremes());
  if (isWithin(stored, range.low.at, range.high.at)) return;
  const message = phrase`The stored values of ${quoted(name)} span ${showRange(stored)}, outside its declared range ${showRange(range)}. Widen ${option("ranges")}.`;
  refuse("usage", message, name);
}
