/** The two wrappings of a statement: the readable certificate, and the DSSE envelope. */
import canonicalize from "canonicalize";
import { Rejection } from "../base/rejection.js";
import { anything, decode, list, nullable, oneOf, openRecord, optional, record, string } from "../format/codec.js";
import { inputLimits } from "../format/limits.js";
import type { Certificate, SignedStatement } from "../format/statement.js";
import { text } from "../format/v1/values.js";
import { decodeBase64 } from "./base64.js";
import { type Json, notACertificate, readJsonObject } from "./json.js";

export const PAYLOAD_TYPE = "application/vnd.in-toto+json";

export interface Envelope {
  /** Not yet decoded. */
  statement: unknown;
  signatures: Certificate["signatures"];
  /** What the signatures cover. */
  signed(): Uint8Array;
  /** Whether that is the statement's RFC 8785 form, so that the signatures also hold in a readable certificate. */
  isCanonical(): boolean;
}

const utf8 = (value: string): Uint8Array => new TextEncoder().encode(value);

/** DSSE's pre-authentication encoding. */
function preAuthentication(payload: Uint8Array): Uint8Array {
  const header = utf8(`DSSEv1 ${PAYLOAD_TYPE.length} ${PAYLOAD_TYPE} ${payload.length} `);
  const message = new Uint8Array(header.length + payload.length);
  message.set(header);
  message.set(payload, header.length);
  return message;
}

/** The bytes that a signature on this statement covers. */
export const signingBytes = (statement: SignedStatement): Uint8Array =>
  preAuthentication(utf8(canonicalize(statement)!));

function unambiguous({ value, ambiguity }: Json): Json["value"] {
  if (ambiguity) throw new Rejection("proof", `The certificate could be read in more than one way: ${ambiguity}.`);
  return value;
}

const readable = record({
  statement: anything,
  signatures: list(record({ keyid: text, sig: text }), inputLimits.signatures),
});

function openReadable(value: unknown): Envelope {
  const { statement, signatures } = decode(readable, value, "certificate");
  return { statement, signatures, signed: () => signingBytes(statement as SignedStatement), isCanonical: () => true };
}

/** DSSE makes `keyid` optional, and has readers pass over fields that they don't know. */
const dsse = openRecord({
  payloadType: oneOf(PAYLOAD_TYPE),
  payload: string,
  signatures: list(openRecord({ keyid: optional(nullable(text)), sig: text }), inputLimits.signatures),
});

function openDsse(value: unknown): Envelope {
  const envelope = decode(dsse, value, "envelope");
  const payload = decodeBase64(envelope.payload);
  if (!payload) throw notACertificate("the envelope's payload is not base64");
  const statement = unambiguous(readJsonObject(payload));
  return {
    statement,
    signatures: envelope.signatures.map(({ keyid, sig }) => ({ keyid: keyid ?? "", sig })),
    signed: () => preAuthentication(payload),
    isCanonical: () => new TextDecoder("utf-8", { ignoreBOM: true }).decode(payload) === canonicalize(statement),
  };
}

export function openEnvelope(bytes: Uint8Array): Envelope {
  const json = readJsonObject(bytes);
  if ("statement" in json.value) return openReadable(unambiguous(json));
  if ("payloadType" in json.value) return openDsse(unambiguous(json));
  throw notACertificate('it is JSON with neither a "statement" nor a DSSE "payloadType"');
}
