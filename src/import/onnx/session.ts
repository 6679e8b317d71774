import { Draft } from "../../model/draft.js";
import type { Declared } from "../../model/importer.js";
import type { Request } from "../../model/request.js";
import { Counts } from "./counts.js";
import { Folding } from "./folding.js";
import { Inputs } from "./inputs.js";
import { Interpreter } from "./interpreter.js";
import { lowerInRole } from "./lower.js";
import type { Model } from "./proto/model.js";
import { Catalogue } from "./roles/catalogue.js";
import { Leaves } from "./roles/leaves.js";
import { Views } from "./roles/views.js";
import type { Vocabulary } from "./vocabulary.js";

/** The parts of one import. */
export class Session {
  readonly draft: Draft;
  readonly catalogue: Catalogue;
  readonly leaves: Leaves;
  readonly views: Views;
  readonly inputs: Inputs;
  readonly interpreter: Interpreter;
  readonly folding = new Folding();
  readonly counts = new Counts();
  readonly declared: Declared = {};

  constructor(
    model: Model,
    readonly vocabulary: Vocabulary,
    request: Request,
  ) {
    this.draft = new Draft(request);
    this.catalogue = new Catalogue(model, this.draft.ledger, vocabulary);
    this.leaves = new Leaves(this.draft);
    this.views = new Views(this.draft.builder, this.leaves, (derivation, role) => lowerInRole(this, derivation, role));
    this.inputs = new Inputs(this.draft, vocabulary, this.counts, request.feeds);
    this.interpreter = new Interpreter(this, model);
  }
}
