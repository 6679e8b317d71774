/** The graph's inputs: their dimensions, and what `run` feeds them. */

import { phrase } from "../../../checker/base/index.js";
import { refuse } from "../../base/errors.js";
import { quoted } from "../../base/wording.js";
import type { Dimension } from "../../model/dimensions.js";
import type { Draft } from "../../model/draft.js";
import type { Feeds, PlainTensor } from "../../model/request.js";
import { option } from "../../options/table.js";
import { between } from "../../program/facts/range.js";
import { upstream } from "../../program/order.js";
import { type Shape, sameShape, showShape, sizeOf } from "../../program/shape.js";
import type { Tensor } from "../../program/tensor.js";
import type { Value } from "../../program/value.js";
import type { Counts } from "./counts.js";
import { type Findings, ImportAgain } from "./findings.js";
import type { ValueInfo } from "./proto/model.js";
import { MOST_RANK } from "./proto/tensor.js";
import { knownTerm, type Term } from "./term.js";
import { type DataType, dataTypeOf, elementTypeOf } from "./types.js";
import type { Vocabulary } from "./vocabulary.js";
import { noteDataInputs, Slots, weightFromInput } from "./weight-inputs.js";

/** An input that decides an If. */
export interface Switch {
  /** Its value, once the import has been started again for one branch alone. */
  pinned?: boolean;
  /** Its value, if the user's range leaves it only one. */
  narrowed?: boolean;
  /** Starts the import again for one value. The certificate then has a `range` condition on the input. */
  pin(value: boolean): never;
}

const IS_BATCH = /batch/i;
const IS_NO_BATCH = /seq|len|time|frame|token|step|node|edge|point/i;

const isNamed = (length: unknown): length is string => typeof length === "string" && !/^(\??|-1)$/.test(length);

/** A leading dimension is the batch, unless its name, or another's, or its use elsewhere says otherwise. */
function dimensionsOf({ name: input, dimensions }: ValueInfo, all: readonly ValueInfo[], fed?: Shape): Dimension[] {
  const hasBatch = dimensions!.some((length) => isNamed(length) && IS_BATCH.test(length));
  return dimensions!.map((length, axis) => {
    const leads = axis === 0 && !hasBatch;
    // Some old exporters write 0 for an unknown batch.
    if (typeof length === "number" && (length > 0 || (length === 0 && (fed ? fed[axis] === 0 : !leads)))) return length;
    if (!isNamed(length)) return leads ? { name: "batch", default: 1 } : { name: `${input}.${axis}` };
    const isElsewhere = all.some((other) => other.dimensions?.includes(length, 1));
    const isBatch = IS_BATCH.test(length) || (leads && !isElsewhere && !IS_NO_BATCH.test(length));
    return isBatch ? { name: length, default: 1 } : { name: length };
  });
}

export class GraphInputs {
  private readonly terms = new Map<string, Term>();
  private readonly masks = new Map<string, Tensor>();
  slots = new Slots([]);

  constructor(
    private readonly draft: Draft,
    private readonly vocabulary: Vocabulary,
    private readonly counts: Counts,
    private readonly feeds: Feeds | undefined,
    private readonly findings: Findings,
  ) {}

  declare(infos: readonly ValueInfo[], readersOf: (name: string) => readonly string[]): Term[] {
    const { fed, weightInputs } = this.findings;
    this.slots = new Slots(infos);
    if (weightInputs)
      noteDataInputs(
        this.draft,
        infos.flatMap(({ name }) => (weightInputs.has(name) ? [] : name)),
      );
    const shaped = infos.map((info) => ({ ...info, dimensions: info.dimensions ?? this.fedShape(info.name) }));
    const types = shaped.map(typeOf);
    const declared = new Map(
      shaped.map((info) => [info.name, dimensionsOf(info, shaped, this.feeds?.get(info.name)?.shape)]),
    );
    if (declared.size < infos.length) refuse("unreadable", "The graph is not valid: two of its inputs have one name.");
    const shapes = this.draft.dimensions.resolve(declared);
    this.noteGuesses();
    return infos.map(({ name }, index) => {
      const [type, shape] = [types[index]!, shapes.get(name)!];
      const axes = declared.get(name)!.map((dimension) => (typeof dimension === "number" ? null : dimension.name));
      if (weightInputs?.has(name)) {
        const stored = { name, aliases: readersOf(name), type: elementTypeOf(type), shape };
        return { type, shape, tensor: weightFromInput(this.draft, stored) };
      }
      const term = fed.has(name) ? this.fedTerm(name, type, shape) : this.inputTerm(name, type, shape, axes);
      this.terms.set(name, term);
      return term;
    });
  }

  /** A second input, which is 1 where the named one has no value. */
  missing(name: string): Tensor {
    if (!this.masks.has(name)) {
      const { shape } = this.terms.get(name)!;
      this.masks.set(name, this.draft.builder.input({ name: `${name}.missing`, type: "bool", shape }));
    }
    return this.masks.get(name)!;
  }

  /** In a run, starts again with the inputs behind this term as constants. */
  demandFeedsOf({ tensor, selection, constant }: Term): void {
    if (!this.feeds) return;
    const counted = this.counts.within(constant?.known ?? []).map(({ valid }) => valid);
    const roots = (selection ? [selection.valid] : tensor ? [tensor] : counted).map(({ node }) => node);
    const names = upstream(roots).flatMap(({ operation }) => (operation.op === "input" ? [operation.name] : []));
    const own = names.filter((name) => this.terms.has(name));
    for (const name of own) this.findings.fed.add(name);
    if (own.length > 0) throw new ImportAgain();
  }

  switchOf(term: Term): Switch | undefined {
    const { input: name, tensor, type } = term;
    if (name === undefined || type !== "bool" || tensor?.size !== 1) return undefined;
    const { low, high } = tensor.range;
    const pin = (value: boolean): never => {
      this.demandFeedsOf(term);
      this.findings.switches.set(name, value);
      throw new ImportAgain();
    };
    return { pinned: this.findings.switches.get(name), narrowed: low.at === high.at ? low.at === 1 : undefined, pin };
  }

  prepare(feeds: Feeds): Map<string, Value> {
    const prepared = new Map<string, Value>();
    for (const [name, feed] of feeds) {
      const [{ shape, data }, mask] = [feed, this.masks.get(name)?.node.operation];
      if (this.terms.get(name)?.type === "string") prepared.set(name, { shape, data: this.numbersOf(feed, "string") });
      if (mask?.op !== "input") continue;
      prepared.set(mask.name, {
        shape,
        data: Float64Array.from(data, (value) => Number(value === null || Number.isNaN(value))),
      });
    }
    return prepared;
  }

  private noteGuesses(): void {
    const { dimensions, notes } = this.draft;
    for (const name of dimensions.assumed) {
      if (IS_BATCH.test(name) || dimensions.pinned.get(name) !== 1) continue;
      notes.add(
        phrase`The leading dimension ${quoted(name)} is taken for the batch, of length 1; ${option("dims")} changes that.`,
      );
    }
  }

  private inputTerm(name: string, type: DataType, shape: Shape, axes: readonly (string | null)[]): Term {
    if (!Number.isSafeInteger(sizeOf(shape))) refuse("limit", `Input ${quoted(name)} has over 2^53 entries.`, name);
    if (shape.includes(0)) return { type, shape };
    const pinned = this.findings.switches.get(name);
    const range = pinned === undefined ? undefined : between(Number(pinned), Number(pinned));
    if (range)
      this.draft.notes.add(
        `The certificate holds only where input ${quoted(name)} is ${pinned}, so it covers one branch of the model.`,
      );
    return { type, shape, input: name, tensor: this.draft.input(name, elementTypeOf(type), shape, { axes, range }) };
  }

  private fedTerm(name: string, type: DataType, shape: Shape): Term {
    const feed = this.feeds!.get(name);
    if (!feed || !sameShape(feed.shape, shape)) {
      refuse("usage", `Give input ${quoted(name)} in the inputs file, with shape ${showShape(shape)}.`, name);
    }
    return knownTerm(this.numbersOf(feed, type), shape, type);
  }

  private fedShape(name: string): number[] {
    const message = `Input ${quoted(name)} is not a tensor of known rank. Export the model with a shape for each input.`;
    return this.feeds?.get(name)?.shape.slice() ?? refuse("unsupported", message, name);
  }

  private numbersOf({ data }: PlainTensor, type: DataType): Float64Array {
    return Float64Array.from(data, (value) =>
      type === "string" ? this.vocabulary.intern(String(value)) : Number(value ?? NaN),
    );
  }
}

function typeOf({ name, code, dimensions }: ValueInfo): DataType {
  if (name === "" || dimensions!.length > MOST_RANK) {
    refuse("unreadable", `The graph is not valid: input ${quoted(name)} has no name, or over ${MOST_RANK} axes.`, name);
  }
  const message = `Input ${quoted(name)} is not a tensor of real numbers, integers or strings, and no other kind is read.`;
  return dataTypeOf(code ?? 0) ?? refuse("unsupported", message, name);
}
