/** What each scheme of quantisation is given, and what it gives back. */
import type { ElementType } from "../../../program/element-type.js";
import type { Shape } from "../../../program/shape.js";
import { byteLengthOf } from "../../../weights/encodings.js";
import type { Field, Packed } from "../../../weights/packed.js";
import type { FileTensor } from "../../../weights/safetensors.js";

/** What a stored tensor must be. "real" is any floating-point type of 16 bits or more. */
export interface Form {
  type?: ElementType | "real";
  shape?: Shape;
  bytes?: number;
}

/** The numbers that a tensor packs, where they are not the ones that its own type spells. */
export interface Unpacking {
  type: ElementType;
  shape: Shape;
  values(tensor: FileTensor): Float64Array;
}

/** One linear layer's stored tensors, or those of the same layer in each of `count` experts, by how their names end. */
export interface Layer {
  readonly count: number;
  readonly outputs: number;
  readonly inputs: number;
  find(end: string): FileTensor | undefined;
  /** One tensor for each expert. Refuses one that is missing or of another form. */
  take(end: string, form: Form): FileTensor[];
  /** Takes tensors as one leaf of the program. */
  field(end: string, form: Form, unpacking?: Unpacking): Field;
  /** Lists tensors that were taken, and found to hold nothing trained. */
  fix(tensors: readonly FileTensor[], why: string): void;
  refuse(tensor: FileTensor, fault: string): never;
}

export interface Scheme {
  name: string;
  /** The modules that its loader leaves as they are. Where the settings don't say, it leaves the output layer. */
  skipped?: readonly string[];
  isPacked(layer: Layer): boolean;
  /** Its weight has the shape [count, outputs, inputs]. */
  pack(layer: Layer): Packed;
}

export const bytesOf = ({ source, offset, encoding, count }: FileTensor): Buffer =>
  Buffer.from(source.read(offset, byteLengthOf(encoding, count)));
