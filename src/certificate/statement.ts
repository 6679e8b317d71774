import {
  type AnyStatement,
  type Predicate,
  type Sources,
  type Subject,
  sourcesAsLabel,
} from "../../checker/format/index.js";

function labelled(predicate: Predicate, sources: Sources): Predicate {
  const first = predicate.derivation.find(({ op }) => op === "input");
  const derivation = predicate.derivation.map((step) =>
    step === first ? { ...step, label: sourcesAsLabel(sources) } : step,
  );
  return { ...predicate, derivation };
}

/** A certificate that needs nothing new is version 1, which every checker accepts. */
export function statementOf(
  subject: readonly Subject[],
  predicate: AnyStatement["predicate"],
  sources: Sources = {},
): AnyStatement {
  const head = { _type: "https://in-toto.io/Statement/v1", subject } as const;
  const hasSources = Object.keys(sources).length > 0;
  if ("evidence" in predicate) {
    return {
      ...head,
      predicateType: "urn:tamecert:certificate:v2",
      predicate: hasSources ? { sources, ...predicate } : predicate,
    };
  }
  return {
    ...head,
    predicateType: "urn:tamecert:certificate:v1",
    predicate: hasSources ? labelled(predicate, sources) : predicate,
  };
}
