/** The options that an earlier certificate was made with, so that a new release is certified as the last one was. */
import * as TE from "fp-ts/lib/TaskEither.js";
import { type Phrase, phrase } from "../../checker/base/index.js";
import { type Evidence, evidenceOf } from "../../checker/format/index.js";
import type { Passed } from "../../checker/verdict/index.js";
import { taskChoiceOf } from "../model/task.js";
import type { AnyCertifyOptions } from "../options/calls.js";
import { option } from "../options/table.js";
import { parseEnd } from "../program/facts/range.js";
import { check } from "./check.js";
import type { Stage } from "./stage.js";

const unlessEmpty = <T extends object>(value: T): T | undefined => (Object.keys(value).length > 0 ? value : undefined);

function proofOptions({ certificate, summary }: Passed): AnyCertifyOptions {
  const { frozen, trainable, ranges } = certificate.statement.predicate.import.options;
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

/** The reading holds only what was typed, and each byte of it is paid for, so it takes the place of what was recorded. */
function measuringOptions({ reading, test, train }: Evidence, given: AnyCertifyOptions): AnyCertifyOptions {
  const { output, dims, threshold, classes, features, drop } = reading;
  const by = test && unlessEmpty([...new Set(test.parts.map((part) => part.by))]);
  const forTest = given.test === undefined ? {} : { by, tries: test && BigInt(test.tries) };
  return {
    output,
    dims,
    classes,
    features,
    drop,
    threshold: threshold === undefined ? undefined : Number(threshold),
    label: (test ?? train)!.label,
    ...forTest,
  };
}

function merged(old: Passed, given: AnyCertifyOptions): { options: AnyCertifyOptions; notes: Phrase[] } {
  const { certificate, summary } = old;
  const { predicate } = certificate.statement;
  const evidence = evidenceOf(certificate.statement);
  const hasData = (given.test ?? given.train) !== undefined;
  const evidenceOnly = given.evidenceOnly ?? ((hasData && summary.structure === null) || undefined);
  const { loss, ...task } = taskChoiceOf(predicate.task, summary);
  const earlier: AnyCertifyOptions = {
    // A guess is made again, another task takes none of the old one's settings, and a file picks its own loss.
    ...(!summary.taskIsGuess &&
      (given.task ?? task.task) === task.task && { ...task, loss: loss === "custom" ? undefined : loss }),
    ...{ output: summary.output, delta: summary.delta, dims: predicate.import.options.dims, evidenceOnly },
    ...(!evidenceOnly && proofOptions(old)),
    ...(evidence && hasData && measuringOptions(evidence, given)),
  };
  const own = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined));
  const lost = (["test", "train"] as const).filter((name) => evidence?.[name] && given[name] === undefined);
  return {
    options: { ...earlier, ...own, dims: unlessEmpty({ ...earlier.dims, ...given.dims }) },
    notes: lost.map(
      (name) =>
        phrase`The earlier certificate has a guarantee from ${option(name)}, and this one has none: data is never reused. Give it again.`,
    ),
  };
}

export function optionsLike(given: AnyCertifyOptions): Stage<{ options: AnyCertifyOptions; notes: Phrase[] }> {
  return given.like === undefined
    ? TE.right({ options: given, notes: [] })
    : TE.map((old: Passed) => merged(old, given))(check(given.like));
}
