/** Finds a column by its name, as people type it. */
import type { Mention } from "../../checker/base/index.js";
import { phrase } from "../../checker/base/index.js";
import { refuse } from "../base/errors.js";
import { listed, quoted, suggestion } from "../base/wording.js";
import type { Dataset } from "../data/types.js";
import { option } from "../options/table.js";

export const nameOfData = ({ files }: Dataset): string =>
  `${quoted(files[0]!.name)}${files.length > 1 ? " and the files beside it" : ""}`;

type Spelling = (name: string) => string;

const folded = (name: string): string => name.trim().normalize("NFC").toLowerCase();
/** LightGBM writes an underscore for each space in a feature's name. */
const spaceless = (name: string): string => folded(name).replace(/\s/g, "_");

/** skl2onnx makes an identifier of an input's name, and onnxmltools keeps only ASCII in it. */
const identifier =
  (others: RegExp): Spelling =>
  (name) =>
    folded(name.trim().normalize("NFC").replace(others, "_").replace(/^\d/, "_$&"));
const EXPORTED = [identifier(/[^\p{L}\p{N}_+]/gu), identifier(/[^a-z0-9]/giu)];

const indexes = new WeakMap<Dataset["columns"], Map<Spelling, Map<string, number[]>>>();

/** The columns whose names are spelled so. Each spelling is indexed once, since a model may have thousands of features. */
function columnsSpelled({ columns }: Dataset, spelling: Spelling, name: string): readonly number[] {
  if (!indexes.has(columns)) indexes.set(columns, new Map());
  const bySpelling = indexes.get(columns)!;
  if (!bySpelling.has(spelling)) {
    const index = new Map<string, number[]>();
    for (const [place, column] of columns.entries()) {
      const key = spelling(column.name);
      if (!index.get(key)?.push(place)) index.set(key, [place]);
    }
    bySpelling.set(spelling, index);
  }
  return bySpelling.get(spelling)!.get(name) ?? [];
}

function theOne(data: Dataset, found: readonly number[], name: string): number | undefined {
  if (found.length < 2) return found[0];
  const both = listed(found.map((index) => quoted(data.columns[index]!.name)));
  const message = `${nameOfData(data)} has the columns ${both}, and either could be ${quoted(name)}. Rename one.`;
  return refuse("unreadable", message, name);
}

/** Whatever its letter case. Two that match are refused, so that a verifier's name can mean only one. */
export const findColumn = (data: Dataset, name: string): number | undefined =>
  theOne(data, columnsSpelled(data, folded, folded(name)), name) ??
  theOne(data, columnsSpelled(data, spaceless, spaceless(name)), name);

/** The column of one of a model's features: that of its very name, or else one that an exporter would have named so. */
export function findFeature(data: Dataset, name: string): number | undefined {
  let found = theOne(data, columnsSpelled(data, String, name), name) ?? findColumn(data, name);
  for (const spelling of EXPORTED) found ??= theOne(data, columnsSpelled(data, spelling, folded(name)), name);
  return found;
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
