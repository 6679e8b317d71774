/** A certificate written by hand, without the engine, and the means to sign variants of it with Node's own Ed25519. */
import { createHash, createPrivateKey, createPublicKey, type KeyObject, sign } from "node:crypto";
import canonicalize from "canonicalize";
import type { Statement } from "../../checker/format/v1/types.js";
import type { Certificate, Conclusion, SignedStatement, Subject } from "../../checker/index.js";

export type Editable<T> = { -readonly [K in keyof T]: Editable<T[K]> };

export interface Signer {
  privateKey: KeyObject;
  pem: string;
  keyid: string;
}

export const sha256 = (content: string | Uint8Array): string => createHash("sha256").update(content).digest("hex");

function signerOf(seed: string): Signer {
  const key = Buffer.from(`302e020100300506032b657004220420${seed}`, "hex");
  const privateKey = createPrivateKey({ key, format: "der", type: "pkcs8" });
  const publicKey = createPublicKey(privateKey);
  const pem = String(publicKey.export({ format: "pem", type: "spki" }));
  return { privateKey, pem, keyid: sha256(publicKey.export({ format: "der", type: "spki" })) };
}

/** The published secrets of RFC 8032's tests 1 and 2. */
export const signer = signerOf("9d61b19deffd5a60ba844af492ec2cc44449c5697b326919703bac031cae7f60");
export const stranger = signerOf("4ccd089b28ff96da9db6c346ec114e0f5b8a319f35aba624da8cf6ed4fb8a6fb");

export const PAYLOAD_TYPE = "application/vnd.in-toto+json";

function signPayload(payload: string, { privateKey, keyid }: Signer = signer): { keyid: string; sig: string } {
  const message = `DSSEv1 ${PAYLOAD_TYPE.length} ${PAYLOAD_TYPE} ${Buffer.byteLength(payload)} ${payload}`;
  return { keyid, sig: sign(null, Buffer.from(message), privateKey).toString("base64") };
}

export function signed<S extends SignedStatement>(
  statement: S,
  signers: readonly Signer[] = [signer],
): Editable<Certificate<S>> {
  const signatures = signers.map((each) => signPayload(canonicalize(statement)!, each));
  return { statement: statement as Editable<S>, signatures };
}

export function enveloped(payload: string): { payloadType: string; payload: string; signatures: object[] } {
  return {
    payloadType: PAYLOAD_TYPE,
    payload: Buffer.from(payload).toString("base64"),
    signatures: [signPayload(payload)],
  };
}

export function subjectOf(name: string, content: string | Uint8Array): Subject {
  return { name, digest: { sha256: sha256(content) }, annotations: { size: String(Buffer.byteLength(content)) } };
}

export const MODEL = "0.5 -1.25 2\n";

export function unbounded(shape: number[], degree: string): Editable<Conclusion>[] {
  return [{ shape, range: "(-inf, inf)", finite: false, structure: "R_alg", degree }];
}

/**
 * The half-planes [x·w + b > 0]. With W = 3 and one test of degree 1, H(m) = 1 + 3·lg(2e·m/3), so H(16) = 15.6 < 16, and
 * the gap first falls to 0.05 at m = 14,737. As stored, N = ⌈(96·ln 2 + ln 40)/(2·0.05²)⌉ = 14,047.
 */
export function halfPlanes(): Editable<Statement> {
  const leaf = { rule: "leaf", premises: [], type: "float32" };
  const rule = "polynomial";
  return structuredClone({
    _type: "https://in-toto.io/Statement/v1",
    subject: [subjectOf("model.txt", MODEL)],
    predicateType: "urn:tamecert:certificate:v1",
    predicate: {
      import: {
        format: "example",
        version: "1",
        weights: true,
        options: { dims: { batch: 1 }, frozen: [], trainable: [], ranges: [] },
      },
      definitions: [],
      derivation: [
        {
          id: "x",
          op: "input",
          ...leaf,
          name: "x",
          shape: [1, 2],
          axes: ["batch", null],
          conclusions: unbounded([1, 2], "0"),
        },
        { id: "w", op: "parameter", ...leaf, name: "w", shape: [2, 1], conclusions: unbounded([2, 1], "1") },
        { id: "b", op: "parameter", ...leaf, name: "b", shape: [1], conclusions: unbounded([1], "1") },
        { id: "xw", op: "contract", rule, premises: ["x", "w"], conclusions: unbounded([1, 1], "1") },
        { id: "score", op: "add", rule, premises: ["xw", "b"], conclusions: unbounded([1, 1], "1") },
      ],
      outputs: [{ name: "score", step: "score" }],
      task: { kind: "binary", output: "score", threshold: "0" },
      claims: {
        structure: "R_alg",
        parameters: "3",
        bits: "96",
        conditions: [],
        epsilon: "0.05",
        delta: "0.05",
        dimension: { kind: "vc", bound: "15", stages: [1] },
        samples: { real: "14737", stages: [1], stored: "14047" },
      },
    },
  });
}

export type Edit = (statement: Editable<Statement>) => unknown;

/** The half-planes with each edit made, correctly signed. */
export function edited(...edits: readonly Edit[]): Editable<Certificate<Statement>> {
  const statement = halfPlanes();
  for (const edit of edits) edit(statement);
  return signed<Statement>(statement);
}

export const step =
  (id: string, fields: object): Edit =>
  ({ predicate }) =>
    Object.assign(predicate.derivation.find((each) => each.id === id)!, fields);

export const claims =
  (fields: object): Edit =>
  ({ predicate }) =>
    Object.assign(predicate.claims, fields);

export const subjects =
  (files: Record<string, string | Uint8Array>, format = "example", weights = true): Edit =>
  (statement) => {
    statement.subject = Object.entries(files).map(([name, content]) => subjectOf(name, content));
    Object.assign(statement.predicate.import, { format, weights });
  };

/** A `range` condition, which leaves every count as it is. */
export const narrowedInput: Edit = (statement) => {
  step("x", { range: "[0, 1]" })(statement);
  claims({ conditions: ["range"] })(statement);
};
