import {
  type AnyStatement,
  type Predicate,
  type Remarks,
  remarksAsLabel,
  type Subject,
} from "../../checker/format/index.js";

function labelled(predicate: Predicate, label: string): Predicate {
  const first = predicate.derivation.find(({ op }) => op === "input");
  return { ...predicate, derivation: predicate.derivation.map((step) => (step === first ? { ...step, label } : step)) };
}

/** A certificate that needs nothing new is version 1, which every checker accepts. */
export function statementOf(
  subject: readonly Subject[],
  predicate: AnyStatement["predicate"],
  { sources = {}, taskIsGuess }: Remarks,
): AnyStatement {
  const head = { _type: "https://in-toto.io/Statement/v1", subject } as const;
  const remarks = { ...(Object.keys(sources).length > 0 && { sources }), ...(taskIsGuess && { taskIsGuess }) };
  const label = remarksAsLabel(remarks);
  if ("evidence" in predicate) {
    return {
      ...head,
      predicateType: "urn:tamecert:certificate:v2",
      predicate: label ? { remarks, ...predicate } : predicate,
    };
  }
  return {
    ...head,
    predicateType: "urn:tamecert:certificate:v1",
    predicate: label ? labelled(predicate, label) : predicate,
  };
}
