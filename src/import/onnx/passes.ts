/** Lowers a parsed model to a program, in as many passes as its findings call for. */
import { phrase } from "../../../checker/base/index.js";
import { refuse } from "../../base/errors.js";
import { listed, quoted } from "../../base/wording.js";
import type { Imported, Output } from "../../model/importer.js";
import type { PlainTensor, Request } from "../../model/request.js";
import { option } from "../../options/table.js";
import type { Tensor } from "../../program/tensor.js";
import type { Value } from "../../program/value.js";
import { isCounted } from "./counts.js";
import { Findings, ImportAgain } from "./findings.js";
import type { OnnxModel } from "./proto/model.js";
import { ORDINARY } from "./roles/role.js";
import { Session } from "./session.js";
import { isEmpty, type Term, withInfinities } from "./term.js";
import { isFloat } from "./types.js";
import type { Vocabulary } from "./vocabulary.js";

function tensorOf(session: Session, name: string, term: Term): Tensor {
  if (term.items) refuse("unsupported", `Output ${quoted(name)} is a sequence. Export its tensors one by one.`, name);
  if (term.selection || isCounted(term)) {
    session.inputs.demandFeedsOf(term);
    const message = `The shape of output ${quoted(name)} depends on the data. Export the model without the nodes that select from its scores.`;
    refuse("unsupported", message, name);
  }
  // The tensor language has no empty tensor, so a 0 stands in, and `present` prints the true shape.
  if (isEmpty(term)) return session.draft.builder.lift(0);
  return withInfinities(term.tensor ? { tensor: term.tensor, live: term.live } : session.views.of(term, ORDINARY));
}

/** Leaves out the outputs that have another shape in each branch of an If, such as a merged decoder's caches. */
function withOneShape({ draft }: Session, all: readonly (readonly [string, Term])[]): Map<string, Term> {
  const differing = all.flatMap(([name, term]) => (term.differsByBranch ? [name] : []));
  const names = listed(differing.map(quoted));
  if (differing.length === all.length) {
    const message = phrase`The shape of ${names} depends on an input that decides an If. Choose a branch by giving that input one value with ${option("ranges")}.`;
    refuse("unsupported", message, differing[0]);
  }
  if (differing.length > 0)
    draft.notes.add(
      `The certificate covers both branches of the model, and leaves out the outputs whose shapes differ between them: ${names}.`,
    );
  return new Map(all.filter(([, term]) => !term.differsByBranch));
}

/** Starts again if too many short numbers were held fixed, or if some inputs turned out to be weights. */
function reconsider(
  { graph }: OnnxModel,
  { draft, leaves, inputs, catalogue, findings }: Session,
  isRun: boolean,
): void {
  const overspent = leaves.budget.overspent();
  for (const key of overspent) findings.overBudget.add(key);
  if (overspent.length > 0) throw new ImportAgain();
  if (isRun || findings.weightInputs) return;
  const initializers = new Set(graph.initializers);
  if (leaves.weights.some((leaf) => (leaf.isWeight || initializers.has(leaf.source)) && leaf.varies)) return;
  const weights = inputs.slots.weights(draft, (name) => catalogue.readersOf(name));
  if (weights.size === 0) return;
  findings.weightInputs = weights;
  throw new ImportAgain();
}

function build(model: OnnxModel, session: Session, isRun: boolean): Omit<Imported, "files"> {
  const { draft, inputs, vocabulary } = session;
  const stored = new Set(model.graph.initializers.map(({ name }) => name));
  const infos = model.graph.inputs.filter(({ name }) => !stored.has(name));
  const declared = inputs.declare(infos, (name) => session.catalogue.readersOf(name));
  const given = new Map(infos.map((info, index) => [info, declared[index]]));
  const results = session.interpreter.run(
    model.graph,
    model.graph.inputs.map((info) => given.get(info)),
    { opsets: model.opsets, prefix: "" },
  );
  const terms = withOneShape(
    session,
    model.graph.outputs.map(({ name }, index) => [name, results[index]!]),
  );
  const plain = [...terms].map(([name, term]): Output => {
    const tensor = draft.builder.labelled(name, () => tensorOf(session, name, term));
    return { name, tensor, floating: isFloat(term.type) && !isEmpty(term), scores: term.scores };
  });
  reconsider(model, session, isRun);
  const outputs = draft.withDeclared(plain);
  session.leaves.finish(outputs.map(({ tensor }) => tensor));
  const present = (name: string, { data }: Value): PlainTensor | undefined => {
    const term = terms.get(name)!;
    if (isEmpty(term)) return { shape: term.shape, data: [] };
    return term.type === "string"
      ? { shape: term.shape, data: Array.from(data, (at) => vocabulary.textOf(at)) }
      : undefined;
  };
  return {
    draft,
    outputs,
    weights: !session.findings.weightInputs,
    declared: session.declared,
    prepare: (feeds) => inputs.prepare(feeds),
    present,
  };
}

export function lowerModel(model: OnnxModel, vocabulary: Vocabulary, request: Request): Omit<Imported, "files"> {
  const findings = new Findings();
  for (;;) {
    try {
      return build(model, new Session(model, vocabulary, request, findings), request.feeds !== undefined);
    } catch (error) {
      if (!(error instanceof ImportAgain)) throw error;
    }
  }
}
