import { Draft } from "../../model/draft.js";
import type { Declared } from "../../model/importer.js";
import type { Request } from "../../model/request.js";
import type { ImportContext } from "./context.js";
import { Counts } from "./counts.js";
import type { Findings } from "./findings.js";
import { Folding } from "./folding.js";
import { GraphInputs } from "./inputs.js";
import { Interpreter } from "./interpreter.js";
import { lowerInRole } from "./lower.js";
import type { OnnxModel } from "./proto/model.js";
import { Catalogue } from "./roles/catalogue.js";
import { Leaves } from "./roles/leaves.js";
import { Views } from "./roles/views.js";
import type { Vocabulary } from "./vocabulary.js";

/** Makes the parts of one import, and ties them together. */
export class Session implements ImportContext {
  readonly draft: Draft;
  readonly catalogue: Catalogue;
  readonly leaves: Leaves;
  readonly views: Views;
  readonly inputs: GraphInputs;
  readonly interpreter: Interpreter;
  readonly folding = new Folding();
  readonly counts = new Counts();
  readonly declared: Declared = {};

  constructor(
    model: OnnxModel,
    readonly vocabulary: Vocabulary,
    request: Request,
    readonly findings: Findings,
  ) {
    this.draft = new Draft(request);
    this.catalogue = new Catalogue(model, this.draft.ledger, vocabulary);
    this.leaves = new Leaves(this.draft, findings.overBudget);
    this.views = new Views(this.draft.builder, this.leaves, (folded, role) => lowerInRole(this, folded, role));
    this.inputs = new GraphInputs(this.draft, vocabulary, this.counts, request.feeds, findings);
    this.interpreter = new Interpreter(this, model);
  }
}
