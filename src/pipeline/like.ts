/** What an earlier certificate was made with, so that a new release is certified as the last one was. */
import * as TE from "fp-ts/lib/TaskEither.js";
import { type Phrase, phrase } from "../../checker/base/index.js";
import { type Evidence, evidenceOf, type Plan } from "../../checker/format/index.js";
import { usesChampion } from "../../checker/kernel/index.js";
import type { Passed } from "../../checker/verdict/index.js";
import { taskChoiceOf } from "../model/task.js";
import type { CertifyOptions } from "../options/calls.js";
import { option } from "../options/table.js";
import { parseEnd } from "../program/facts/range.js";
import { check } from "./check.js";
import type { Stage } from "./stage.js";

export interface Like {
  /** With those for the proof that weren't given. */
  options: CertifyOptions;
  earlier?: Plan;
  notes: Phrase[];
}

const unlessEmpty = <T extends object>(value: T): T | undefined => (Object.keys(value).length > 0 ? value : undefined);

function proofOptions({ statement, summary }: Passed): CertifyOptions {
  const { frozen, trainable, ranges } = statement.predicate.import.options;
  return {
    frozen: unlessEmpty(frozen),
    trainable: unlessEmpty(trainable),
    ranges: unlessEmpty(
      Object.fromEntries(ranges.map(({ name, low, high }) => [name, [parseEnd(low), parseEnd(high)] as const])),
    ),
    epsilon: summary.epsilon ?? undefined,
    samples: summary.gap && BigInt(summary.gap.samples),
  };
}

/** The columns of a test set's parts. */
export const partColumnsOf = ({ test }: Evidence): string[] | undefined =>
  unlessEmpty([...new Set(test?.parts.map((part) => part.by))]);

/** For a certificate that records no plan. A guess is made again, and a file picks its own loss. */
function taskPlan({ statement, summary }: Passed): Plan {
  const { task, loss, scale } = taskChoiceOf(statement.predicate.task, summary);
  if (summary.taskIsGuess) return { delta: summary.delta };
  return { task, loss: loss === "custom" ? undefined : loss, scale: scale?.toString(), delta: summary.delta };
}

function earlierPlan(old: Passed, given: CertifyOptions): Plan {
  const evidence = evidenceOf(old.statement);
  if (!evidence || (given.test ?? given.train) === undefined) {
    const { output } = old.summary;
    return {
      ...taskPlan(old),
      output: old.summary.structure ? output : undefined,
      dims: old.statement.predicate.import.options.dims,
    };
  }
  const plan = evidence.countsAreCeilings
    ? { ...evidence.plan, ...taskPlan(old), by: partColumnsOf(evidence) }
    : evidence.plan;
  return given.test === undefined ? { ...plan, metrics: undefined, tries: undefined } : plan;
}

function merged(old: Passed, given: CertifyOptions): Like {
  const { statement, summary } = old;
  const evidence = evidenceOf(statement);
  const hasData = (given.test ?? given.train) !== undefined;
  const evidenceOnly = given.evidenceOnly ?? ((hasData && summary.structure === null) || undefined);
  const { task, classAxis } = taskChoiceOf(statement.predicate.task, summary);
  const own = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined));
  const keepsAxis = classAxis !== -1 && (given.task ?? task) === task;
  const earlier = earlierPlan(old, given);
  const lost = (["test", "train"] as const).filter((name) => evidence?.[name] && given[name] === undefined);
  const isChampionLost = evidence?.test?.champion && !given.champion && !earlier.metrics?.some(usesChampion);
  return {
    options: { evidenceOnly, ...(keepsAxis && { classAxis }), ...(!evidenceOnly && proofOptions(old)), ...own },
    earlier,
    notes: [...lost, ...(isChampionLost ? ["champion" as const] : [])].map(
      (name) =>
        phrase`The earlier certificate has a guarantee from ${option(name)}, and this one has none: data is never reused. Give it again.`,
    ),
  };
}

export const optionsLike = (given: CertifyOptions): Stage<Like> =>
  given.like === undefined
    ? TE.right({ options: given, notes: [] })
    : TE.map((old: Passed) => merged(old, given))(check(given.like));
