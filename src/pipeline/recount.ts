/** An audit's own count of the certificate's data. */
import { pipe } from "fp-ts/lib/function.js";
import * as TE from "fp-ts/lib/TaskEither.js";
import { joined, mentionsIn, type Objection, type Phrase, phrase, type Rejected } from "../../checker/base/index.js";
import { type Evidence, evidenceOf, isUnopened, type TestSet } from "../../checker/format/index.js";
import { usesChampion } from "../../checker/kernel/index.js";
import type { AuditOptions } from "../../checker/options/index.js";
import type { Audited, Passed } from "../../checker/verdict/index.js";
import { ceilingMismatch } from "../audit/ceilings.js";
import { outputsMismatch } from "../audit/figures.js";
import { answerMismatch, readingMismatch, sampleMismatch } from "../audit/reading.js";
import { testMismatch } from "../audit/test-set.js";
import { refuse, rejected } from "../base/errors.js";
import { grouped } from "../base/wording.js";
import { demandNoLeak, sharedRows } from "../claims/leaks.js";
import { testSetOf } from "../claims/test-set.js";
import { routesThatApply, trainingSampleOf } from "../claims/training-set.js";
import { fitsProgram } from "../measure/example-set.js";
import { byLabel } from "../measure/labels.js";
import { type Measurement, measure } from "../measure/measure.js";
import { hasLoss, scoreOf } from "../metrics/loss.js";
import { allRows } from "../metrics/row-lists.js";
import { taskChoiceOf } from "../model/task.js";
import { option } from "../options/table.js";
import { renamedIn } from "./evidence.js";
import type { Origin } from "./import.js";
import { partColumnsOf } from "./like.js";
import { type Sets, type SetsRequest, setupOf, withSets } from "./sets.js";
import { type Stage, stage } from "./stage.js";

type Role = "test" | "train";

export type Recounted = Pick<Audited, "recounted" | "recountedTest" | "notes" | "fields">;

const NOTHING: Recounted = { recounted: [], notes: [], fields: {} };
const DISPUTED = "The certificate's evidence doesn't stand:";

function unless(reason: string | false | undefined, at: string): void {
  if (reason) refuse("recount", `${DISPUTED} ${reason}.`, at);
}

/** The data and the reading are the certified ones, so a fault in them is the signer's. What the auditor brings is theirs. */
function blamingSigner(failure: Rejected, given: AuditOptions): Rejected {
  const auditors = ["python", "runtime", "encoding", "champion", "predictions", "championPredictions"];
  const isSigners = ({ code, at, message }: Objection): boolean =>
    (code === "unreadable" || code === "usage") &&
    (typeof at === "string" || !auditors.includes(at.option)) &&
    !mentionsIn(message).some((mention) => mention.option === "encoding");
  const hasOwnScores = (given.predictions ?? given.championPredictions) !== undefined;
  if (hasOwnScores || !failure.errors.every(isSigners)) return failure;
  const messages = failure.errors.map(({ message }) => message);
  return rejected("recount", phrase`${DISPUTED} ${joined(messages, " ")}`, "evidence");
}

/** The auditor's scores need not name the classes. Only the sorted order is taken on trust, as no signer can choose it. */
function sortedNames(classes: readonly string[] = []): readonly string[] | undefined {
  const isSorted = classes.toSorted(byLabel).every((name, place) => name === classes[place]);
  return isSorted && classes.some((name, place) => name !== String(place)) ? classes : undefined;
}

function requestOf({ statement, summary }: Passed, origin: Origin, given: AuditOptions): SetsRequest {
  const evidence = evidenceOf(statement)!;
  const { plan, reading, countsAreCeilings: isVersion2, test } = evidence;
  if (given.predictions !== undefined && given.test !== undefined && given.train !== undefined)
    refuse(
      "usage",
      phrase`${option("predictions")} needs just one of ${option("test")} and ${option("train")}.`,
      option("predictions"),
    );
  if (given.encoding !== undefined && !isVersion2)
    refuse(
      "usage",
      phrase`The certificate records its data's encoding, so leave ${option("encoding")} out.`,
      option("encoding"),
    );
  const champion = test?.results.some(({ metric }) => usesChampion(metric)) ? test.champion : undefined;
  const wasChampionRun = champion?.answer.output !== undefined;
  if (champion && given.test !== undefined) {
    const needed = wasChampionRun ? (["champion"] as const) : (["champion", "championPredictions"] as const);
    const absent = needed.find((name) => given[name] === undefined);
    if (absent) {
      const message = phrase`The results compare the model with a champion, so counting them again needs ${option(absent)}.`;
      refuse("usage", message, option(absent));
    }
  }
  return {
    ...given,
    ...(!champion && { champion: undefined, championPredictions: undefined }),
    origin,
    plan: isVersion2 ? { ...plan, by: partColumnsOf(evidence), encoding: given.encoding } : plan,
    reading,
    choice: evidence.answer.from === "grades" ? {} : taskChoiceOf(statement.predicate.task, summary),
    opens: isUnopened(statement.predicate.import) ? "never" : "always",
    opensChampion: wasChampionRun ? "always" : "never",
    knownClasses: isUnopened(statement.predicate.import) ? sortedNames(test?.classes) : undefined,
    isVersion2,
  };
}

async function countAgain(passed: Passed, request: SetsRequest, sets: Sets, role: Role): Promise<Measurement> {
  const { statement, summary } = passed;
  const evidence = evidenceOf(statement)!;
  const { origin, plan, choice, isVersion2 } = request;
  const set = sets[role]!;
  const at = `evidence.${role}`;
  unless(readingMismatch(set, evidence[role]!, evidence, statement.subject), at);
  const output = sets.runner?.output ?? summary.output;
  unless(
    output !== summary.output && `its reading gives the output "${output}", and its task is on "${summary.output}"`,
    at,
  );
  const setup = { ...setupOf(origin.model, sets.runner, choice), isVersion2 };
  const isTest = role === "test";
  const metrics = isTest ? evidence.test!.results.map(({ metric }) => metric) : [];
  const keepsIdentities = sets.test !== undefined && sets.train !== undefined;
  const champion = isTest ? sets.champion : undefined;
  const measured = await measure(set, { plan, metrics, setup, champion, isAudit: true, keepsIdentities }, request);
  if (!isVersion2) unless(answerMismatch(evidence.answer, measured.model), "evidence.answer");
  return measured;
}

function checkTraining({ statement }: Passed, measured: Measurement): void {
  const { train, countsAreCeilings } = evidenceOf(statement)!;
  const at = "evidence.train";
  const applies = routesThatApply(measured, fitsProgram(measured.set.model, statement.predicate.import));
  unless(
    train!.routes.stored !== null &&
      !applies.stored &&
      "its stored route is for the scores, and the model's label departs from them",
    at,
  );
  unless(
    train!.routes.real !== null && !applies.real && "its real route is for rows of another shape, or for other answers",
    at,
  );
  unless(ceilingMismatch(train!, measured), at);
  if (countsAreCeilings) return;
  const own = trainingSampleOf(measured, { data: [] });
  unless(sampleMismatch(train!, own, measured.model) ?? outputsMismatch(train!, own), at);
}

/** Gives the auditor's own figures, where the certificate's are meant to be exact. */
function checkTest({ statement, summary }: Passed, measured: Measurement): TestSet | undefined {
  const { test, plan, countsAreCeilings } = evidenceOf(statement)!;
  const stated = test!;
  if (countsAreCeilings) return void unless(ceilingMismatch(stated, measured), "evidence.test");
  const own = testSetOf(measured, {
    plan,
    delta: summary.delta,
    tries: BigInt(stated.tries),
    files: { data: stated.data },
    champion: stated.champion && { files: stated.champion.files },
    overlap: stated.overlap === undefined ? undefined : Number(stated.overlap),
  });
  unless(testMismatch(stated, own, measured, plan, summary.delta), "evidence.test");
  // The figures that are shown are the auditor's, and the files that are named stay the signer's.
  const champion = own.champion ? { ...own.champion, predictions: stated.champion!.predictions } : stated.champion;
  const log = own.log && { ...own.log, task: stated.log!.task };
  return { ...own, predictions: stated.predictions, champion, log };
}

function checkBoth({ test, countsAreCeilings }: Evidence, tested: Measurement, trained: Measurement): void {
  const overlap = sharedRows(tested, trained);
  const unstated = `it doesn't state that ${grouped(overlap)} test rows are also in the training set`;
  unless(overlap > Number(test!.overlap ?? 0) && unstated, "evidence.test.overlap");
  if (!countsAreCeilings) demandNoLeak(tested, trained);
}

/** What an audit says of one set. `counts` is absent where all that it read was the signer's own grades. */
function findingOf(role: Role, { records, model, set }: Measurement): { role: Role; note: string; counts?: object } {
  if (!model.runtime && !set.model.predictions) {
    const note =
      "The certificate agrees with the grades in its own data. They are the signer's, so nothing was counted again.";
    return { role, note };
  }
  const { examples, errors, loss } = scoreOf(records, allRows(records));
  const mean = hasLoss(records) ? Number(loss ?? Number(errors) / records.rows) : null;
  const how = model.runtime
    ? `in ${model.runtime.name} ${model.runtime.version}`
    : "from your own predictions, with no model run";
  const figure = errors === undefined ? `a mean loss of ${Number(mean?.toPrecision(6))}` : `${grouped(errors)} errors`;
  const found = `${mean === null ? "" : `${figure} on `}${grouped(examples)} examples`;
  return {
    role,
    note: `Counting the ${role === "test" ? "test" : "training"} set again, ${how}, gives ${found}, and bears the certificate out.`,
    counts: { examples, loss: mean, ...(errors !== undefined && { errors }) },
  };
}

function checkRenamed({ renamed = [], countsAreCeilings }: Evidence, sets: Sets): void {
  if (countsAreCeilings) return;
  const hidden = renamedIn(sets).renamed?.find(({ feature }) => !renamed.some((each) => each.feature === feature));
  const reason = hidden && `it doesn't state that "${hidden.feature}" is read from the column "${hidden.column}"`;
  unless(reason, "evidence.renamed");
}

/** Also gives one of the measurements, for a second opinion on its rows. */
async function recountSets(passed: Passed, request: SetsRequest, sets: Sets): Promise<[Recounted, Measurement]> {
  const evidence = evidenceOf(passed.statement)!;
  checkRenamed(evidence, sets);
  const tested = sets.test && (await countAgain(passed, request, sets, "test"));
  const recountedTest = tested && checkTest(passed, tested);
  const trained = sets.train && (await countAgain(passed, request, sets, "train"));
  if (trained) checkTraining(passed, trained);
  if (tested && trained) checkBoth(evidence, tested, trained);
  const findings = [tested && findingOf("test", tested), trained && findingOf("train", trained)].filter(
    (each) => each !== undefined,
  );
  const counted = findings.filter(({ counts }) => counts);
  const recounted: Recounted = {
    recounted: counted.map(({ role }) => role),
    recountedTest,
    notes: findings.map(({ note }) => note),
    fields: { recounted: Object.fromEntries(counted.map(({ role, counts }) => [role, counts])) },
  };
  return [recounted, (tested ?? trained)!];
}

/** `opine` is given a measurement while its runtime is still open. */
export function recount(
  passed: Passed,
  origin: Origin,
  given: AuditOptions,
  opine: (measured: Measurement) => Stage<Phrase[]>,
): Stage<Recounted> {
  const evidence = evidenceOf(passed.statement);
  if (!evidence || (given.test ?? given.train) === undefined) {
    const idle = (["predictions", "championPredictions"] as const).find((name) => given[name] !== undefined);
    return idle
      ? TE.left(rejected("usage", phrase`${option(idle)} needs ${option("test")}.`, option(idle)))
      : TE.right(NOTHING);
  }
  const isGradedElsewhere = evidence.answer.from === "grades" && evidence.test?.predictions !== undefined;
  const needsScores =
    isGradedElsewhere || (isUnopened(passed.statement.predicate.import) && evidence.answer.from !== "grades");
  if (needsScores && given.predictions === undefined) {
    const note = phrase`The model can't be run here, so nothing was counted again. Give your own scores with ${option("predictions")}.`;
    return TE.right({ ...NOTHING, notes: [note] });
  }
  return pipe(
    stage(given, () => requestOf(passed, origin, given)),
    TE.flatMap((request) =>
      withSets(request, (sets) =>
        pipe(
          stage(given, () => recountSets(passed, request, sets)),
          TE.flatMap(([found, first]) =>
            first.model.runtime
              ? TE.map((opinion: Phrase[]) => ({ ...found, notes: [...found.notes, ...opinion] }))(opine(first))
              : TE.right(found),
          ),
        ),
      ),
    ),
    TE.mapLeft((failure) => blamingSigner(failure, given)),
  );
}
