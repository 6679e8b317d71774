/** An export without its weights has them as inputs. Taking those for data would certify a model with no parameters. */
import { phrase } from "../../../checker/base/index.js";
import { listed, quoted } from "../../base/wording.js";
import type { Draft } from "../../model/draft.js";
import { matching } from "../../model/globs.js";
import type { Stored } from "../../model/ledger.js";
import { option } from "../../options/table.js";
import type { Tensor } from "../../program/tensor.js";
import type { ValueInfo } from "./proto/model.js";
import type { Site, Term } from "./term.js";
import { isCast, onlyMoves } from "./traits.js";

const IS_PRODUCT = /MatMul|Gemm|Einsum/;
/** These read quantised data as weights are read, and have no slot. */
const HAS_NO_SLOT = /^QLinear(Add|Mul|Concat|Where)$/;
const MOST_MOVES = 16;

/** The graph input that a term only moves or casts. */
function inputBehind(term: Term | undefined): string | undefined {
  let each = term;
  for (let moves = 0; each?.producer && each.input === undefined && moves < MOST_MOVES; moves++) {
    const { node, inputs } = each.producer;
    each = onlyMoves(node) || isCast(node) ? inputs[0] : undefined;
  }
  return each?.input;
}

const isNamed = (draft: Draft, names: readonly string[]): boolean =>
  matching(
    draft.globs.filter((glob) => glob.option !== "ranges"),
    names,
  ).length > 0;

/** The inputs that fill a layer's weight slot. */
export class Slots {
  private readonly certain = new Set<string>();
  /** Either operand of a product may be the data, and exporters list the data first. */
  private readonly possible = new Set<string>();

  constructor(private readonly infos: readonly ValueInfo[]) {}

  note({ node, inputs }: Site, index: number): void {
    const name = inputBehind(inputs[index]);
    if (name === undefined || HAS_NO_SLOT.test(node.op) || !this.hasFixedShape(name)) return;
    const isFirst = name === this.infos[0]!.name;
    if (isFirst && (index === 0 || IS_PRODUCT.test(node.op))) return;
    const multipliesData = IS_PRODUCT.test(node.op) && inputs.slice(1).some((other) => this.mayBeData(other));
    (index > 0 || node.op === "Gather" || multipliesData ? this.certain : this.possible).add(name);
  }

  /** The inputs to take as weights: those in slots, and any other of a fixed shape that the user names. */
  weights(draft: Draft, readersOf: (name: string) => readonly string[]): Set<string> {
    if (this.certain.size + this.possible.size === 0) return new Set();
    const mayBeWeight = (name: string, at: number): boolean =>
      name !== "" && this.hasFixedShape(name) && (at > 0 || draft.globs.some(({ pattern }) => pattern === name));
    const named = this.infos
      .map(({ name }) => name)
      .filter((name, at) => mayBeWeight(name, at) && isNamed(draft, [name, ...readersOf(name)]));
    const weights = new Set([...this.certain, ...named]);
    return weights.size > 0 ? weights : this.possible;
  }

  /** The first input, or a computed value. Any other input on the right of a product is taken for the weight. */
  private mayBeData(term: Term | undefined): boolean {
    const name = inputBehind(term);
    return name === undefined ? term !== undefined && !term.constant : name === this.infos[0]!.name;
  }

  private hasFixedShape(name: string): boolean {
    const { dimensions } = this.infos.find((info) => info.name === name)!;
    return dimensions?.every((length) => typeof length === "number" && length > 0) === true;
  }
}

/** It is counted, so that an audit can compare. But it gets no certificate until the user has said what it is. */
export function weightFromInput(draft: Draft, stored: Stored): Tensor {
  const doubt = phrase`Input ${quoted(stored.name)} fills a layer's weight slot, and the file stores no weights. Export the model with them, or name the input with ${option("trainable")} or ${option("frozen")}.`;
  const isSettled = isNamed(draft, [stored.name, ...(stored.aliases ?? [])]);
  return draft.weight(isSettled ? stored : { ...stored, doubt }, "an input that fills a layer's weight slot");
}

export function noteDataInputs(draft: Draft, names: readonly string[]): void {
  draft.notes.add(
    phrase`The file stores no weights. Only ${listed(names.map(quoted))} ${names.length === 1 ? "is" : "are"} taken as data; name any input that training changed with ${option("trainable")}.`,
  );
}
