/** Each end of an interval may miss the truth with probability η = δ/2 at most. */
import { describe, expect, it } from "vitest";
import { intervalOf } from "../../scripts/simulation/intervals.js";
import { STUDIES, sampleOf } from "../../scripts/simulation/populations.js";
import { seeded } from "../../src/compress/random.js";
import { evaluate } from "../../src/index.js";
import { csv, saved, succeeding } from "../support/rows.js";

const ETA = 0.1;
const DELTA = String(2 * ETA);
const studyOf = (name) => STUDIES.find(({ rule }) => rule === name);

/** How often the worse end misses, over samples with these probabilities. */
function missRate(study, truth, samples) {
  const missed = { lower: 0, upper: 0 };
  for (const [draws, probability] of samples) {
    const { lower, upper } = intervalOf(study, draws, DELTA);
    if (truth < lower) missed.lower += probability;
    if (truth > upper) missed.upper += probability;
  }
  return Math.max(missed.lower, missed.upper);
}

/** The negative control: each draw is passed off as many independent ones. */
const overstated = (samples, copies) =>
  samples.map(([draws, probability]) => [draws.flatMap((draw) => new Array(copies).fill(draw)), probability]);

describe("in a seeded simulation", () => {
  it.each(STUDIES.map((study) => [study.rule, study]))("%s holds, and fails on overstated samples", (rule, study) => {
    const random = seeded(5);
    const truth = study.value(study.population);
    const draws = study.population[0].length > 1 ? 20 : 60;
    const samples = (trials) =>
      Array.from({ length: trials }, () => [sampleOf(study.population, draws, random), 1 / trials]);
    expect(missRate(study, truth, samples(300))).toBeLessThanOrEqual(ETA);
    expect(missRate(study, truth, overstated(samples(40), rule === "calibration" ? 200 : 50))).toBeGreaterThan(2 * ETA);
  });
});

describe("by exact enumeration", () => {
  const factorial = (n) => (n === 0 ? 1 : n * factorial(n - 1));

  /** Every multiset of `size` draws from the outcomes, with its multinomial probability. */
  function everySample([[row, chance], ...rest], size) {
    const taking = (count) => new Array(count).fill([{ old: 0, group: 0, weight: 1, ...row }]);
    if (rest.length === 0) return [[taking(size), chance ** size]];
    return Array.from({ length: size + 1 }, (_, count) => {
      const ways = factorial(size) / factorial(count) / factorial(size - count);
      return everySample(rest, size - count).map(([draws, others]) => [
        [...taking(count), ...draws],
        ways * chance ** count * others,
      ]);
    }).flat();
  }

  const positive = (score, old = 0) => ({ label: 1, score, old });

  it.each([
    ...[0.02, 0.3, 0.5, 0.93].map((rate) => [
      "rate",
      rate,
      [
        [positive(1), rate],
        [positive(0), 1 - rate],
      ],
    ]),
    // The rows that meet the condition are themselves random in number.
    [
      "rate",
      0.75,
      [
        [positive(1), 0.3],
        [positive(0), 0.1],
        [{ label: 0, score: 0 }, 0.6],
      ],
    ],
    // Rare large values are what the mean rule must allow for, having seen none.
    [
      "mean",
      0.1 + 0.2 * 0.25,
      [
        [positive(0), 0.1],
        [positive(0.5), 0.2],
        [positive(1), 0.7],
      ],
    ],
    [
      "mean",
      0.15 + 0.85 * 0.04,
      [
        [positive(0), 0.15],
        [positive(0.8), 0.85],
      ],
    ],
    [
      "paired",
      0.1,
      [
        [positive(1, 0), 0.25],
        [positive(0, 1), 0.15],
        [positive(1, 1), 0.6],
      ],
    ],
    [
      "paired",
      -0.3,
      [
        [positive(1, 0), 0.05],
        [positive(0, 1), 0.35],
        [positive(1, 1), 0.6],
      ],
    ],
  ])("%s holds at a true value of %f, and fails on overstated samples", (rule, truth, outcomes) => {
    const samples = everySample(outcomes, 14);
    expect(samples.reduce((sum, [, probability]) => sum + probability, 0)).toBeCloseTo(1, 10);
    expect(missRate(studyOf(rule), truth, samples)).toBeLessThanOrEqual(ETA);
    expect(missRate(studyOf(rule), truth, overstated(samples, 50))).toBeGreaterThan(2 * ETA);
  });
});

describe("the 95% bound on error, through `evaluate`", () => {
  const TRIALS = 20_000;
  const TRUTH = 0.2;
  const model = saved({ model: "never opened" })("model");

  async function boundOn(header, rowOf, options) {
    const rows = Array.from({ length: 600 }, (_, row) => rowOf(row));
    const at = saved({ "d.csv": csv(`${header},y`, ...rows), "p.csv": csv("prediction", ...rows.map(() => 0)) });
    return (await succeeding(evaluate(model, { data: at("d.csv"), predictions: at("p.csv"), ...options }))).bound;
  }

  /** Thirty cases of twenty rows each, and the model is right or wrong on a whole case. */
  async function falseBounds(header, rowOf, options = {}) {
    const random = seeded(9);
    // The bound depends only on how many cases are wrong, so each such number is evaluated once.
    const bounds = [];
    let count = 0;
    for (let trial = 0; trial < TRIALS; trial++) {
      const wrong = Array.from({ length: 30 }, random).filter((draw) => draw < TRUTH).length;
      bounds[wrong] ??= await boundOn(header, (row) => `${rowOf(row % 30, row)},${Number(row % 30 < wrong)}`, options);
      if (bounds[wrong] < TRUTH) count++;
    }
    return count / TRIALS;
  }

  it("holds for copied rows, and would fail if each counted", async () => {
    expect(await falseBounds("x", (original) => original)).toBeLessThanOrEqual(0.05);
    expect(await falseBounds("id,x", (original, row) => `${row},${original}`)).toBeGreaterThan(0.2);
  });

  it("holds for a patient's images as one unit, and would fail if each counted", async () => {
    const image = (patient, row) => `${patient},${row}`;
    expect(await falseBounds("patient_id,x", image, { unit: "patient_id" })).toBeLessThanOrEqual(0.05);
    expect(await falseBounds("patient_id,x", image, { drop: ["patient_id"] })).toBeGreaterThan(0.2);
  });
});
