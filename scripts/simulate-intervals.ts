/** Prints the table of docs/reference/intervals.md: our 95% intervals beside the percentile bootstrap's, and DeLong's for AUC. */
import { seeded } from "../src/compress/random.js";
import { type Ends, intervalOf } from "./simulation/intervals.js";
import { type Draw, placements, STUDIES, type Study, sampleOf } from "./simulation/populations.js";

const SMALL = { draws: 40, trials: 500 };
const LARGE = { draws: 1000, trials: 10 };
const RESAMPLES = 400;
const random = seeded(2);

const mean = (values: readonly number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;

function bootstrap({ value }: Study, draws: readonly Draw[]): Ends {
  const resampled = Array.from({ length: RESAMPLES }, () => value(sampleOf(draws, draws.length, random)));
  const values = resampled.filter(Number.isFinite).sort((a, b) => a - b);
  const tail = Math.floor(0.025 * values.length);
  return { lower: values[tail] ?? -Infinity, upper: values.at(-1 - tail) ?? Infinity };
}

function deLong({ value }: Study, draws: readonly Draw[]): Ends {
  const auc = value(draws);
  const variances = [0, 1].map((label) => {
    const shares = placements(draws.flat(), label);
    return mean(shares.map((share) => (share - auc) ** 2)) / (shares.length - 1);
  });
  const reach = 1.96 * Math.sqrt(variances[0]! + variances[1]!);
  return { lower: auc - reach, upper: auc + reach };
}

function printRow(study: Study, name: string, other: typeof bootstrap): void {
  const truth = study.value(study.population);
  const samples = ({ draws, trials }: typeof SMALL): Draw[][] =>
    Array.from({ length: trials }, () => sampleOf(study.population, draws, random));
  const small = samples(SMALL);
  const large = samples(LARGE);
  const methods = [(draws: Draw[]) => intervalOf(study, draws, "0.05"), (draws: Draw[]) => other(study, draws)];
  const widths = methods.map((method) =>
    mean(large.map(method).map(({ lower, upper }) => upper - lower)).toPrecision(2),
  );
  const misses = methods.map((method) =>
    mean(small.map(method).map(({ lower, upper }) => Number(truth < lower || truth > upper))),
  );
  const cells = [
    study.rule,
    `\`${study.metric.metric}\``,
    name,
    ...widths,
    ...misses.map((share) => `${(100 * share).toFixed(1)}%`),
  ];
  console.log(`| ${cells.join(" | ")} |`);
}

console.log("| rule | metric | other method | our width | its width | we miss | it misses |");
console.log("| --- | --- | --- | ---: | ---: | ---: | ---: |");
for (const study of STUDIES) {
  printRow(study, "bootstrap", bootstrap);
  if (study.rule === "ranking") printRow(study, "DeLong", deLong);
}
