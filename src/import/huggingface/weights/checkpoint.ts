import type { Objection } from "../../../../checker/base/index.js";
import { Refusal, refuse } from "../../../base/errors.js";
import { listed, quoted } from "../../../base/wording.js";
import type { Draft } from "../../../model/draft.js";
import type { Stored } from "../../../model/ledger.js";
import { type ElementType, isReal } from "../../../program/element-type.js";
import { type Shape, sameShape, showShape } from "../../../program/shape.js";
import { haveSameBytes, storedData } from "../../../weights/encodings.js";
import type { FileTensor } from "../../../weights/safetensors.js";
import type { Naming } from "./names.js";

const MOST_PROBLEMS = 40;

export interface Contents {
  /** For messages: "the model", "the adapter". */
  what: string;
  /** Absent for a config alone, which holds whatever is asked of it. */
  tensors?: readonly FileTensor[];
  /** The type of a tensor that no file holds. */
  type: ElementType;
  naming: Naming;
  /** Refuses a tensor that the loader would change. */
  check?(tensor: FileTensor): void;
  /** Why a tensor that nothing takes is harmless; undefined if it is not known to be. */
  whyUnused(key: string): string | undefined;
}

export const areEqual = (a: FileTensor, b: FileTensor): boolean =>
  a.encoding === b.encoding && sameShape(a.shape, b.shape) && haveSameBytes(a, b);

/** One set of stored tensors. The network takes each by name and shape, and `close` accounts for the rest. */
export class Checkpoint {
  private readonly tensors = new Map<string, FileTensor>();
  private readonly taken = new Map<string, Stored>();
  private readonly placed = new Set<FileTensor>();
  private readonly spare = new Map<FileTensor, string>();
  /** Lists of names for one tensor; the first is the one that holds it. */
  private readonly ties: string[][] = [];
  private readonly problems: Objection[] = [];

  constructor(
    private readonly draft: Draft,
    private readonly contents: Contents,
  ) {
    for (const tensor of contents.tensors ?? []) {
      const key = contents.naming.ofStored(tensor.name);
      const twin = this.tensors.get(key);
      if (twin) {
        const [first, second] = [twin, tensor].map(({ name, source }) => `${quoted(name)} in ${quoted(source.name)}`);
        refuse("unsupported", `One tensor is stored twice, as ${first} and as ${second}. Keep one.`, tensor.name);
      }
      this.tensors.set(key, tensor);
    }
  }

  get hasFiles(): boolean {
    return this.contents.tensors !== undefined;
  }

  find(name: string): FileTensor | undefined {
    return this.tensors.get(this.contents.naming.ofWanted(name));
  }

  holdsNonZero(name: string): boolean {
    const tensor = this.find(name);
    return (
      tensor !== undefined &&
      storedData(tensor)
        .extremes()
        .some((value) => value !== 0)
    );
  }

  lacks(name: string): boolean {
    return this.hasFiles && !this.find(name);
  }

  /**
   * Makes some names one tensor, as transformers does. The first that is stored holds it, and any that is stored with
   * other values stays apart. `isExpected` is false where the config doesn't ask for the tie.
   */
  tie(names: readonly string[], isExpected = true): void {
    const holder = names.find((name) => this.find(name)) ?? names[0]!;
    const original = this.find(holder);
    const tied = names.filter((name) => {
      const copy = this.find(name);
      if (name === holder || !copy) return name !== holder;
      const isCopy = areEqual(original!, copy);
      if (isCopy) this.setAside(name, `it is a copy of ${quoted(original!.name)}, to which it is tied`);
      else if (isExpected) {
        this.draft.notes.add(
          `The config ties ${quoted(copy.name)} to ${quoted(original!.name)}, but their stored values differ, so it is counted apart.`,
        );
      }
      return isCopy;
    });
    if (tied.length > 0) this.ties.push([holder, ...tied]);
  }

  /** All the names of a tensor, that of its holder first. */
  namesOf(name: string): readonly string[] {
    return this.ties.find((names) => names.includes(name)) ?? [name];
  }

  /** For a caller that checks the tensor, and enters it in the ledger, itself. */
  claim(name: string): FileTensor | undefined {
    const tensor = this.find(name);
    if (tensor) this.placed.add(tensor);
    return tensor;
  }

  /** Lists a tensor as unused, if it is stored and nothing takes it. */
  setAside(name: string, why: string): void {
    const tensor = this.find(name);
    if (tensor) this.spare.set(tensor, why);
  }

  /** A tensor that is missing or doesn't fit is noted, and a stand-in is given, so that one refusal lists them all. */
  take(wanted: string, shape: Shape): Stored {
    const names = this.namesOf(wanted);
    const holder = names[0]!;
    if (!this.taken.has(holder)) {
      const tensor = this.place(holder, shape);
      const name = tensor?.name ?? holder;
      const aliases = names.filter((alias) => alias !== name);
      this.taken.set(holder, { name, aliases, shape, ...this.valuesOf(tensor ? [tensor] : []) });
    }
    return this.taken.get(holder)!;
  }

  /** Tensors of one shape as one, along a new first axis. Each name has its index as a component. */
  stack(names: readonly string[], shape: Shape): Stored {
    const tensors = names.flatMap((name) => this.place(name, shape) ?? []);
    const odd = tensors.find(({ encoding }) => encoding !== tensors[0]!.encoding);
    if (odd) this.complain(odd.name, "has another type than the rest of its layer's experts.");
    const parts = tensors.map(({ name }) => name);
    const name = (parts[0] ?? names[0]!).replace(/\.experts\.\d+\./, ".experts.");
    return { name, parts, shape: [names.length, ...shape], ...this.valuesOf(tensors) };
  }

  /** Lists the tensors that nothing took, and refuses unless each is known to be idle and nothing is missing. */
  close(): void {
    const unused: string[] = [];
    for (const [key, tensor] of this.tensors) {
      if (this.placed.has(tensor)) continue;
      const { name, shape, encoding } = tensor;
      const why = this.spare.get(tensor) ?? this.contents.whyUnused(key);
      if (!why) this.complain(name, `is stored, but has no place in ${this.contents.what} that the config describes.`);
      if (!this.spare.has(tensor)) unused.push(quoted(name));
      this.draft.ledger.list({ name, shape, type: encoding.type }, "unused", why);
    }
    if (this.problems.length > 0) throw new Refusal(this.problems);
    if (unused.length > 0) this.draft.notes.add(`Stored but unused, and so not counted: ${listed(unused, 4)}.`);
  }

  private valuesOf(tensors: readonly FileTensor[]): Pick<Stored, "type" | "data"> {
    return tensors[0] ? { type: tensors[0].encoding.type, data: storedData(...tensors) } : { type: this.contents.type };
  }

  private place(name: string, shape: Shape): FileTensor | undefined {
    const tensor = this.find(name);
    if (this.lacks(name)) this.complain(name, `is missing from ${this.contents.what}, and the config calls for it.`);
    if (!tensor) return undefined;
    this.placed.add(tensor);
    const { type } = tensor.encoding;
    if (!isReal(type)) {
      const message = `Tensor ${quoted(tensor.name)} holds ${type} values, which are quantised by an unknown scheme. Certify the unquantised model.`;
      refuse("unsupported", message, tensor.name);
    }
    if (!sameShape(tensor.shape, shape)) {
      return void this.complain(
        tensor.name,
        `has the shape ${showShape(tensor.shape)}, and the config calls for ${showShape(shape)}.`,
      );
    }
    this.contents.check?.(tensor);
    return tensor;
  }

  private complain(name: string, fault: string): void {
    if (this.problems.length < MOST_PROBLEMS) {
      this.problems.push({ code: "unsupported", message: `Tensor ${quoted(name)} ${fault}`, at: name });
      return;
    }
    const message = "More tensors don't fit either. Do the config and the weights belong together?";
    throw new Refusal([...this.problems, { code: "unsupported", message, at: "" }]);
  }
}
