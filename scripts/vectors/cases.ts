/** The test vectors. Each differs from accept/half-planes.json in the one way that its name gives. */
import canonicalize from "canonicalize";
import gates from "../../rules/gates.json" with { type: "json" };
import {
  claims,
  type Edit,
  edited,
  enveloped,
  halfPlanes,
  narrowedInput,
  signed,
  signer,
  step,
  stranger,
  subjects,
  unbounded,
} from "./sample.js";

export interface Vector {
  name: string;
  content: string;
  /** The error's code; none if the certificate is valid. */
  code?: string;
  allow?: string[];
  /** The field that is at fault, where a vector says. */
  at?: string;
}

const GROUP_ORDER = 2n ** 252n + 27742317777372353535851937790883648493n;

const text = (value: unknown): string => `${JSON.stringify(value)}\n`;
const honest = text(edited());
const payload = canonicalize(halfPlanes())!;
const forged = (...edits: Edit[]): string => text(edited(...edits));

function withSignature(change: (signature: Buffer) => string): string {
  const certificate = edited();
  for (const each of certificate.signatures) each.sig = change(Buffer.from(each.sig, "base64"));
  return text(certificate);
}

function addGroupOrder(signature: Buffer): string {
  const s = BigInt(`0x${Buffer.from(signature.subarray(32)).reverse().toString("hex")}`) + GROUP_ORDER;
  const twin = Buffer.from(s.toString(16).padStart(64, "0"), "hex").reverse();
  return Buffer.concat([signature.subarray(0, 32), twin]).toString("base64");
}

/** Ends the model with a gate, named as the standard sigmoid and dropped as its head. */
function headedBy(body: string): Edit {
  const { definition } = gates.find((gate) => gate.definition.name === body)!;
  const conclusions = [{ ...unbounded([1, 1], "2")[0], structure: "R_exp" }];
  const call = {
    id: "p",
    rule: "composition",
    op: "call",
    definition: "std:sigmoid",
    premises: ["score"],
    conclusions,
  };
  return ({ predicate }) =>
    Object.assign(predicate, {
      definitions: [{ ...definition, name: "std:sigmoid" }],
      derivation: [...predicate.derivation, call],
      outputs: [{ name: "score", step: "p" }],
      task: { kind: "binary", output: "score", threshold: "0.5", head: "std:sigmoid" },
      claims: { ...predicate.claims, structure: "R_exp", conditions: ["literal"] },
    });
}

function withUnusedStep(op: string, rule: string, fields: object = {}): Edit {
  const conclusions = [{ ...unbounded([1, 1], "9")[0], structure: "R_an,exp" }];
  return ({ predicate }) =>
    (predicate.derivation as object[]).push({ id: "y", op, rule, premises: ["score"], ...fields, conclusions });
}

const dimension =
  (fields: object): Edit =>
  ({ predicate }) =>
    Object.assign(predicate.claims.dimension, fields);
const samples =
  (fields: object): Edit =>
  ({ predicate }) =>
    Object.assign(predicate.claims.samples, fields);
const gap = (real: string): Edit => claims({ gap: { samples: "1000", real, stages: [1], stored: "0.188" } });
const holdout = (bound: string): Edit => claims({ holdout: { samples: "872", loss: "0.09", bound } });

const accepted: Record<string, string> = {
  "half-planes": honest,
  reformatted: `\ufeff${JSON.stringify(JSON.parse(canonicalize(edited())!), null, "\t").replaceAll("\n", "\r\n")}`,
  "dsse-envelope": text(enveloped(payload)),
  "second-of-two-signers": text(signed(halfPlanes(), [stranger, signer])),
  "wrong-keyid-hint": honest.replace(signer.keyid, stranger.keyid),
  "url-safe-signature": withSignature((signature) => signature.toString("base64url")),
  "names-beyond-ascii": forged(subjects({ "modèle-😀.txt": "" }), step("w", { label: "\u001b[2J\u202e" })),
  "weaker-claims": forged(
    dimension({ bound: "100" }),
    claims({ structure: "R_exp" }),
    step("xw", { conclusions: unbounded([1, 1], "5") }),
  ),
  "gap-and-holdout": forged(gap("0.177"), holdout("0.117")),
  "sigmoid-head": forged(headedBy("std:sigmoid")),
  "unused-exponential": forged(withUnusedStep("exp", "exponential")),
};

const rejected: Record<string, Record<string, string>> = {
  unreadable: {
    truncated: honest.slice(0, 400),
    "trailing-text": `${honest}{}\n`,
    "not-a-certificate": text({ model_type: "bert", layer_norm_eps: 1e-12 }),
  },
  signature: {
    unsigned: text(signed(halfPlanes(), [])),
    "other-signer": text(signed(halfPlanes(), [stranger])),
    "changed-after-signing": honest.replace('"bound":"15"', '"bound":"16"'),
    "signature-plus-group-order": withSignature(addGroupOrder),
    "short-signature": withSignature((signature) => signature.subarray(1).toString("base64")),
    "junk-in-signature": withSignature((signature) => `!${signature.toString("base64")}`),
    "dsse-payload-reformatted": text({ ...enveloped(payload), payload: Buffer.from(`${payload} `).toString("base64") }),
  },
  proof: {
    "duplicate-key": honest.replace('"bound":"15"', '"bound":"1","b\\u006fund":"15"'),
    "inexact-number": honest.replace('"shape":[2,1]', '"shape":[2.0000000000000000001,1]'),
    "lone-surrogate": honest.replace('"name":"w"', '"name":"\\ud800"'),
    "dsse-other-payload-type": text({ ...enveloped(payload), payloadType: "application/json" }),
    "unknown-version": forged((statement) =>
      Object.assign(statement, { predicateType: "urn:tamecert:certificate:v2" }),
    ),
    "unknown-field": forged(claims({ safe: true })),
    "unknown-rule": forged(step("xw", { rule: "trust-me" })),
    "unknown-step": forged(step("xw", { op: "tan" })),
    "wrong-rule": forged(step("xw", { rule: "projection" })),
    "count-as-number": forged(claims({ parameters: 3 })),
    "subject-outside-folder": forged(subjects({ "../model.txt": "" })),
    "no-subject": forged(subjects({})),
    "missing-premise": forged(step("score", { premises: ["xw"] })),
    "forward-premise": forged(step("xw", { premises: ["score", "b"] })),
    "degree-understated": forged(step("xw", { conclusions: unbounded([1, 1], "0") })),
    "log-of-any-real": forged(withUnusedStep("log", "exponential")),
    "sine-of-any-real": forged(withUnusedStep("sin", "restricted-analytic", { k: "1" })),
    "standard-name-on-another-body": forged(headedBy("std:softplus")),
    "unlisted-condition": forged(step("x", { range: "[0, 1]" })),
    "parameters-understated": forged(claims({ parameters: "2" })),
    "dimension-one-less": forged(dimension({ bound: "14" })),
    "no-stages": forged(dimension({ stages: [] })),
    "real-samples-one-less": forged(samples({ real: "14736" })),
    "stored-samples-one-less": forged(samples({ stored: "14046" })),
    "gap-too-small": forged(gap("0.176")),
    "holdout-too-small": forged(holdout("0.115")),
  },
  condition: { "range-not-allowed": forged(narrowedInput) },
  digest: { "subjects-without-the-weights": forged(subjects({ "config.json": "{}" }, "huggingface")) },
  limit: { "deep-nesting": `{"statement":${"[".repeat(40)}${"]".repeat(40)},"signatures":[]}\n` },
};

export const vectors: Vector[] = [
  ...Object.entries(accepted).map(([name, content]) => ({ name, content })),
  { name: "range-allowed", content: forged(narrowedInput), allow: ["range"] },
  ...Object.entries(rejected).flatMap(([code, cases]) =>
    Object.entries(cases).map(([name, content]) => ({ name, content, code })),
  ),
];
