import type { ElementType } from "../../program/element-type.js";
import type { Range } from "../../program/facts/range.js";
import type { Tensor } from "../../program/tensor.js";
import type { Fields, Values } from "./fields.js";
import type { Place } from "./place.js";
import type { Site } from "./site.js";

/** As many as the gate's `arity` promises. */
export type GateInputs = readonly [Tensor, Tensor, ...Tensor[]];

export interface Gate<F extends Fields = Fields, Alias extends string = string> {
  summary: string;
  aliases: readonly Alias[];
  /** The fewest and the most inputs. */
  arity: readonly [number, number];
  fields: F;
  /** Its steps are written where it stands, not as a definition of their own. */
  inline: boolean;
  build(site: Site, inputs: GateInputs, values: Values<F>): Tensor;
}

type Essentials<G extends Gate> = Pick<G, "summary" | "build"> & Partial<G>;

/** By default a gate has one input and no fields. */
export function gate<F extends Fields = Record<never, never>, const Alias extends string = never>(
  description: Essentials<Gate<F, Alias>>,
): Gate<F, NoInfer<Alias>> {
  return { aliases: [], arity: [1, 1], fields: {} as F, inline: false, ...description };
}

/** How a node's parameters are stored. What it leaves out is taken from the node around it. */
export interface Storage {
  type?: ElementType;
  range?: Range;
}

/** A gate with its fields read. */
export interface Call {
  place: Place;
  /** The gate's name as the file spells it. */
  spelled: string;
  /** Its name in the table or in the file's `gates`. */
  title: string;
  gate: Gate;
  values: Values<Fields>;
}

export interface GraphNode extends Call, Storage {
  name: string;
  inputs?: readonly string[];
  share?: string;
}

/** Nodes in the order in which they are computed. The last gives the result. */
export type Body = readonly GraphNode[];
