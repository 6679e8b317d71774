/** The verifier's demands on a guarantee. They come last, since only what was checked may pass them. */
import { type Phrase, phrase } from "../base/phrase.js";
import { type Objection, usage } from "../base/rejection.js";
import { evidenceOf } from "../format/statement.js";
import type { Evidence, Score } from "../format/types.js";
import { Guarantees } from "../kernel/evidence/guarantees.js";
import { sameColumn } from "../kernel/results/metrics.js";
import { type OptionName, option, type Policy } from "../options/table.js";
import { exactly, exceeds, parseDecimal } from "./decimals.js";
import { unmetGoals } from "./goals.js";
import { leaksIn } from "./leaks.js";
import type { Passed } from "./types.js";

export interface Gates {
  maxLoss?: string;
  maxPartLoss?: string;
  by: readonly string[];
  task?: string;
  label?: string;
  loss?: string;
  scale?: string;
  /** A signer's low confidence must not buy a low bound. */
  delta: string;
  trustsArchitecture: boolean;
  takesVacuous: boolean;
  takesUnmet: boolean;
  pinsPlan: boolean;
}

const TASKS = ["binary", "multiclass", "regression"];

function readDecimal(policy: Policy, name: "maxLoss" | "maxPartLoss" | "scale"): string | undefined {
  if (policy[name] === undefined) return undefined;
  const text = String(policy[name]);
  if (parseDecimal(text) && (name === "scale" ? exceeds(text, "0") : !exceeds(text, "1"))) return text;
  const what = name === "scale" ? "a positive number" : "a number from 0 to 1, such as 0.15 for 15%";
  throw usage(option(name), phrase`${option(name)} must be ${what}, and is "${text}".`);
}

export function readGates(policy: Policy): Gates {
  const { by = [], task, label, loss, delta = "0.05", allow = [] } = policy;
  if (task !== undefined && !TASKS.includes(task)) {
    throw usage(option("task"), phrase`${option("task")} takes one of ${TASKS.join(", ")}, not "${task}".`);
  }
  if ((policy.maxPartLoss === undefined) !== (by.length === 0)) {
    throw usage(option("by"), phrase`${option("maxPartLoss")} and ${option("by")} go together.`);
  }
  const [maxLoss, maxPartLoss, scale] = (["maxLoss", "maxPartLoss", "scale"] as const).map((name) =>
    readDecimal(policy, name),
  );
  const trustsArchitecture = allow.includes("architecture") || allow.includes("all");
  return {
    maxLoss,
    maxPartLoss,
    by,
    task,
    label,
    loss,
    scale,
    delta: String(delta),
    trustsArchitecture,
    takesVacuous: allow.includes("vacuous"),
    takesUnmet: allow.includes("unmet"),
    pinsPlan: policy.plan !== undefined,
  };
}

/** The other losses are for labels that are distributions, and can be 0 on any other whatever the model answers. */
const LOSSES_OF_ERRORS = ["zero-one", "squared", "absolute"];

type Gate = (gates: Gates, passed: Passed, evidence: Evidence | undefined) => Phrase | undefined;

const isGated = ({ maxLoss, maxPartLoss }: Gates): boolean => maxLoss !== undefined || maxPartLoss !== undefined;

function notRecounted(name: "test" | "train", { audited, summary }: Passed): Phrase | undefined {
  if (!audited || audited.recounted.includes(name)) return undefined;
  const needsScores = summary.unopened || summary.conditions.some(({ kind }) => kind === "graded");
  return phrase`An audit takes only a guarantee that it has counted again. Give the data with ${option(name)}${needsScores ? phrase`, and your own scores with ${option("predictions")}` : ""}.`;
}

/** A model that never flags anything meets a low limit wherever one class is rare. */
function vacuity({ takesVacuous }: Gates, bound: string, baseline: string): Phrase | undefined {
  if (takesVacuous || exceeds(baseline, bound)) return undefined;
  return phrase`The guarantee of ${bound} is vacuous: the best constant answer has a loss of ${baseline}. Where one class is rare, set goals for recall and specificity in a plan. To accept it, add ${option("allow", ["vacuous"])}.`;
}

/** Evidence from before rows were discounted says only how many are distinct, which is the most that they can count as. */
function undiscounted(
  evidence: Evidence,
  name: "test" | "train",
  holds: (score: Score) => boolean,
): Phrase | undefined {
  const sample = evidence[name]!;
  if (!evidence.countsAreCeilings || sample.duplicates === "0") return undefined;
  const rows = BigInt(sample.examples);
  const distinct = rows - BigInt(sample.duplicates);
  if (distinct > 0n && holds({ ...sample, copies: String((rows * rows) / distinct) })) return undefined;
  return `The guarantee takes ${sample.duplicates} repeated rows for independent ones, and misses the limit without them. Certify the model again.`;
}

function trainingGate(gates: Gates, { summary, analysis }: Passed, evidence: Evidence): Phrase | undefined {
  const { maxLoss, trustsArchitecture } = gates;
  const { routes, baseline, description } = evidence.train!;
  const meets = (bound: string | null): bound is string => bound !== null && !exceeds(bound, maxLoss!);
  const guarantees = new Guarantees(summary.delta, evidence.reading);
  const objectionTo = (bound: string, holds: (score: Score) => boolean): Phrase | undefined =>
    vacuity(gates, bound, baseline) ?? undiscounted(evidence, "train", holds);
  const objections: (Phrase | undefined)[] = [];
  if (summary.checked.description && meets(routes.described)) {
    const holds = (score: Score): boolean => guarantees.described(score, exactly(maxLoss!), BigInt(description!.bits));
    objections.push(leaksIn(summary).train ?? objectionTo(routes.described, holds));
  }
  if (trustsArchitecture && meets(routes.stored))
    objections.push(objectionTo(routes.stored, (score) => guarantees.stored(score, exactly(maxLoss!), analysis!)));
  if (objections.length > 0) return objections.includes(undefined) ? undefined : objections[0];
  if (meets(routes.described)) {
    const files =
      summary.train!.reference.length > 0 ? phrase`${option("model")} and ${option("reference")}` : option("model");
    return phrase`The guarantee of ${routes.described} rests on a description of the files, which was not checked. That needs ${files}, and no ${option("ignore")}.`;
  }
  if (meets(routes.stored)) {
    return phrase`The guarantee of ${routes.stored} assumes that the importer counted all that was trained, and that the architecture was fixed beforehand. To accept that, add ${option("allow", ["architecture"])}.`;
  }
  return `The guarantee from the training set is ${summary.train!.bound}, which is weaker than the ${maxLoss} demanded.`;
}

function testGate(gates: Gates, passed: Passed, evidence: Evidence): Phrase | undefined {
  const { bound, baseline, tries } = evidence.test!;
  const maxLoss = gates.maxLoss!;
  if (bound === undefined)
    return "The test set's rows have no loss, so there is no guarantee on one. Set goals in a plan.";
  if (exceeds(bound, maxLoss))
    return `The guarantee from the test set is ${bound}, which is weaker than the ${maxLoss} demanded.`;
  const guarantees = new Guarantees(passed.summary.delta, evidence.reading);
  return (
    leaksIn(passed.summary).test ??
    vacuity(gates, bound, baseline!) ??
    undiscounted(evidence, "test", (score) => guarantees.tested(score, exactly(maxLoss), [BigInt(tries)])) ??
    notRecounted("test", passed)
  );
}

/** Each part is taken to repeat as the whole does. */
function undiscountedParts(
  limit: string,
  by: readonly string[],
  { summary }: Passed,
  evidence: Evidence,
): Phrase | undefined {
  const { parts, tries } = evidence.test!;
  const guarantees = new Guarantees(summary.delta, evidence.reading);
  const gated = parts.filter((part) => by.some((column) => sameColumn(part.by, column)));
  return undiscounted(evidence, "test", (whole) =>
    gated.every((part) => {
      const copies = String((BigInt(part.examples) * BigInt(whole.copies)) / BigInt(whole.examples));
      return guarantees.tested({ ...part, copies }, exactly(limit), [BigInt(tries), BigInt(parts.length)]);
    }),
  );
}

const GATES: Partial<Record<OptionName, Gate>> = {
  task({ task }, { summary }) {
    if (task !== undefined && task !== summary.task)
      return `The certificate is for a ${summary.task} task, not the ${task} one demanded.`;
  },

  label({ label }, _, evidence) {
    if (label === undefined) return undefined;
    if (!evidence) return `The certificate holds no measurement, so none is for the label "${label}".`;
    const other = [evidence.test, evidence.train].find((sample) => sample && !sameColumn(sample.label ?? "", label));
    if (other && other.label === undefined) return `The certificate's rows have no label, so none is in "${label}".`;
    return other && `The certificate's labels are in "${other.label}", not in the "${label}" demanded.`;
  },

  loss(gates, { summary: { loss } }) {
    if (loss === null) return gates.loss && "The certificate holds grades, and has no loss.";
    if (gates.loss === undefined ? !isGated(gates) || LOSSES_OF_ERRORS.includes(loss) : gates.loss === loss)
      return undefined;
    return phrase`The certificate is for the ${loss} loss. If that is the loss that you mean, give ${option("loss", loss)}.`;
  },

  scale(gates, { summary: { task, scale } }) {
    const demanded = gates.scale ?? (isGated(gates) && task === "regression" ? "1" : undefined);
    if (demanded === undefined || (scale !== undefined && Number(scale) === Number(demanded))) return undefined;
    if (scale === undefined) return "The certificate's loss has no scale: it is not a regression with a standard loss.";
    return phrase`The certificate's loss reaches 1 at an error of ${scale}, not at ${demanded}. If that is the scale that you mean, add ${option("scale", scale)}.`;
  },

  delta(gates, { summary: { delta } }) {
    if (!isGated(gates) || !exceeds(delta, gates.delta)) return undefined;
    return phrase`The guarantee fails with probability ${delta}, which is above ${gates.delta}. To accept that, add ${option("delta", delta)}.`;
  },

  maxLoss(gates, passed, evidence) {
    const { maxLoss } = gates;
    if (maxLoss === undefined) return undefined;
    if (!evidence)
      return phrase`The certificate holds no measured guarantee. The signer gets one by certifying with ${option("test")}.`;
    if (evidence.test) return testGate(gates, passed, evidence);
    return notRecounted("train", passed) ?? trainingGate(gates, passed, evidence);
  },

  maxPartLoss({ maxPartLoss, by }, passed, evidence) {
    for (const column of by) {
      const parts = evidence?.test?.parts.filter((part) => sameColumn(part.by, column)) ?? [];
      if (parts.length === 0) return `The certificate has no parts by "${column}".`;
      // A pooled part's guarantee is for no one of its groups, so it must pass too.
      const weak = parts.filter(({ bound }) => exceeds(bound, maxPartLoss!));
      const named = weak
        .slice(0, 5)
        .map(({ value, bound }) => (value === null ? "the small groups together" : `"${value}" has ${bound}`));
      if (weak.length > 0)
        return `${weak.length} of the ${parts.length} parts by "${column}" lack the guarantee of ${maxPartLoss} demanded: ${named.join(", ")}.`;
    }
    if (by.length === 0) return undefined;
    return (
      leaksIn(passed.summary).test ??
      undiscountedParts(maxPartLoss!, by, passed, evidence!) ??
      notRecounted("test", passed)
    );
  },

  plan({ pinsPlan }, passed) {
    const { test } = passed.summary;
    const hasGoals = test?.results?.some(({ status }) => status !== undefined);
    return pinsPlan || hasGoals ? notRecounted(test ? "test" : "train", passed) : undefined;
  },
};

function missedGoals({ takesUnmet }: Gates, { summary: { test } }: Passed): Objection[] {
  if (takesUnmet || !test) return [];
  return unmetGoals(test).map((objection) => ({
    ...objection,
    message: phrase`${objection.message} To accept that, add ${option("allow", ["unmet"])}.`,
  }));
}

export function closedGates(gates: Gates, passed: Passed): Objection[] {
  const signed = evidenceOf(passed.statement);
  const { recountedTest: test = signed?.test, recountedTrain: train = signed?.train } = passed.audited ?? {};
  const evidence = signed && { ...signed, test, train };
  const closed = Object.entries(GATES).flatMap(([name, gate]): Objection[] => {
    const message = gate(gates, passed, evidence);
    return message === undefined ? [] : [{ code: "policy", message, at: option(name as OptionName) }];
  });
  return [...missedGoals(gates, passed), ...closed];
}
