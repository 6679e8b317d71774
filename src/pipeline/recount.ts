/** An audit's own count of the certificate's data. */
import { pipe } from "fp-ts/lib/function.js";
import * as TE from "fp-ts/lib/TaskEither.js";
import { joined, type Objection, type Phrase, phrase, type Rejected } from "../../checker/base/index.js";
import { type Evidence, evidenceOf } from "../../checker/format/index.js";
import type { AuditOptions } from "../../checker/options/index.js";
import type { Passed } from "../../checker/verdict/index.js";
import { countMismatch, planMismatch } from "../audit/recount.js";
import { rejected } from "../base/errors.js";
import { grouped } from "../base/wording.js";
import { overlapOf } from "../measure/fingerprints.js";
import { isZeroOne, type Measurement, measure } from "../measure/measure.js";
import { fitsProgram } from "../measure/plan.js";
import { taskChoiceOf } from "../model/task.js";
import type { Origin } from "./import.js";
import { judgingOf, type Rows, withRows } from "./rows.js";
import { type Stage, stage } from "./stage.js";

type SetName = "test" | "train";

export interface Recounted {
  names: SetName[];
  notes: Phrase[];
  fields: object;
}

const disputed = (reason: Phrase, at: string): Rejected =>
  rejected("recount", phrase`The certificate's evidence doesn't stand: ${reason}`, at);

const unless = (reason: string | undefined, at: string): Stage<void> =>
  reason ? TE.left(disputed(`${reason}.`, at)) : TE.right(undefined);

/** The data and the reading are the certified ones, so a fault in them is the signer's. A missing runtime is the auditor's. */
function blamingSigner(failure: Rejected): Rejected {
  const isSigners = ({ code, at }: Objection): boolean =>
    code === "unreadable" ||
    (code === "usage" && (typeof at === "string" || !["python", "runtime"].includes(at.option)));
  return failure.errors.every(isSigners)
    ? disputed(
        joined(
          failure.errors.map(({ message }) => message),
          " ",
        ),
        "evidence",
      )
    : failure;
}

function countAgain(
  { certificate, summary }: Passed,
  origin: Origin,
  rows: Rows,
  name: SetName,
  index: number,
  watch: AuditOptions,
): Stage<Measurement> {
  const { subject, predicate } = certificate.statement;
  const evidence = evidenceOf(certificate.statement)!;
  const [{ runner }, plan, stated, at] = [rows, rows.plans[index]!, evidence[name]!, `evidence.${name}`];
  const hasReal = name === "train" && evidence.train!.routes.real !== null;
  return pipe(
    unless(planMismatch(runner, plan, stated, evidence.reading, subject), at),
    TE.tap(() =>
      unless(
        runner.output === summary.output
          ? undefined
          : `its reading gives the output "${runner.output}", and its task is on "${summary.output}"`,
        at,
      ),
    ),
    TE.tap(() =>
      unless(
        hasReal && !fitsProgram(plan, predicate.import) ? "its real route is for rows of another shape" : undefined,
        at,
      ),
    ),
    TE.flatMap(() =>
      stage(watch, () =>
        measure(
          plan,
          { ...judgingOf(origin, runner, taskChoiceOf(predicate.task, summary), false), shuffles: true },
          watch,
        ),
      ),
    ),
    TE.tap((measured) => unless(countMismatch(stated, measured), at)),
  );
}

function overlapMismatch({ test }: Evidence, [tested, trained]: readonly Measurement[]): string | undefined {
  const overlap = trained ? overlapOf(tested!.fingerprints, trained.fingerprints) : 0;
  if (overlap > Number(test?.overlap ?? 0))
    return `it doesn't state that ${grouped(overlap)} test rows are also in the training set`;
}

function findings(names: SetName[], all: readonly Measurement[], opinion: readonly Phrase[]): Recounted {
  const counts = all.map(({ examples, total, task }) => ({
    examples: String(examples),
    loss: total / examples,
    ...(isZeroOne(task) && { errors: String(total) }),
  }));
  const notes = counts.map(({ examples, loss, errors }, index) => {
    const { name, version } = all[index]!.runtime;
    const found = errors === undefined ? `a mean loss of ${Number(loss.toPrecision(6))}` : `${grouped(errors)} errors`;
    return `Counting the ${names[index] === "test" ? "test" : "training"} set again, in ${name} ${version}, gives ${found} on ${grouped(examples)} examples: no more than is stated.`;
  });
  return {
    names,
    notes: [...notes, ...opinion],
    fields: { recounted: Object.fromEntries(names.map((name, index) => [name, counts[index]])) },
  };
}

/** `opine` is given a measurement while its runtime is still open. */
export function recount(
  passed: Passed,
  origin: Origin,
  given: AuditOptions,
  opine: (measured: Measurement) => Stage<Phrase[]>,
): Stage<Recounted> {
  const evidence = evidenceOf(passed.certificate.statement);
  const names = (["test", "train"] as const).filter((name) => given[name] !== undefined);
  if (!evidence || names.length === 0) return TE.right({ names: [], notes: [], fields: {} });
  const by = [...new Set(evidence.test?.parts.map((part) => part.by))];
  const sets = names.map((name) => ({
    path: given[name]!,
    label: evidence[name]!.label,
    by: name === "test" ? by : [],
  }));
  const counted = withRows(origin, { ...given, reading: evidence.reading, sets }, (rows) =>
    pipe(
      TE.traverseSeqArrayWithIndex((index, name: SetName) => countAgain(passed, origin, rows, name, index, given))(
        names,
      ),
      TE.tap((all) => unless(overlapMismatch(evidence, all), "evidence.test.overlap")),
      TE.bindTo("all"),
      TE.bind("opinion", ({ all }) => opine(all[0]!)),
      TE.map(({ all, opinion }) => findings(names, all, opinion)),
    ),
  );
  return TE.mapLeft(blamingSigner)(counted);
}
