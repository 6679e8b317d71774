/** The three kinds of statement: a proof, a proof with evidence, and evidence alone. */
import { pipe } from "fp-ts/lib/function.js";
import * as TE from "fp-ts/lib/TaskEither.js";
import { mentionsIn, type Phrase, phrase, type Rejected } from "../../checker/base/index.js";
import type { Answer, Plan, StatementV3, Task } from "../../checker/format/index.js";
import { refuse } from "../base/errors.js";
import type { Source } from "../base/source.js";
import type { Hashing } from "../certificate/subjects.js";
import { wantedOf } from "../claims/claims.js";
import { importerOf } from "../import/formats.js";
import { NO_OPTIONS } from "../import/index.js";
import { taskChoiceOf } from "../model/task.js";
import type { CertifyOptions } from "../options/calls.js";
import { option } from "../options/table.js";
import { openRunner } from "../runtime/index.js";
import { type Derived, derive } from "./derive.js";
import { championFilesOf, dataFilesOf, demandListable, type Gathered, type Gathering, gather } from "./evidence.js";
import { type GivenModel, type ImportedModel, importModel, type Origin } from "./import.js";
import { demandOwnWeights, referenceFiles } from "./reference.js";
import { demandDropped, filesRunBy, type Sets, setsIn, setupOf } from "./sets.js";
import { attempt, type Stage, stage } from "./stage.js";
import { UNOPENED, unopenedFiles } from "./unopened.js";

export interface Drafting {
  model: GivenModel;
  options: CertifyOptions;
  origin: Origin;
  plan: Plan;
  hashing: Hashing;
  /** How many models this call compares on one test set. */
  models?: number;
  /** Sees the files that will be read, before the long work, and may refuse. */
  onRead?: (files: readonly Source[]) => void;
}

export interface Drafted {
  predicate: StatementV3["predicate"];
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
function offeringEvidence({ origin, options }: Drafting, failure: Rejected): Rejected {
  const { errors } = failure;
  const last = errors.at(-1)!;
  const isOffered = errors.some(({ message }) =>
    mentionsIn(message).some((mention) => mention.option === "evidenceOnly"),
  );
  if (isOffered || !errors.every(({ code }) => code === "unsupported" || code === "unprovable")) return failure;
  const hasScores = options.test !== undefined;
  if (!hasScores && attempt(() => openRunner(origin.model, origin.options))._tag === "Left") return failure;
  const data = (options.test ?? options.train) === undefined ? phrase` and ${option("test")}` : "";
  const message = phrase`${last.message}\nIf the model runs, its error can still be guaranteed with no proof: add ${option("evidenceOnly", true)}${data}.`;
  return { ok: false, errors: [...errors.slice(0, -1), { ...last, message }] };
}

function proof(drafting: Drafting, options: CertifyOptions): Stage<{ model: ImportedModel; derived: Derived }> {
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

const subjectsOf = (sets: Sets, own: readonly Source[] = []): Source[] =>
  filesRunBy(
    sets.runner,
    setsIn(sets).map(({ model }) => model),
    own,
  );

/** Checks what can be before the long work, starts to hash, and gives the reference's files. */
function opened(drafting: Drafting, sets: Sets, files: readonly Source[]): Stage<Source[]> {
  const { options, plan } = drafting;
  return pipe(
    stage(options, () => {
      demandDropped(sets, plan);
      demandListable(sets);
      return referenceFiles(options.reference);
    }),
    TE.tap((reference) =>
      begin(drafting, [...files, ...setsIn(sets).flatMap(dataFilesOf), ...championFilesOf(sets), ...reference]),
    ),
  );
}

function gathered(
  { plan, hashing, models, options: { signal, onProgress } }: Drafting,
  rest: Required<Pick<Gathering, "sets" | "setup" | "files" | "reference">> & Pick<Gathering, "derived">,
): Stage<Gathered> {
  const subjectsOf: Gathering["subjectsOf"] = (files) => hashing.subjects(files);
  return stage({ signal }, async () => {
    if (rest.reference.length > 0) demandOwnWeights(await subjectsOf(rest.files), await subjectsOf(rest.reference));
    return gather({ ...rest, plan, subjectsOf, models, signal, onProgress });
  });
}

/** No bound depends on a threshold, so the proof's task can take the one that measuring came to. */
function taskAsUsed(task: Task, { programThreshold, threshold }: Answer): Task {
  return task.kind === "binary" ? { ...task, threshold: programThreshold ?? threshold ?? task.threshold } : task;
}

/** The proof comes first, since it fails sooner. It is for the output that is run, and for the shape that the rows have. */
export function draftWithEvidence(drafting: Drafting, sets: Sets): Stage<Drafted> {
  const { options } = drafting;
  const { runner } = sets;
  const dims = { ...setsIn(sets).at(-1)!.model.run?.session.dims, ...options.dims };
  return pipe(
    opened(drafting, sets, subjectsOf(sets)),
    TE.bindTo("reference"),
    TE.bind("proved", () =>
      proof(drafting, runner ? { ...options, dims, output: runner.output, task: sets.kind } : options),
    ),
    TE.let("files", ({ proved }) => subjectsOf(sets, proved.model.files)),
    TE.bind("found", ({ reference, files, proved: { model, derived } }) => {
      const setup = setupOf(model.origin.model, runner, taskChoiceOf(derived.predicate.task, derived.analysis));
      return gathered(drafting, { sets, setup, files, reference, derived });
    }),
    TE.map(({ files, proved: { derived }, found: { evidence, notes } }) => {
      // A reader meets the claims and the evidence before the long derivation.
      const { import: record, claims, ...steps } = derived.predicate;
      return {
        predicate: { import: record, claims, evidence, ...steps, task: taskAsUsed(steps.task, evidence.answer) },
        taskIsGuess: derived.taskIsGuess,
        files,
        notes: [...derived.notes, ...notes],
      };
    }),
  );
}

const NEED_A_PROOF = ["frozen", "trainable", "ranges", "epsilon", "samples", "holdout", "expectParameters"] as const;

function demandNoProofOptions(options: CertifyOptions): void {
  const name = NEED_A_PROOF.find((each) => options[each] !== undefined);
  if (name)
    refuse(
      "usage",
      phrase`${option(name)} is for the proof, and ${option("evidenceOnly", true)} makes none.`,
      option(name),
    );
}

export function draftEvidenceOnly(drafting: Drafting, sets: Sets): Stage<Drafted> {
  const { origin, options } = drafting;
  const { runner, reading } = sets;
  const { format, version } = runner ? importerOf(runner.format)! : UNOPENED;
  const record = { format, version, weights: true, options: { ...NO_OPTIONS, dims: reading.dims ?? {} } };
  return pipe(
    stage(options, () => {
      demandNoProofOptions(options);
      return runner ? subjectsOf(sets) : unopenedFiles(origin.model, origin.options.name);
    }),
    TE.bindTo("files"),
    TE.bind("reference", ({ files }) => opened(drafting, sets, files)),
    TE.bind("found", ({ files, reference }) =>
      gathered(drafting, {
        sets,
        setup: setupOf(origin.model, runner, { ...options, task: sets.kind }),
        files,
        reference,
      }),
    ),
    TE.map(({ files, found: { evidence, task, notes } }) => ({
      predicate: { import: record, task, claims: { delta: wantedOf(options).delta }, evidence },
      taskIsGuess: sets.kind === undefined && task.kind !== "graded",
      files,
      notes,
    })),
  );
}
