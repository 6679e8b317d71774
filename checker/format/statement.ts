/** A statement of any version. Its `predicateType` picks the decoder, and an unknown one is a rejection. */
import { type Codec, decode, tagged } from "./codec.js";
import { statement as version1 } from "./v1/decode.js";
import type { Statement as StatementV1 } from "./v1/types.js";

export type Statement = StatementV1;

export interface Certificate {
  statement: Statement;
  signatures: readonly { keyid: string; sig: string }[];
}

const DECODERS: Record<Statement["predicateType"], Codec<Statement>> = {
  "urn:tamecert:certificate:v1": version1,
};

const known = Object.keys(DECODERS).map((type) => `"${type}"`);
const anyVersion = tagged<Statement>("predicateType", known.join(" or "), DECODERS);

export const decodeStatement = (value: unknown): Statement => decode(anyVersion, value, "statement");
