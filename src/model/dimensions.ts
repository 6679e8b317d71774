import { phrase } from "../../checker/base/index.js";
import { Refusal, refuse } from "../base/errors.js";
import { listed, quoted, suggestion } from "../base/wording.js";
import { option } from "../options/table.js";
import type { Request } from "./request.js";

/** A dimension as a file gives it: a length, or a name with the length to use if the user gives none. */
export type Dimension = number | { name: string; default?: number };

export class UnpinnedDimensions extends Refusal {}

/** The lengths of a model's named dimensions. */
export class Dimensions {
  readonly pinned = new Map<string, number>();
  /** Names whose length is only a default or a trial. */
  readonly assumed = new Set<string>();

  constructor(private readonly request: Request) {}

  /**
   * Pins each input's dimensions: from the inputs of a run, else --dim, else their default. Refuses once, for all that
   * nothing pins.
   */
  resolve(inputs: ReadonlyMap<string, readonly Dimension[]>): Map<string, number[]> {
    const named = [...inputs].flatMap(([input, dimensions]) =>
      dimensions.flatMap((dimension, axis) => (typeof dimension === "number" ? [] : [{ ...dimension, input, axis }])),
    );
    const fed = ({ input, axis }: { input: string; axis: number }): number | undefined =>
      this.request.feeds?.get(input)?.shape[axis];
    const given = new Map(Object.entries(this.request.options.dims));
    for (const dimension of named) this.pin(dimension.name, fed(dimension) ?? given.get(dimension.name));
    for (const { name, default: length } of named) this.assume(name, length);
    for (const { name } of named) this.assume(name, this.request.trialLength);
    this.demandPinned(named.map(({ name }) => name));
    const lengthsOf = (input: string, dimensions: readonly Dimension[]): number[] =>
      dimensions.map((d, axis) => (typeof d === "number" ? d : (fed({ input, axis }) ?? this.pinned.get(d.name)!)));
    return new Map([...inputs].map(([input, dimensions]) => [input, lengthsOf(input, dimensions)]));
  }

  /** Refuses a --dim that names no dimension of the model. */
  demandKnown(): void {
    const known = [...this.pinned.keys()];
    for (const name of Object.keys(this.request.options.dims)) {
      if (this.pinned.has(name)) continue;
      const others = known.length === 0 ? "It has no named dimensions." : `It has ${listed(known.map(quoted))}.`;
      refuse("usage", `The model has no dimension ${quoted(name)}. ${others}${suggestion(name, known)}`, name);
    }
  }

  private pin(name: string, length: number | undefined): void {
    if (length !== undefined && !this.pinned.has(name)) this.pinned.set(name, length);
  }

  private assume(name: string, length: number | undefined): void {
    if (length !== undefined && !this.pinned.has(name)) this.assumed.add(name);
    this.pin(name, length);
  }

  private demandPinned(names: readonly string[]): void {
    const open = [...new Set(names)].filter((name) => !this.pinned.has(name));
    if (open.length === 0) return;
    const subject =
      open.length === 1 ? `dimension ${quoted(open[0]!)} has` : `dimensions ${listed(open.map(quoted))} have`;
    const message = phrase`The ${subject} no fixed length, and a bound holds for one shape only. Add ${option("dims", Object.fromEntries(open.map((name) => [name, "N"])))}.`;
    throw new UnpinnedDimensions([{ code: "usage", message, at: open[0]! }]);
  }
}
