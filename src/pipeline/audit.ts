/** Imports a checked certificate's model again and compares the two; and, given the data, counts again. */
import { dirname, join } from "node:path";
import { pipe } from "fp-ts/lib/function.js";
import * as TE from "fp-ts/lib/TaskEither.js";
import { joined, type Phrase, phrase, type Rejected } from "../../checker/base/index.js";
import { isUnopened, type Predicate, type RecordedOptions, type Subject } from "../../checker/format/index.js";
import type { AuditOptions } from "../../checker/options/index.js";
import type { Audited, Passed } from "../../checker/verdict/index.js";
import { fileMismatch } from "../audit/files.js";
import { countParameters, programMismatch } from "../audit/program.js";
import { secondOpinion } from "../audit/second-opinion.js";
import { rejected } from "../base/errors.js";
import { isFolderAt } from "../base/source.js";
import { grouped } from "../base/wording.js";
import { importerOf } from "../import/formats.js";
import { loadModel } from "../import/index.js";
import type { Measurement } from "../measure/measure.js";
import { option } from "../options/table.js";
import { openRunner } from "../runtime/index.js";
import { loadOnBase, type OnBase } from "./base.js";
import { recount } from "./recount.js";
import { runModel } from "./run.js";
import { type Stage, stage } from "./stage.js";

type ImportRecord = Predicate["import"];

/** From the main file or its folder, as the auditor named it: what to import, and the main file that the checker hashed. */
function locate(
  model: string | Uint8Array,
  subjects: readonly Subject[],
  { format }: ImportRecord,
): { entry: string | Uint8Array; hashed?: string } {
  if (typeof model !== "string") return { entry: model };
  const folder = isFolderAt(model) ? model : dirname(model);
  const hashed = folder === model ? join(folder, subjects[0]!.name) : model;
  const other = importerOf(format)?.entryAmong?.(subjects);
  return { entry: other === undefined ? hashed : join(folder, other), hashed };
}

function mismatch(reason: Phrase, { format, version }: ImportRecord): Rejected {
  const ours = importerOf(format)?.version ?? version;
  if (ours === version)
    return rejected(
      "import",
      phrase`The certificate's program is not what the model computes: ${reason}`,
      "derivation",
    );
  const message = phrase`The certificate was made by version ${version} of the ${format} importer, and version ${ours} reads the model otherwise: ${reason} Nothing is confirmed. Audit with the release that made it, or certify again.`;
  return rejected("version", message, "import.version");
}

/** A wrong option or output name in an audit is the signer's, not the auditor's. */
function blamingSigner(failure: Rejected, record: ImportRecord): Rejected {
  if (!failure.errors.every(({ code }) => code === "usage")) return failure;
  return mismatch(
    joined(
      failure.errors.map(({ message }) => message),
      " ",
    ),
    record,
  );
}

function describeOptions({ dims, frozen, trainable, ranges }: RecordedOptions): Phrase {
  const intervals = Object.fromEntries(ranges.map(({ name, low, high }) => [name, `${low}:${high}`]));
  const given = [
    option("dims", dims),
    option("frozen", frozen),
    option("trainable", trainable),
    option("ranges", intervals),
  ].filter(({ value }) => Object.keys(value!).length > 0);
  return given.length === 0 ? "none" : joined(given, " ");
}

type Located = ReturnType<typeof locate>;

/** What an audit found of the model's files, before any data. */
interface Reimported extends Pick<Audited, "notes" | "fields"> {
  opine(measured: Measurement): Stage<Phrase[]>;
}

const unless =
  (record: ImportRecord) =>
  (reason: string | undefined): Stage<void> =>
    reason === undefined ? TE.right(undefined) : TE.left(mismatch(`${reason}.`, record));

function findings(record: ImportRecord, { confirmed }: OnBase, parameters: bigint): Pick<Audited, "notes" | "fields"> {
  const notes = [
    `Importing the model again gives the certificate's program (${record.format} importer, version ${record.version} when it was made).`,
    phrase`Import options: ${describeOptions(record.options)}.`,
    phrase`Without ${option("frozen")} and ${option("trainable")}, the model has ${grouped(parameters)} parameters.`,
  ];
  if (confirmed) notes.push(confirmed.note);
  else if (record.options.frozen.length > 0)
    notes.push(
      phrase`That the frozen tensors were never trained is the signer's word. ${option("base")} compares them with a base model's.`,
    );
  const fields = {
    import: record,
    parametersWithoutOverrides: String(parameters),
    ...(confirmed && { frozenConfirmed: confirmed.tensors }),
  };
  return { notes, fields };
}

function importAgain(
  { statement, analysis }: Passed,
  { entry, hashed }: Located,
  given: AuditOptions,
): Stage<Reimported> {
  const { subject } = statement;
  const predicate = statement.predicate as Predicate;
  const record = predicate.import;
  const { options } = record;
  const isOverridden = options.frozen.length + options.trainable.length > 0;
  const baseOf = (model: OnBase): string | undefined => (model.confirmed ? undefined : given.base);
  const plain = (model: OnBase): OnBase =>
    isOverridden
      ? loadModel(entry, { options: { ...options, frozen: [], trainable: [], ranges: [] }, base: baseOf(model) })
      : model;

  // The rows' own lengths pin the dimensions, as they do for `run`.
  const opine = (model: OnBase, measured: Measurement): Stage<Phrase[]> =>
    pipe(
      stage(given, () =>
        secondOpinion(model, measured, (feeds) =>
          runModel(entry, feeds, { options: { ...options, dims: {} }, base: baseOf(model) }),
        ),
      ),
      TE.orElse((failure) =>
        failure.errors.some(({ code }) => code === "aborted" || code === "internal")
          ? TE.left(failure)
          : TE.right({ rows: 0, mismatch: undefined }),
      ),
      TE.filterOrElse(
        (opinion) => opinion.mismatch === undefined,
        (opinion) =>
          rejected(
            "import",
            `The certificate's program is not what the model computes: ${opinion.mismatch}.`,
            "derivation",
          ),
      ),
      TE.map(({ rows }) => [
        rows === 0
          ? "No row was run through the certificate's program: it is too large for that to be quick, or can't take these rows."
          : `The certificate's program agrees with the runtime on ${rows} of the rows.`,
      ]),
    );

  return pipe(
    stage(given, () => loadOnBase(entry, { options, base: given.base }, false)),
    TE.tap((model) =>
      TE.flatMap(
        stage(
          given,
          () => fileMismatch(model, subject, record, hashed) ?? programMismatch(model, predicate, analysis!),
        ),
        unless(record),
      ),
    ),
    TE.flatMap((model) =>
      stage(given, () => ({
        ...findings(record, model, countParameters(plain(model))),
        opine: (measured: Measurement) => opine(model, measured),
      })),
    ),
  );
}

/** With no program, all that is left to compare is the files that a run reads. */
function openAgain({ statement }: Passed, { entry, hashed }: Located, given: AuditOptions): Stage<Reimported> {
  const { subject, predicate } = statement;
  const found = (note: string): Reimported => ({ notes: [note], fields: {}, opine: () => TE.right([]) });
  if (isUnopened(predicate.import))
    return TE.right(found("The model is never opened, so only its digests were compared."));
  return pipe(
    stage(given, () => openRunner(entry, { base: given.base, output: predicate.evidence!.reading.output })),
    TE.map(({ files, format }) =>
      fileMismatch({ files, record: { format, weights: true } }, subject, predicate.import, hashed),
    ),
    TE.flatMap(unless(predicate.import)),
    TE.map(() => found("The certificate holds evidence alone, so there is no program to compare.")),
  );
}

export function audit(passed: Passed, given: AuditOptions): Stage<Audited> {
  const { subject, predicate } = passed.statement;
  return pipe(
    stage(given, () => locate(given.model!, subject, predicate.import)),
    TE.bindTo("located"),
    TE.bind("model", ({ located }) =>
      passed.analysis ? importAgain(passed, located, given) : openAgain(passed, located, given),
    ),
    TE.mapLeft((failure) => blamingSigner(failure, predicate.import)),
    TE.bind("counted", ({ located, model }) =>
      recount(passed, { model: located.entry, options: { base: given.base } }, given, model.opine),
    ),
    TE.map(({ model, counted }) => ({
      imported: passed.analysis !== undefined,
      ...counted,
      notes: [...model.notes, ...counted.notes],
      fields: { ...model.fields, ...counted.fields },
    })),
  );
}
