/** What the verifier demands beyond a valid proof. */
import { type PublicKey, readPublicKeys } from "../crypto/keys.js";
import { CONDITION_KINDS } from "../format/v1/decode.js";
import type { Analysis, Fraction } from "../kernel/analysis.js";
import type { Predicate } from "../format/v1/types.js";
import { type Problem, Rejection } from "../base/rejection.js";
import { plural } from "../base/numbers.js";
import { CONDITION_MEANINGS } from "../text/sections.js";
import type { Policy } from "./types.js";

/** A policy that is known to make sense. */
export interface Demands {
  /** Empty only if the signature was waived. */
  keys: readonly PublicKey[];
  allow: readonly string[];
  ceilings: readonly { name: "epsilon" | "delta"; text: string }[];
  dims: readonly (readonly [name: string, length: number])[];
}

export const usage = (at: string, message: string): Rejection => new Rejection("usage", message, at);

/** A decimal as a certificate or a person spells it, exactly. */
function parseDecimal(text: string): Fraction | undefined {
  const [, whole = "", part = "", exponent = "0"] = /^(\d*)(?:\.(\d+))?(?:e([+-]?0*\d{1,4}))?$/i.exec(text) ?? [];
  if (whole + part === "") return undefined;
  const shift = Number(exponent) - part.length;
  const power = (n: number): bigint => 10n ** BigInt(Math.max(n, 0));
  return { numerator: BigInt(whole + part) * power(shift), denominator: power(-shift) };
}

function readCeiling(name: "epsilon" | "delta", policy: Policy): Demands["ceilings"] {
  if (policy[name] === undefined) return [];
  const text = String(policy[name]);
  const value = parseDecimal(text);
  if (value && value.numerator > 0n && value.numerator < value.denominator) return [{ name, text }];
  throw usage(`--${name}`, `--${name} must be a number strictly between 0 and 1, such as 0.05, and is "${text}".`);
}

/** From `NAME=N` as people type it. */
export function readDims(pairs: readonly string[]): Record<string, number> {
  const dims = new Map<string, number>();
  for (const pair of pairs) {
    const [, name, length] = /^(.+)=(\d+)$/s.exec(pair) ?? [];
    if (!name) throw usage("--dim", `--dim takes NAME=N, such as sequence=128, not "${pair}".`);
    if (dims.has(name)) throw usage("--dim", `--dim ${name} is given twice.`);
    dims.set(name, Number(length));
  }
  return Object.fromEntries(dims);
}

function readKeys({ keys: given = [], noSignature }: Policy): PublicKey[] {
  if (noSignature === true && given.length > 0) throw usage("--key", "Give --key or --no-signature, not both.");
  if (noSignature !== true && given.length === 0) {
    throw usage("--key", "Give the signer's public key with --key, or check the proof alone with --no-signature.");
  }
  return given.flatMap(readPublicKeys);
}

export function readPolicy(policy: Policy): Demands {
  const { allow = [] } = policy;
  const kinds: readonly string[] = [...CONDITION_KINDS, "all"];
  const unknown = allow.find((kind) => !kinds.includes(kind));
  if (unknown !== undefined) throw usage("--allow", `--allow takes one of ${kinds.join(", ")}, not "${unknown}".`);
  const dims = Object.entries(policy.dims ?? {});
  for (const [name, length] of dims) {
    if (!Number.isSafeInteger(length) || length < 1)
      throw usage("--dim", `--dim ${name} must be a whole number, at least 1.`);
  }
  const ceilings = [...readCeiling("epsilon", policy), ...readCeiling("delta", policy)];
  return { keys: readKeys(policy), allow, ceilings, dims };
}

function unallowedConditions({ allow }: Demands, { conditions }: Analysis): Problem[] {
  if (allow.includes("all")) return [];
  return CONDITION_KINDS.filter((kind) => kind !== "literal" && !allow.includes(kind)).flatMap((kind): Problem[] => {
    const found = conditions.filter((condition) => condition.kind === kind);
    if (!found[0]) return [];
    const { at, detail } = found[0];
    const places = `${plural(found.length, "place")}; the first is ${at}: ${detail}`;
    const message = `The claims assume that ${CONDITION_MEANINGS[kind]} (${places}). To accept that, add --allow ${kind}.`;
    return [{ code: "condition", message, at }];
  });
}

function weakerClaims({ ceilings }: Demands, { claims }: Predicate): Problem[] {
  return ceilings.flatMap(({ name, text }): Problem[] => {
    const [stated, ceiling] = [parseDecimal(claims[name])!, parseDecimal(text)!];
    if (stated.numerator * ceiling.denominator <= ceiling.numerator * stated.denominator) return [];
    const message = `The certificate is for ${name} = ${claims[name]}, which is weaker than the ${text} demanded.`;
    return [{ code: "policy", message, at: `--${name}` }];
  });
}

/** Reads the lengths off the inputs themselves: the recorded options are only the signer's word. */
function otherDimensions({ dims }: Demands, { derivation }: Predicate): Problem[] {
  const axes = derivation.flatMap((step) =>
    step.op === "input" ? (step.axes ?? []).map((name, axis) => ({ name, length: step.shape[axis] })) : [],
  );
  return dims.flatMap(([name, length]): Problem[] => {
    const named = axes.filter((axis) => axis.name === name);
    const other = named.find((axis) => axis.length !== length);
    if (named.length > 0 && !other) return [];
    const known = [...new Set(axes.flatMap((axis) => axis.name ?? []))].join(", ") || "none";
    const message = other
      ? `The certificate is for ${name} = ${other.length}, not the ${length} demanded.`
      : `No input of the certificate has a dimension "${name}". Its named dimensions: ${known}.`;
    return [{ code: "policy", message, at: "--dim" }];
  });
}

export function breaches(demands: Demands, predicate: Predicate, analysis: Analysis): Problem[] {
  return [
    ...unallowedConditions(demands, analysis),
    ...weakerClaims(demands, predicate),
    ...otherDimensions(demands, predicate),
  ];
}
