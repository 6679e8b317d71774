/** What the verifier demands beyond a valid proof. */

import { plural } from "../base/numbers.js";
import { phrase } from "../base/phrase.js";
import { type Objection, usage } from "../base/rejection.js";
import { type PublicKey, readPublicKeys } from "../crypto/keys.js";
import { evidenceOf, isProved } from "../format/statement.js";
import type { Plan, Statement } from "../format/types.js";
import type { Condition } from "../kernel/analysis.js";
import { usesChampion } from "../kernel/results/metrics.js";
import type { Policy } from "../options/table.js";
import { option } from "../options/table.js";
import { planDifference } from "../plan/difference.js";
import { CONDITION_KINDS, CONDITION_MEANINGS } from "./conditions.js";
import { exceeds, parseDecimal } from "./decimals.js";
import { type Gates, readGates } from "./gates.js";

/** A policy that is known to make sense. */
export interface Demands {
  /** Empty only if the signature was waived. */
  keys: readonly PublicKey[];
  allow: readonly string[];
  ceilings: readonly { name: "epsilon" | "delta"; text: string }[];
  dims: readonly (readonly [name: string, length: number])[];
  plan?: Plan;
  gates: Gates;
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

/** `plan` is the policy's, once it has been read. */
export function readPolicy(policy: Policy, plan?: Plan): Demands {
  const { allow = [] } = policy;
  const kinds: readonly string[] = [...CONDITION_KINDS, "architecture", "all", "vacuous", "unmet"];
  const unknown = allow.find((kind) => !kinds.includes(kind));
  if (unknown !== undefined)
    throw usage(option("allow"), phrase`${option("allow")} takes one of ${kinds.join(", ")}, not "${unknown}".`);
  const dims = Object.entries(policy.dims ?? {});
  for (const [name, length] of dims) {
    if (!Number.isSafeInteger(length) || length < 1)
      throw usage(option("dims"), phrase`${option("dims")} ${name} must be a whole number, at least 1.`);
  }
  const ceilings = [...readCeiling("epsilon", policy), ...readCeiling("delta", policy)];
  return { keys: readKeys(policy), allow, ceilings, dims, plan, gates: readGates(policy) };
}

function unallowedConditions({ allow }: Demands, conditions: readonly Condition[]): Objection[] {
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

function weakerClaims({ ceilings }: Demands, { predicate }: Statement): Objection[] {
  const claims: { epsilon?: string; delta: string } = predicate.claims;
  return ceilings.flatMap(({ name, text }): Objection[] => {
    const stated = claims[name];
    if (stated !== undefined && !exceeds(stated, text)) return [];
    const message =
      stated === undefined
        ? `The certificate holds evidence alone, and claims no ${name}.`
        : `The certificate is for ${name} = ${stated}, which is weaker than the ${text} demanded.`;
    return [{ code: "policy", message, at: option(name) }];
  });
}

/** Reads the lengths off the inputs themselves: the recorded options are only the signer's word. */
function otherDimensions({ dims }: Demands, statement: Statement): Objection[] {
  const derivation = isProved(statement) ? statement.predicate.derivation : [];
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

function otherPlan({ plan }: Demands, statement: Statement): Objection[] {
  if (!plan) return [];
  const evidence = evidenceOf(statement);
  const objection = (message: string): Objection[] => [{ code: "policy", message, at: option("plan") }];
  if (!evidence || evidence.countsAreCeilings)
    return objection("The certificate was made with no plan, so it is not for yours.");
  const field = planDifference(plan, evidence.plan);
  return field === undefined
    ? []
    : objection(`The certificate is for another plan than yours: they differ in ${field}.`);
}

/** A plan doesn't say which model the champion is, so a signer could pick a weak one. */
export function demandChampionGiven({ plan }: Demands, isGiven: boolean): void {
  if (isGiven || !plan?.metrics?.some(usesChampion)) return;
  throw usage(
    option("champion"),
    phrase`The plan compares the model with a champion. Give yours with ${option("champion")}.`,
  );
}

/** What can be refused before any file is read. */
export function breaches(demands: Demands, statement: Statement, conditions: readonly Condition[]): Objection[] {
  return [
    ...unallowedConditions(demands, conditions),
    ...otherPlan(demands, statement),
    ...weakerClaims(demands, statement),
    ...otherDimensions(demands, statement),
  ];
}
