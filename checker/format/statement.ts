/** A statement of any version. Its `predicateType` picks the decoder, and an unknown one is a rejection. */
import { type Codec, decode, tagged } from "./codec.js";
import { statement as version1 } from "./v1/decode.js";
import type { ConditionKind as ConditionKindV1, Statement as StatementV1 } from "./v1/types.js";
import { statement as version2 } from "./v2/decode.js";
import type { Evidence, ProvedPredicate, StatementV2 } from "./v2/types.js";

/** A statement with a program and its claims. */
export type Statement = StatementV1 | StatementV2<ProvedPredicate>;
/** That, or one that holds evidence alone. */
export type AnyStatement = StatementV1 | StatementV2;

export type ConditionKind = ConditionKindV1 | "reference" | "evidence-only";

export interface Certificate<S extends AnyStatement = Statement> {
  statement: S;
  signatures: readonly { keyid: string; sig: string }[];
}

const DECODERS: Record<Statement["predicateType"], Codec<AnyStatement>> = {
  "urn:tamecert:certificate:v1": version1,
  "urn:tamecert:certificate:v2": version2,
};

const known = Object.keys(DECODERS).map((type) => `"${type}"`);
const anyVersion = tagged<AnyStatement>("predicateType", known.join(" or "), DECODERS);

export const decodeStatement = (value: unknown): AnyStatement => decode(anyVersion, value, "statement");

export const isProved = (statement: AnyStatement): statement is Statement => "derivation" in statement.predicate;

export const evidenceOf = ({ predicate }: AnyStatement): Evidence | undefined =>
  "evidence" in predicate ? predicate.evidence : undefined;
