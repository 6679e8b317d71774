/** Refuses a test set that shares units with the training set, or more rows than chance explains. */
import { phrase } from "../../checker/base/index.js";
import type { Subject } from "../../checker/format/index.js";
import { Guarantees } from "../../checker/kernel/index.js";
import { refuse } from "../base/errors.js";
import { grouped, quoted } from "../base/wording.js";
import { firstEqualRows, multiplicities, overlapOf } from "../measure/hashes.js";
import type { Measurement } from "../measure/measure.js";
import { option } from "../options/table.js";
import { leastBound } from "./guarantees.js";

const CHANCE = { delta: "0.001", reading: {} };

const rateOf = (ones: number, rows: number): { examples: string; copies: string; errors: string } => ({
  examples: String(rows),
  copies: String(rows),
  errors: String(ones),
});

export function demandOtherFiles(test: readonly Subject[], train: readonly Subject[]): void {
  const isAmong = (files: readonly Subject[], others: readonly Subject[]): boolean => {
    const digests = new Set(others.map(({ digest }) => digest.sha256));
    return files.every(({ digest }) => digests.has(digest.sha256));
  };
  if (!isAmong(test, train) && !isAmong(train, test)) return;
  const message = phrase`${option("test")} and ${option("train")} hold the same files. A test set must be rows that played no part in making the model.`;
  refuse("usage", message, option("test"));
}

/** How many test rows are also training rows. */
export const sharedRows = ({ identities: test }: Measurement, { identities: train }: Measurement): number =>
  test.fingerprints && train.fingerprints ? overlapOf(test.fingerprints, train.fingerprints) : 0;

/** Each column of ids counts: two sets with their own `image_id`s may still share a `patient_id`. */
function demandOwnUnits({ set, identities: test }: Measurement, { identities: train }: Measurement): void {
  for (const [key, { name, hashes }] of test.ids ?? []) {
    const trained = train.ids?.get(key);
    const shared = trained ? overlapOf(hashes, trained.hashes) : 0;
    if (shared === 0) continue;
    const numbering =
      set.unit === undefined ? phrase` If it only numbers each file's rows, add ${option("drop", [name])}.` : "";
    const message = phrase`${grouped(shared)} test rows have a value of ${quoted(name)} that the training set has too, so they are not new cases. Split the data by that column.${numbering}`;
    refuse("usage", message, option("test"));
  }
}

/** A new row equals some training row about as often as a training row equals another, so that is the rate to beat. */
export function demandNoLeak(test: Measurement, train: Measurement): void {
  demandOwnUnits(test, train);
  const overlap = sharedRows(test, train);
  if (overlap === 0) return;
  const copies = multiplicities(firstEqualRows(train.identities.fingerprints!).firsts);
  const repeated = copies.reduce((count, each) => count + Number(each > 1), 0);
  const natural = Number(
    leastBound(CHANCE, (guarantees, bound) => guarantees.tested(rateOf(repeated, copies.length), bound, [])),
  );
  const { rows } = test.records;
  // So large an overlap is unlikely at that rate just if the upper limit for the other rows' share is within the rest.
  if (!new Guarantees(CHANCE.delta, {}).tested(rateOf(rows - overlap, rows), (1 - natural).toFixed(12), [])) return;
  const percent = (share: number): string => `${Number((100 * share).toPrecision(2))}%`;
  const message = `${grouped(overlap)} of the ${grouped(rows)} test rows (${percent(overlap / rows)}) are also in the training set, where chance explains at most about ${percent(natural)}. The model has seen them, so they guarantee nothing. Split the data again, with no row in both.`;
  refuse("usage", message, option("test"));
}
