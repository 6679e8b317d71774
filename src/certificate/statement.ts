import type { Predicate, Statement, Subject } from "../../checker/format/index.js";

export function statementOf(subject: readonly Subject[], predicate: Predicate): Statement {
  return { _type: "https://in-toto.io/Statement/v1", subject, predicateType: "urn:tamecert:certificate:v1", predicate };
}
