/** The three kinds of statement: a proof, a proof with evidence, and evidence alone. */
import { pipe } from "fp-ts/lib/function.js";
import * as TE from "fp-ts/lib/TaskEither.js";
import { mentionsIn, type Phrase, phrase, type Rejected } from "../../checker/base/index.js";
import type { AnyStatement } from "../../checker/format/index.js";
import { refuse } from "../base/errors.js";
import type { Source } from "../base/source.js";
import type { Hashing } from "../certificate/subjects.js";
import { wantedOf } from "../claims/claims.js";
import { importerOf } from "../import/formats.js";
import { NO_OPTIONS } from "../import/index.js";
import { givenKind, taskChoiceOf } from "../model/task.js";
import type { AnyCertifyOptions } from "../options/calls.js";
import { option } from "../options/table.js";
import { openRunner } from "../runtime/index.js";
import { type Derived, derive } from "./derive.js";
import { dataFilesOf, gather, prepare } from "./evidence.js";
import { type GivenModel, type ImportedModel, importModel, originOf } from "./import.js";
import { demandDropped, judgingOf, type Rows } from "./rows.js";
import { attempt, type Stage, stage } from "./stage.js";

export interface Drafting {
  model: GivenModel;
  options: AnyCertifyOptions;
  hashing: Hashing;
  /** Sees the files that will be read, before the long work, and may refuse. */
  onRead?: (files: readonly Source[]) => void;
}

export interface Drafted {
  predicate: AnyStatement["predicate"];
  taskIsGuess: boolean;
  /** The subjects. */
  files: readonly Source[];
  notes: readonly Phrase[];
}

const begin = ({ options, hashing, onRead }: Drafting, files: readonly Source[]): Stage<void> =>
  stage(options, () => {
    onRead?.(files);
    hashing.start(files);
  });

/** A model that runs can have a guarantee without a proof, so a refusal to prove it says so. */
function offeringEvidence({ model, options }: Drafting, failure: Rejected): Rejected {
  const { errors } = failure;
  const last = errors.at(-1)!;
  const isOffered = errors.some(({ message }) =>
    mentionsIn(message).some((mention) => mention.option === "evidenceOnly"),
  );
  if (isOffered || !errors.every(({ code }) => code === "unsupported" || code === "unprovable")) return failure;
  const origin = originOf(model, options);
  if (attempt(() => openRunner(origin.model, origin.options))._tag === "Left") return failure;
  const data = (options.test ?? options.train) === undefined ? phrase` and ${option("test")}` : "";
  const message = phrase`${last.message}\nIf the model runs, its error can still be guaranteed with no proof: add ${option("evidenceOnly", true)}${data}.`;
  return { ok: false, errors: [...errors.slice(0, -1), { ...last, message }] };
}

function proof(drafting: Drafting, options: AnyCertifyOptions): Stage<{ model: ImportedModel; derived: Derived }> {
  return pipe(
    importModel(drafting.model, options, (file) => drafting.hashing.start([file])),
    TE.tap(({ files }) => begin(drafting, files)),
    TE.bindTo("model"),
    TE.bind("derived", ({ model }) => derive(model, options)),
    TE.mapLeft((failure) => offeringEvidence(drafting, failure)),
  );
}

export const draftProof = (drafting: Drafting): Stage<Drafted> =>
  pipe(
    proof(drafting, drafting.options),
    TE.map(({ model, derived }) => ({ ...derived, files: model.files })),
  );

/** The model's own, then those that running it reads too. */
function subjectsOf(own: readonly Source[], { runner, plans }: Rows): Source[] {
  const all = [...own, ...runner.files, ...plans.flatMap(({ run }) => run?.session.files ?? [])];
  return all.filter(({ name }, index) => all.findIndex((other) => other.name === name) === index);
}

function opened(drafting: Drafting, rows: Rows): Stage<Source[]> {
  const { options } = drafting;
  return pipe(
    stage(options, () => demandDropped(rows, options.drop)),
    TE.flatMap(() => stage(options, () => prepare(rows, options))),
    TE.tap((reference) => begin(drafting, [...subjectsOf([], rows), ...rows.plans.flatMap(dataFilesOf), ...reference])),
  );
}

/** The proof comes first, since it fails sooner. It is for the output that is run, and for the shape that the rows have. */
export function draftWithEvidence(drafting: Drafting, rows: Rows): Stage<Drafted> {
  const { options, hashing } = drafting;
  const { runner, plans } = rows;
  const dims = { ...plans.at(-1)!.run?.session.dims, ...options.dims };
  return pipe(
    opened(drafting, rows),
    TE.bindTo("reference"),
    TE.bind("task", () => stage(options, () => givenKind(options) ?? runner.task)),
    TE.bind("proved", ({ task }) => proof(drafting, { ...options, dims, output: runner.output, task })),
    TE.let("files", ({ proved }) => subjectsOf(proved.model.files, rows)),
    TE.bind("gathered", ({ reference, files, proved: { model, derived } }) => {
      const judging = judgingOf(model.origin, runner, taskChoiceOf(derived.predicate.task, derived.analysis), true);
      return gather({ rows, judging, files, reference, derived, hashing, options });
    }),
    TE.map(({ files, proved: { derived }, gathered: { evidence, notes } }) => {
      // A reader meets the claims and the evidence before the long derivation.
      const { import: record, claims, ...steps } = derived.predicate;
      return {
        predicate: { import: record, claims, evidence, ...steps },
        taskIsGuess: derived.taskIsGuess,
        files,
        notes: [...runner.notes, ...derived.notes, ...notes],
      };
    }),
  );
}

const NEED_A_PROOF = ["frozen", "trainable", "ranges", "epsilon", "samples", "holdout", "expectParameters"] as const;

function demandNoProofOptions(options: AnyCertifyOptions): void {
  const name = NEED_A_PROOF.find((each) => options[each] !== undefined);
  if (name)
    refuse(
      "usage",
      phrase`${option(name)} is for the proof, and ${option("evidenceOnly", true)} makes none.`,
      option(name),
    );
}

export function draftEvidenceOnly(drafting: Drafting, rows: Rows): Stage<Drafted> {
  const { model, options, hashing } = drafting;
  const { runner, reading } = rows;
  const files = subjectsOf([], rows);
  const { format, version } = importerOf(runner.format)!;
  const record = { format, version, weights: true, options: { ...NO_OPTIONS, dims: reading.dims ?? {} } };
  return pipe(
    stage(options, () => demandNoProofOptions(options)),
    TE.flatMap(() => opened(drafting, rows)),
    TE.bindTo("reference"),
    TE.bind("judging", () => stage(options, () => judgingOf(originOf(model, options), runner, options, true))),
    TE.flatMap(({ reference, judging }) => gather({ rows, judging, files, reference, hashing, options })),
    TE.map(({ evidence, task, notes }) => ({
      predicate: { import: record, task, claims: { delta: wantedOf(options).delta }, evidence },
      taskIsGuess: (givenKind(options) ?? runner.task) === undefined,
      files,
      notes: [...runner.notes, ...notes],
    })),
  );
}
