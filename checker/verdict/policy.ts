/** What the verifier demands beyond a valid proof. */

import { plural } from "../base/numbers.js";
import { phrase } from "../base/phrase.js";
import { type Objection, usage } from "../base/rejection.js";
import { type PublicKey, readPublicKeys } from "../crypto/keys.js";
import { CONDITION_KINDS } from "../format/v1/decode.js";
import type { Predicate } from "../format/v1/types.js";
import type { Analysis, Fraction } from "../kernel/analysis.js";
import type { Policy } from "../options/table.js";
import { option } from "../options/table.js";
import { CONDITION_MEANINGS } from "./conditions.js";

/** A policy that is known to make sense. */
export interface Demands {
  /** Empty only if the signature was waived. */
  keys: readonly PublicKey[];
  allow: readonly string[];
  ceilings: readonly { name: "epsilon" | "delta"; text: string }[];
  dims: readonly (readonly [name: string, length: number])[];
}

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
  throw usage(
    option(name),
    phrase`${option(name)} must be a number strictly between 0 and 1, such as 0.05, and is "${text}".`,
  );
}

function readKeys({ keys: given = [], noSignature }: Policy): PublicKey[] {
  const [keys, waiver] = [option("keys"), option("noSignature", true)];
  if (noSignature === true && given.length > 0) throw usage(keys, phrase`Give ${keys} or ${waiver}, not both.`);
  if (noSignature !== true && given.length === 0) {
    throw usage(keys, phrase`Give the signer's public key with ${keys}, or check the proof alone with ${waiver}.`);
  }
  return given.flatMap(readPublicKeys);
}

export function readPolicy(policy: Policy): Demands {
  const { allow = [] } = policy;
  const kinds: readonly string[] = [...CONDITION_KINDS, "all"];
  const unknown = allow.find((kind) => !kinds.includes(kind));
  if (unknown !== undefined)
    throw usage(option("allow"), phrase`${option("allow")} takes one of ${kinds.join(", ")}, not "${unknown}".`);
  const dims = Object.entries(policy.dims ?? {});
  for (const [name, length] of dims) {
    if (!Number.isSafeInteger(length) || length < 1)
      throw usage(option("dims"), phrase`${option("dims")} ${name} must be a whole number, at least 1.`);
  }
  const ceilings = [...readCeiling("epsilon", policy), ...readCeiling("delta", policy)];
  return { keys: readKeys(policy), allow, ceilings, dims };
}

function unallowedConditions({ allow }: Demands, { conditions }: Analysis): Objection[] {
  if (allow.includes("all")) return [];
  return CONDITION_KINDS.filter((kind) => kind !== "literal" && !allow.includes(kind)).flatMap((kind): Objection[] => {
    const found = conditions.filter((condition) => condition.kind === kind);
    if (!found[0]) return [];
    const { at, detail } = found[0];
    const places = `${plural(found.length, "place")}; the first is ${at}: ${detail}`;
    const message = phrase`The claims assume that ${CONDITION_MEANINGS[kind]} (${places}). To accept that, add ${option("allow", [kind])}.`;
    return [{ code: "condition", message, at }];
  });
}

function weakerClaims({ ceilings }: Demands, { claims }: Predicate): Objection[] {
  return ceilings.flatMap(({ name, text }): Objection[] => {
    const [stated, ceiling] = [parseDecimal(claims[name])!, parseDecimal(text)!];
    if (stated.numerator * ceiling.denominator <= ceiling.numerator * stated.denominator) return [];
    const message = `The certificate is for ${name} = ${claims[name]}, which is weaker than the ${text} demanded.`;
    return [{ code: "policy", message, at: option(name) }];
  });
}

/** Reads the lengths off the inputs themselves: the recorded options are only the signer's word. */
function otherDimensions({ dims }: Demands, { derivation }: Predicate): Objection[] {
  const axes = derivation.flatMap((step) =>
    step.op === "input" ? (step.axes ?? []).map((name, axis) => ({ name, length: step.shape[axis] })) : [],
  );
  return dims.flatMap(([name, length]): Objection[] => {
    const named = axes.filter((axis) => axis.name === name);
    const other = named.find((axis) => axis.length !== length);
    if (named.length > 0 && !other) return [];
    const known = [...new Set(axes.flatMap((axis) => axis.name ?? []))].join(", ") || "none";
    const message = other
      ? `The certificate is for ${name} = ${other.length}, not the ${length} demanded.`
      : `No input of the certificate has a dimension "${name}". Its named dimensions: ${known}.`;
    return [{ code: "policy", message, at: option("dims") }];
  });
}

export function breaches(demands: Demands, predicate: Predicate, analysis: Analysis): Objection[] {
  return [
    ...unallowedConditions(demands, analysis),
    ...weakerClaims(demands, predicate),
    ...otherDimensions(demands, predicate),
  ];
}
