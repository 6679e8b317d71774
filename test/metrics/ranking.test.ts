import fc from "fast-check";
import { expect, it } from "vitest";
import { rankingOf } from "../../src/metrics/ranking.js";
import { allRows } from "../../src/metrics/row-lists.js";

const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const misranked = (positive, negative) => (positive < negative ? 1 : positive === negative ? 0.5 : 0);
const modelOf = (scores) => ({ outcomes: { "score 1": Float64Array.from(scores) }, places: [0, 1] });

/** Straight from the definition, over every pair. */
function byPairs(positives, negatives, kernel, standsIn) {
  const table =
    positives.length <= negatives.length
      ? positives.map((positive) => negatives.map((negative) => kernel(positive, negative)))
      : negatives.map((negative) => positives.map((positive) => kernel(positive, negative)));
  const size = table[0].length;
  const sums = table.map((row) => ({ s: size * mean(row), t: size * mean(row.map((g) => (standsIn ? g : g * g))) }));
  return {
    mean: mean(sums.map(({ s }) => s / size)),
    squares: mean(sums.map(({ t }) => t / size)),
    products: size === 1 ? 0 : mean(sums.map(({ s, t }) => (s * s - t) / (size * (size - 1)))),
  };
}

function expectMoments(found, expected) {
  for (const [name, value] of Object.entries(expected)) expect(Number(found[name]), name).toBeCloseTo(value, 10);
}

const score = fc.integer({ min: 0, max: 4 });
const some = (item) => fc.array(item, { minLength: 1, maxLength: 7 });

it("a ranking's moments are those of all pairs, for a model and against a champion", () => {
  const agrees = (positives, negatives) => {
    const rows = [...positives, ...negatives];
    const labels = Int8Array.from(rows, (_, row) => Number(row < positives.length));
    const records = {
      rows: rows.length,
      labels,
      model: modelOf(rows.map(([own]) => own)),
      champion: modelOf(rows.map(([, old]) => old)),
    };
    const kernels = [
      [undefined, (a, b) => misranked(a[0], b[0])],
      ["champion", (a, b) => misranked(a[1], b[1])],
      ["difference", (a, b) => (1 + misranked(a[0], b[0]) - misranked(a[1], b[1])) / 2],
    ];
    for (const [of, kernel] of kernels)
      expectMoments(rankingOf(records, allRows(records), 1, of), byPairs(positives, negatives, kernel));
  };
  fc.assert(fc.property(some(fc.tuple(score, score)), some(fc.tuple(score, score)), agrees), { seed: 1, numRuns: 300 });
});

it("with units, the kernel is the mean over two units' pairs", () => {
  const agrees = (positives, negatives) => {
    const units = [...positives, ...negatives];
    const firsts = units.map((_, unit) => units.slice(0, unit).flat().length);
    const each = (of) => units.flatMap((scores, unit) => scores.map(() => of(unit)));
    const records = {
      rows: units.flat().length,
      labels: Int8Array.from(each((unit) => Number(unit < positives.length))),
      units: Int32Array.from(each((unit) => firsts[unit])),
      model: modelOf(units.flat()),
    };
    const kernel = (a, b) => mean(a.flatMap((positive) => b.map((negative) => misranked(positive, negative))));
    expectMoments(rankingOf(records, allRows(records), 1), byPairs(positives, negatives, kernel, true));
  };
  fc.assert(fc.property(some(some(score)), some(some(score)), agrees), { seed: 2, numRuns: 200 });
});
