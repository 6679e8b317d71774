/** Finds a column by its name, as people type it. */
import type { Mention } from "../../checker/base/index.js";
import { phrase } from "../../checker/base/index.js";
import { refuse } from "../base/errors.js";
import { listed, quoted, suggestion } from "../base/wording.js";
import type { Dataset } from "../data/types.js";
import { option } from "../options/table.js";

export const nameOfData = ({ files }: Dataset): string =>
  `${quoted(files[0]!.name)}${files.length > 1 ? " and the files beside it" : ""}`;

const folded = (name: string): string => name.trim().normalize("NFC").toLowerCase();
/** LightGBM writes an underscore for each space in a feature's name. */
const spaceless = (name: string): string => folded(name).replace(/\s/g, "_");

/** Whatever its letter case. Two that match are refused, so that a verifier's name can mean only one. */
export function findColumn(data: Dataset, name: string): number | undefined {
  for (const form of [folded, spaceless]) {
    const found = data.columns.flatMap((column, index) => (form(column.name) === form(name) ? [index] : []));
    if (found.length === 1) return found[0];
    if (found.length === 0) continue;
    const both = listed(found.map((index) => quoted(data.columns[index]!.name)));
    refuse(
      "unreadable",
      `${nameOfData(data)} has the columns ${both}, and either could be ${quoted(name)}. Rename one.`,
      name,
    );
  }
  return undefined;
}

export function columnsIn({ columns }: Dataset, missing = ""): string {
  const names = columns.map(({ name }) => name);
  return `Its columns are ${listed(names.map(quoted), 12)}.${missing && suggestion(missing, names)}`;
}

export function demandColumn(data: Dataset, name: string, given: Mention): number {
  return (
    findColumn(data, name) ??
    refuse(
      "usage",
      phrase`${given} names ${quoted(name)}, and ${nameOfData(data)} has no such column. ${columnsIn(data, name)}`,
      given,
    )
  );
}

const USUAL_LABELS = ["label", "labels", "target", "class", "y"];

/** `features` are the model's own names, none of which is the label unless the user says so. */
export function labelColumn(
  data: Dataset,
  given: string | undefined,
  features: readonly (string | undefined)[],
): number {
  if (given !== undefined) return demandColumn(data, given, option("label"));
  const usual = USUAL_LABELS.filter((name) => !features.some((feature) => feature && folded(feature) === name));
  const found = usual.flatMap((name) => findColumn(data, name) ?? []);
  if (found.length === 1) return found[0]!;
  const cause =
    found.length === 0
      ? `has no column named ${listed(USUAL_LABELS).replace(" and ", " or ")}`
      : "has several columns that could be the label";
  return refuse(
    "usage",
    phrase`${nameOfData(data)} ${cause}. Name the label's with ${option("label")}. ${columnsIn(data)}`,
    option("label"),
  );
}
