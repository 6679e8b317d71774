/** A classifier's answers, and its 0–1 loss averaged over a row's positions. */
import type { Answer } from "../../checker/format/index.js";
import type { Column, NumberArray, Numbers } from "../data/types.js";
import { RowFault } from "../runtime/rows.js";
import { hasNearScore, logOddsOf, rankOf, type ScoreArray } from "./class-scores.js";
import { type ClassLabels, IGNORED, numericLabels, oneHotLabels } from "./labels.js";
import type { Outcomes, ScoreScale } from "./records.js";
import { type Kept, logit, MARGIN, type Outputs, type ScoredTask, type TaskRules, type Totals } from "./task-rules.js";

export interface ClassifierSetup {
  task: Exclude<ScoredTask, { kind: "regression" }>;
  answer: Answer;
  /** A row's scores are [outer, count, inner], with the classes along the middle. A binary task has a count of 1. */
  count: number;
  inner: number;
  labels: ClassLabels;
  column: string;
  /** For one score beside a label output: it tells near ties, and decides nothing. */
  ownThreshold?: number;
  /** The user's threshold takes the place of the model's own label. */
  hasGivenThreshold: boolean;
  /** Whether a near tie counts as wrong, as it does on a training set. */
  hasMargin: boolean;
  /** How far apart two machines' scores may be, as a share of their size. */
  tolerance: number;
  /** Release 2 took an infinite score for a score like any other. */
  takesInfinities: boolean;
}

export class Classifier implements TaskRules {
  readonly task: ClassifierSetup["task"];
  readonly answer: Answer;
  readonly answers: TaskRules["answers"];
  readonly classes?: readonly string[];
  private readonly classCount: number;
  /** The cut on the last score, or with a link on its log-odds. */
  private readonly cut?: number;
  /** How often each class is the label at each position. A row's positions share a weight of 1. */
  private readonly frequencies: Float64Array;
  private rows = 0;
  /** Settled by the first batch, so that all rows are ranked by one measure. */
  private keepsLogOdds?: boolean;
  private areProbabilities = true;
  private departsFromScores = false;

  /** What `decide` found at one position. They are fields so that a million rows make no garbage. */
  private best = 0;
  private runnerUp = 0;
  private lead = 0;

  constructor(private readonly setup: ClassifierSetup) {
    const { task, answer, count, labels } = setup;
    this.task = task;
    this.answer = answer;
    this.classCount = Math.max(count, 2);
    this.frequencies = new Float64Array(task.positions * this.classCount);
    this.answers = task.positions === 1 ? "class" : "several";
    if (task.positions === 1) this.classes = labels.classes;
    const threshold = answer.threshold ?? setup.ownThreshold;
    if (threshold !== undefined) this.cut = answer.link ? logit(Number(threshold)) : Number(threshold);
  }

  labelsOf(column: Column): NumberArray {
    const { labels, column: name } = this.setup;
    if (column.kind === "texts") return labels.placesOf(column);
    const read = (column as Numbers).width === this.task.positions ? numericLabels : oneHotLabels;
    return read(column as Numbers, name, this.classCount);
  }

  outcomesOf(outputs: Outputs, labels: NumberArray | undefined, rows: number, kept: Kept): Outcomes {
    const { count, inner, hasMargin, tolerance } = this.setup;
    const { positions } = this.task;
    const { values } = outputs;
    const given = this.answer.from === "scores" ? undefined : outputs.answers;
    const answers = new (this.classCount <= 128 ? Int8Array : Int32Array)(rows * positions);
    const isNearTie = new Int8Array(rows);
    const isNotFinite = new Int8Array(rows);
    for (let at = 0; at < answers.length; at++) {
      const truth = labels ? labels[at]! : -1;
      if (truth === IGNORED) continue;
      const row = positions === 1 ? at : Math.floor(at / positions);
      const offset = inner === 1 ? 0 : at % inner;
      const areFinite = !values || this.decide(values, (at - offset) * count + offset);
      const answer = given ? given[at]! : this.best;
      const lead = values ? this.lead : Infinity;
      if (values && answer !== this.best && lead > tolerance) this.departsFromScores = true;
      if (lead <= 2 * tolerance) isNearTie[row] = 1;
      if (!areFinite || answer < 0) isNotFinite[row] = 1;
      const isForfeit = !areFinite || answer < 0 || (hasMargin && answer === truth && lead <= MARGIN);
      answers[at] = isForfeit ? this.rivalOf(truth) : answer;
    }
    const losses = labels && this.tally(answers, labels, rows);
    if (positions > 1) return { losses, isNearTie, isNotFinite };
    return { answers, isNearTie, isNotFinite, ...(values && this.keptScores(values, labels, answers, kept)) };
  }

  answersOf({ values, answers: given }: Outputs): { answers: number[]; isNearTie: boolean } {
    const { count, inner, tolerance } = this.setup;
    let isNearTie = false;
    const answers = Array.from({ length: this.task.positions }, (_, at) => {
      if (values) this.decide(values, (at - (at % inner)) * count + (at % inner));
      if (values && this.lead <= 2 * tolerance) isNearTie = true;
      return given && !this.setup.hasGivenThreshold ? given[at]! : this.best;
    });
    return { answers, isNearTie };
  }

  totals(): Totals {
    const { classCount, frequencies, rows, departsFromScores } = this;
    let right = 0;
    for (let start = 0; start < frequencies.length; start += classCount)
      right += frequencies.subarray(start, start + classCount).reduce((a, b) => Math.max(a, b));
    const isProbability = this.areProbabilities && !this.keepsLogOdds;
    const scale: ScoreScale = this.answer.link ? "log-odds" : isProbability ? "probability" : "unscaled";
    return { baseline: rows > 0 ? Math.max(0, 1 - right / rows) : undefined, scale, departsFromScores };
  }

  /** Finds the best class, the first of equals as `argmax` does, and its lead as a share of its score. */
  private decide(scores: ScoreArray, start: number): boolean {
    const { count, inner, takesInfinities } = this.setup;
    let best = 0;
    let runnerUp = -1;
    let areFinite = true;
    for (let place = 0; place < count; place++) {
      const score = scores[start + place * inner]!;
      if (takesInfinities ? Number.isNaN(score) : !Number.isFinite(score)) areFinite = false;
      if (place === 0) continue;
      if (score > scores[start + best * inner]!) {
        runnerUp = best;
        best = place;
      } else if (runnerUp < 0 || score > scores[start + runnerUp * inner]!) runnerUp = place;
    }
    let top = scores[start + best * inner]!;
    let next = this.cut!;
    if (this.cut === undefined) next = scores[start + runnerUp * inner]!;
    else {
      top = this.answer.link ? logOddsOf(scores, start, count, inner, 1) : scores[start + (count - 1) * inner]!;
      // NumPy compares a single-precision score with the threshold in single precision, so 0.3 is not above 0.3.
      best = top > next && top !== Math.fround(next) ? 1 : 0;
      runnerUp = 1 - best;
    }
    this.best = best;
    this.runnerUp = runnerUp;
    this.lead = Math.abs(top - next) / Math.max(1, Math.abs(top));
    return areFinite;
  }

  /** The wrong answer that stands for a row which may not count as right. */
  private rivalOf(truth: number): number {
    if (this.best !== truth) return this.best;
    return this.runnerUp === truth ? Number(truth === 0) : this.runnerUp;
  }

  /** Counts the labels for the baseline. With several positions, it gives each row's share of wrong answers. */
  private tally(answers: NumberArray, labels: NumberArray, rows: number): Float64Array | undefined {
    const { frequencies, classCount } = this;
    const { positions } = this.task;
    this.rows += rows;
    if (positions === 1) {
      for (let row = 0; row < rows; row++) frequencies[labels[row]!]!++;
      return undefined;
    }
    return new Float64Array(rows).map((_, row) => {
      const own = labels.subarray(row * positions, (row + 1) * positions);
      let labelled = 0;
      let wrong = 0;
      for (const label of own) if (label !== IGNORED) labelled++;
      if (labelled === 0)
        throw new RowFault(row, `all its labels are ${IGNORED}. Label it, or take the row out`, this.setup.column);
      for (const [position, label] of own.entries()) {
        if (label === IGNORED) continue;
        frequencies[position * classCount + label]! += 1 / labelled;
        if (answers[row * positions + position] !== label) wrong++;
      }
      return wrong / labelled;
    });
  }

  private keptScores(scores: ScoreArray, labels: NumberArray | undefined, answers: NumberArray, kept: Kept): Outcomes {
    const { count } = this.setup;
    const rows = answers.length;
    const outcomes: Outcomes = {};
    if (kept.ranks && labels) {
      outcomes.ranks = new Int32Array(rows).map((_, row) =>
        count === 1 ? Number(answers[row] !== labels[row]) : rankOf(scores, row * count, count, labels[row]!),
      );
      outcomes.isNearRank = new Int8Array(rows).map((_, row) =>
        Number(count > 1 && hasNearScore(scores, row * count, count, labels[row]!, 2 * this.setup.tolerance)),
      );
    }
    if (kept.classes.length === 0) return outcomes;
    for (let at = 0; at < scores.length; at++)
      if ((scores[at]! < 0 || scores[at]! > 1) && Number.isFinite(scores[at])) this.areProbabilities = false;
    // One of several logits says nothing without the others.
    this.keepsLogOdds ??= this.answer.link !== undefined || (count > 1 && !this.areProbabilities);
    for (const place of this.classCount === 2 ? [1] : kept.classes) {
      const own = new Float64Array(rows);
      const offset = Math.min(place, count - 1);
      for (let row = 0; row < rows; row++)
        own[row] = this.keepsLogOdds ? logOddsOf(scores, row * count, count, 1, place) : scores[row * count + offset]!;
      outcomes[`score ${place}`] = own;
    }
    return outcomes;
  }
}
