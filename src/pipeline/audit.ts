/** Imports a checked certificate's model again, and compares the two. */
import { dirname, join } from "node:path";
import { pipe } from "fp-ts/lib/function.js";
import * as TE from "fp-ts/lib/TaskEither.js";
import { joined, type Phrase, phrase, type Rejected } from "../../checker/base/index.js";
import type { Predicate, RecordedOptions, Subject } from "../../checker/format/index.js";
import type { Audited } from "../../checker/node/index.js";
import type { VerifyOptions } from "../../checker/options/index.js";
import type { Examined } from "../../checker/verdict/index.js";
import { fileMismatch } from "../audit/files.js";
import { countParameters, programMismatch } from "../audit/program.js";
import { rejected } from "../base/errors.js";
import { isFolderAt } from "../base/source.js";
import { grouped } from "../base/wording.js";
import { importerOf } from "../import/formats.js";
import { loadModel } from "../import/index.js";
import type { LoadedModel } from "../model/importer.js";
import { option } from "../options/table.js";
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

function findings(record: ImportRecord, plain: LoadedModel): Audited {
  const parameters = countParameters(plain);
  const notes = [
    `Importing the model again gives the certificate's program (${record.format} importer, version ${record.version} when it was made).`,
    phrase`Import options: ${describeOptions(record.options)}.`,
    phrase`Without ${option("frozen")} and ${option("trainable")}, the model has ${grouped(parameters)} parameters.`,
  ];
  return { notes, fields: { import: record, parametersWithoutOverrides: String(parameters) } };
}

export function audit({ certificate, analysis }: Examined, given: VerifyOptions): Stage<Audited> {
  const { subject, predicate } = certificate.statement;
  const record = predicate.import;
  const { options } = record;
  const load = (entry: string | Uint8Array, recorded: RecordedOptions): Stage<LoadedModel> =>
    stage(given, () => loadModel(entry, { options: recorded, base: given.base }));
  const isOverridden = options.frozen.length + options.trainable.length > 0;
  return pipe(
    stage(given, () => locate(given.model!, subject, record)),
    TE.bind("model", ({ entry }) => load(entry, options)),
    TE.bind("reason", ({ model, hashed }) =>
      stage(given, () => fileMismatch(model, subject, record, hashed) ?? programMismatch(model, predicate, analysis)),
    ),
    TE.filterOrElse(
      ({ reason }) => reason === undefined,
      ({ reason }) => mismatch(`${reason}.`, record),
    ),
    TE.flatMap(({ entry, model }) =>
      isOverridden ? load(entry, { ...options, frozen: [], trainable: [], ranges: [] }) : TE.right(model),
    ),
    TE.mapBoth(
      (failure) => blamingSigner(failure, record),
      (plain) => findings(record, plain),
    ),
  );
}
