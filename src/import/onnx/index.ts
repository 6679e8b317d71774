/** The ONNX importer (docs/onnx.md). */
import { refuse } from "../../base/errors.js";
import type { Source } from "../../base/source.js";
import { quoted } from "../../base/wording.js";
import type { Entry, Imported, Importer, Output } from "../../model/importer.js";
import type { PlainTensor, Request } from "../../model/request.js";
import type { Tensor } from "../../program/tensor.js";
import type { Value } from "../../program/value.js";
import { isCounted } from "./counts.js";
import { NeedsFeeds } from "./inputs.js";
import { demandKnownOpsets } from "./operators/index.js";
import { type OnnxModel, readModel } from "./proto/model.js";
import { ORDINARY } from "./roles/role.js";
import { Session } from "./session.js";
import { isEmpty, type Term, withInfinities } from "./term.js";
import { isFloat } from "./types.js";
import { Vocabulary } from "./vocabulary.js";

/** A ModelProto has no magic number, but starts with field 1, its IR version. */
const matches = ({ head: [tag, version = 0] }: Entry): boolean => tag === 0x08 && version < 0x80;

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

function build(model: OnnxModel, session: Session, constants: ReadonlySet<string>): Omit<Imported, "files"> {
  const { draft, inputs, vocabulary } = session;
  const stored = new Set(model.graph.initializers.map(({ name }) => name));
  const infos = model.graph.inputs.filter(({ name }) => !stored.has(name));
  const declared = inputs.declare(infos, constants);
  const given = new Map(infos.map((info, index) => [info, declared[index]]));
  const results = session.interpreter.run(
    model.graph,
    model.graph.inputs.map((info) => given.get(info)),
    { opsets: model.opsets, prefix: "" },
  );
  const terms = new Map(model.graph.outputs.map(({ name }, index) => [name, results[index]!]));
  const outputs = [...terms].map(([name, term]): Output => {
    const tensor = draft.builder.labelled(name, () => tensorOf(session, name, term));
    return { name, tensor, floating: isFloat(term.type) && !isEmpty(term), scores: term.scores };
  });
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
    weights: true,
    declared: session.declared,
    prepare: (feeds) => inputs.prepare(feeds),
    present,
  };
}

/** Opens each data file once, and keeps it among the subjects. */
function externalFiles({ file, folder }: Entry, files: Map<string, Source>): (location: string) => Source {
  const byLocation = new Map<string, Source>();
  return (location) => {
    if (!folder) {
      const message = `The model keeps its weights in ${quoted(location)}, so it can't be read from bytes alone. Give its path.`;
      refuse("usage", message, file!.name);
    }
    const opened = byLocation.get(location) ?? folder.open(location);
    if (!files.has(opened.name)) files.set(opened.name, opened);
    byLocation.set(location, opened);
    return files.get(opened.name)!;
  };
}

function read(entry: Entry, request: Request): Imported {
  const file = entry.file!;
  const [files, vocabulary] = [new Map([[file.name, file]]), new Vocabulary()];
  const model = readModel(file, { vocabulary, external: externalFiles(entry, files) });
  if (model.graph.outputs.length === 0)
    refuse("unreadable", `The graph of ${quoted(file.name)} has no outputs.`, file.name);
  demandKnownOpsets(model, file.name);
  const constants = new Set<string>();
  for (;;) {
    try {
      return { ...build(model, new Session(model, vocabulary, request), constants), files: [...files.values()] };
    } catch (error) {
      if (!(error instanceof NeedsFeeds)) throw error;
      for (const name of error.names) constants.add(name);
    }
  }
}

export const onnx: Importer = { format: "onnx", version: "1", matches, read };
