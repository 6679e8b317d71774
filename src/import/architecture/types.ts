/** The architecture file as a TypeScript type, made from the same tables as its codecs. */
import type { chainFields, linkFields } from "./chain.js";
import type { nodeFields, storageFields } from "./common.js";
import type { Field } from "./fields.js";
import type { fileFields, inputFields } from "./file.js";
import type { gates } from "./gates/index.js";
import type { parameterFields } from "./gates/leaves.js";
import type { Nested } from "./kinds.js";
import type { ownForms } from "./own.js";
import type { seriesFields } from "./series.js";

type ValueOf<F, Own extends string> =
  F extends Field<infer Value> ? ([Value] extends [Nested] ? readonly ArchitectureNode<Own>[] : Value) : never;

type RequiredKeys<F> = { [K in keyof F]: F[K] extends { required: true } ? K : never }[keyof F];

type Written<F, Own extends string = never> = { readonly [K in RequiredKeys<F>]: ValueOf<F[K], Own> } & {
  readonly [K in Exclude<keyof F, RequiredKeys<F>>]?: ValueOf<F[K], Own>;
};

type Named<Value> = Readonly<Record<string, Value>>;
type Table = typeof gates;
type Common = Written<Omit<typeof nodeFields, "gate">>;

type BuiltIn<Own extends string> = {
  [G in keyof Table]: { readonly gate: G | Table[G]["aliases"][number] } & Written<Table[G]["fields"], Own>;
}[keyof Table];

/** One node of an {@link Architecture}. `Own` is the names of the architecture's own gates. */
export type ArchitectureNode<Own extends string = never> = Common & (BuiltIn<Own> | { readonly gate: Own });

type Composed<Form extends "expression" | "nodes", Own extends string> = Written<
  Omit<(typeof ownForms)[Form], "parameters">,
  Own
> & { readonly parameters?: Named<Written<typeof parameterFields & typeof storageFields>> };

type ChainGate = Written<Omit<(typeof ownForms)["chain"], keyof typeof chainFields>> & {
  readonly chain: readonly Written<typeof linkFields>[];
  readonly reals?: Named<readonly [low: number | string, high: number | string]>;
  readonly result?: string;
};

type SeriesGate = Written<Omit<(typeof ownForms)["series"], "series">> & {
  readonly series: Written<typeof seriesFields>;
};

type OwnGate<Own extends string> =
  | Composed<"expression", Own>
  | Composed<"nodes", Own>
  | ChainGate
  | SeriesGate
  | Written<(typeof ownForms)["analytic"]>;

/** A network as a DAG of gates: the contents of an architecture file. `Own` is the names of its own gates. */
export type Architecture<Own extends string = never> = Written<
  Omit<typeof fileFields, "inputs" | "nodes" | "gates">
> & {
  readonly inputs: Named<Written<typeof inputFields>>;
  readonly nodes: readonly ArchitectureNode<NoInfer<Own>>[];
  readonly gates?: { readonly [Name in Own]: OwnGate<NoInfer<Own>> };
};
