import type { AnyStatement, Subject } from "../../checker/format/index.js";

/** A certificate that needs nothing new is version 1, which every checker accepts. */
export function statementOf(subject: readonly Subject[], predicate: AnyStatement["predicate"]): AnyStatement {
  const version = "evidence" in predicate ? 2 : 1;
  return {
    _type: "https://in-toto.io/Statement/v1",
    subject,
    predicateType: `urn:tamecert:certificate:v${version}`,
    predicate,
  } as AnyStatement;
}
