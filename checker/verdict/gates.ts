/** The verifier's demands on a guarantee. They come last, since only what was checked may pass them. */
import { type Phrase, phrase } from "../base/phrase.js";
import { type Objection, usage } from "../base/rejection.js";
import { evidenceOf } from "../format/statement.js";
import type { Evidence } from "../format/v2/types.js";
import { type OptionName, option, type Policy } from "../options/table.js";
import { exceeds, parseDecimal } from "./decimals.js";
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
  return { maxLoss, maxPartLoss, by, task, label, loss, scale, delta: String(delta), trustsArchitecture };
}

/** The engine refuses data in which two columns differ only so. */
const sameColumn = (a: string, b: string): boolean => a.trim().toLowerCase() === b.trim().toLowerCase();

/** The other losses are for labels that are distributions, and can be 0 on any other whatever the model answers. */
const LOSSES_OF_ERRORS = ["zero-one", "squared", "absolute"];

type Gate = (gates: Gates, passed: Passed, evidence: Evidence | undefined) => Phrase | undefined;

const isGated = ({ maxLoss, maxPartLoss }: Gates): boolean => maxLoss !== undefined || maxPartLoss !== undefined;

function notRecounted(name: "test" | "train", { audited }: Passed): Phrase | undefined {
  if (!audited || audited.recounted.includes(name)) return undefined;
  return phrase`An audit takes only a guarantee that it has counted again. Give the data with ${option(name)}.`;
}

function trainingGate(
  { maxLoss, trustsArchitecture }: Gates,
  { summary }: Passed,
  { routes }: NonNullable<Evidence["train"]>,
): Phrase | undefined {
  const meets = (bound: string | null): boolean => bound !== null && !exceeds(bound, maxLoss!);
  if ((summary.checked.description && meets(routes.described)) || (trustsArchitecture && meets(routes.stored)))
    return undefined;
  if (meets(routes.described)) {
    const files =
      summary.train!.reference.length > 0 ? phrase`${option("model")} and ${option("reference")}` : option("model");
    return phrase`The guarantee of ${routes.described!} rests on a description of the files, which was not checked. That needs ${files}, and no ${option("ignore")}.`;
  }
  if (meets(routes.stored)) {
    return phrase`The guarantee of ${routes.stored!} assumes that the importer counted all that was trained, and that the architecture was fixed beforehand. To accept that, add ${option("allow", ["architecture"])}.`;
  }
  return `The guarantee from the training set is ${summary.train!.bound}, which is weaker than the ${maxLoss} demanded.`;
}

const GATES: Partial<Record<OptionName, Gate>> = {
  task({ task }, { summary }) {
    if (task !== undefined && task !== summary.task)
      return `The certificate is for a ${summary.task} task, not the ${task} one demanded.`;
  },

  label({ label }, _, evidence) {
    if (label === undefined) return undefined;
    if (!evidence) return `The certificate holds no measurement, so none is for the label "${label}".`;
    const other = [evidence.test, evidence.train].find((sample) => sample && !sameColumn(sample.label, label));
    return other && `The certificate's labels are in "${other.label}", not in the "${label}" demanded.`;
  },

  loss(gates, { summary: { loss } }) {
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
    if (!evidence.test) return notRecounted("train", passed) ?? trainingGate(gates, passed, evidence.train!);
    const { bound } = evidence.test;
    return exceeds(bound, maxLoss)
      ? `The guarantee from the test set is ${bound}, which is weaker than the ${maxLoss} demanded.`
      : notRecounted("test", passed);
  },

  maxPartLoss({ maxPartLoss, by }, passed, evidence) {
    for (const column of by) {
      const parts = evidence?.test?.parts.filter((part) => sameColumn(part.by, column)) ?? [];
      if (parts.length === 0) return `The certificate has no parts by "${column}".`;
      const weak = parts.filter(({ bound }) => exceeds(bound, maxPartLoss!));
      const named = weak.slice(0, 5).map(({ value, bound }) => `"${value}" has ${bound}`);
      if (weak.length > 0)
        return `${weak.length} of the ${parts.length} parts by "${column}" lack the guarantee of ${maxPartLoss} demanded: ${named.join(", ")}.`;
    }
    return by.length > 0 ? notRecounted("test", passed) : undefined;
  },
};

export function closedGates(gates: Gates, passed: Passed): Objection[] {
  const evidence = evidenceOf(passed.certificate.statement);
  return Object.entries(GATES).flatMap(([name, gate]): Objection[] => {
    const message = gate(gates, passed, evidence);
    return message === undefined ? [] : [{ code: "policy", message, at: option(name as OptionName) }];
  });
}
