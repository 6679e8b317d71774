import type { Remarks, StatementV3, Subject } from "../../checker/format/index.js";

export function statementOf(
  subject: readonly Subject[],
  predicate: StatementV3["predicate"],
  { sources = {}, taskIsGuess }: Remarks,
): StatementV3 {
  const remarks = { ...(Object.keys(sources).length > 0 && { sources }), ...(taskIsGuess && { taskIsGuess }) };
  return {
    _type: "https://in-toto.io/Statement/v1",
    subject,
    predicateType: "urn:tamecert:certificate:v3",
    predicate: Object.keys(remarks).length > 0 ? { remarks, ...predicate } : predicate,
  };
}
