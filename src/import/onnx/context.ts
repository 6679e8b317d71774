import type { Draft } from "../../model/draft.js";
import type { Declared } from "../../model/importer.js";
import type { Counts } from "./counts.js";
import type { Folding } from "./folding.js";
import type { GraphInputs } from "./inputs.js";
import type { Graph } from "./proto/model.js";
import type { Catalogue } from "./roles/catalogue.js";
import type { Leaves } from "./roles/leaves.js";
import type { Views } from "./roles/views.js";
import type { GraphScope, Term } from "./term.js";
import type { Vocabulary } from "./vocabulary.js";

export interface GraphRunner {
  /** The graph's outputs. `outer` holds what it may capture. */
  run(graph: Graph, inputs: readonly (Term | undefined)[], outer: Omit<GraphScope, "terms">): Term[];
  /** Refuses at once what would take too long to unroll. */
  demandRoom(graph: Graph, times: number): void;
}

/** The state of one import, which all its nodes share. An operator sees it only through the methods of `Call`. */
export interface ImportContext {
  readonly draft: Draft;
  readonly catalogue: Catalogue;
  readonly leaves: Leaves;
  readonly views: Views;
  readonly inputs: GraphInputs;
  readonly interpreter: GraphRunner;
  readonly folding: Folding;
  readonly counts: Counts;
  readonly vocabulary: Vocabulary;
  readonly declared: Declared;
}
