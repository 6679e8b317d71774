/** A statement of any version. Its `predicateType` picks the decoder, and an unknown one is a rejection. */
import { type Codec, decode, tagged } from "./codec.js";
import type { Evidence, ProvedStatement, Statement } from "./types.js";
import { fromVersion1, fromVersion2 } from "./upgrade.js";
import { statement as version1 } from "./v1/decode.js";
import type { Statement as StatementV1 } from "./v1/types.js";
import { statement as version2 } from "./v2/decode.js";
import type { StatementV2 } from "./v2/types.js";
import { statement as version3 } from "./v3/decode.js";
import type { StatementV3 } from "./v3/types.js";

/** A statement as it was signed. */
export type SignedStatement = StatementV1 | StatementV2 | StatementV3;

export interface Certificate<S extends SignedStatement = SignedStatement> {
  statement: S;
  signatures: readonly { keyid: string; sig: string }[];
}

const DECODERS: Record<SignedStatement["predicateType"], Codec<SignedStatement>> = {
  "urn:tamecert:certificate:v1": version1,
  "urn:tamecert:certificate:v2": version2,
  "urn:tamecert:certificate:v3": version3,
};

const known = Object.keys(DECODERS).map((type) => `"${type}"`);
const anyVersion = tagged<SignedStatement>("predicateType", known.join(" or "), DECODERS);

export const decodeStatement = (value: unknown): SignedStatement => decode(anyVersion, value, "statement");

export function upgrade(signed: SignedStatement): Statement {
  switch (signed.predicateType) {
    case "urn:tamecert:certificate:v1":
      return fromVersion1(signed);
    case "urn:tamecert:certificate:v2":
      return fromVersion2(signed);
    case "urn:tamecert:certificate:v3":
      return { subject: signed.subject, predicate: signed.predicate };
  }
}

export const isProved = (statement: Statement): statement is ProvedStatement => "derivation" in statement.predicate;

export const evidenceOf = ({ predicate }: Statement): Evidence | undefined => predicate.evidence;

/** Whether the subjects were hashed and never loaded. */
export const isUnopened = ({ format }: Statement["predicate"]["import"]): boolean => format === "unopened";
