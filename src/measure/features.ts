/** Decides which columns are a model's inputs. That follows from the model, the data and the reading alone. */
import { phrase } from "../../checker/base/index.js";
import type { Reading } from "../../checker/format/index.js";
import { refuse } from "../base/errors.js";
import { grouped, listed, quoted } from "../base/wording.js";
import type { Dataset, Texts, Wanted } from "../data/types.js";
import { numberIn } from "../data/words.js";
import { option } from "../options/table.js";
import { type Shape, sizeOf } from "../program/shape.js";
import type { RowForm, Runner, Slot } from "../runtime/types.js";
import { columnsIn, demandColumn, findColumn, nameOfData } from "./names.js";

/** `width` of a column's values, from `offset` on. */
export interface Stretch {
  /** Its place among the wanted columns. */
  column: number;
  offset: number;
  width: number;
}

export interface Features {
  form: RowForm;
  wanted: Wanted[];
  /** What fills each slot, where the form is slots. */
  fills: { slot: Slot; stretches: Stretch[] }[];
  /** Columns that would have been features, had they not been set aside. */
  setAside: number[];
  /** The model's named features that `features` feeds from a column of another name. */
  renamed?: { feature: string; column: string }[];
  notes: string[];
}

export interface Choice {
  reading: Reading;
  label: number;
  /** Columns that split the rows or identify them, and so are no features unless they are named as such. */
  aside: readonly number[];
}

const shapeAt = ({ columns }: Dataset, index: number): Shape => columns[index]!.shape ?? [];
const namesAt = ({ columns }: Dataset, indices: readonly number[]): string =>
  listed(
    indices.map((index) => quoted(columns[index]!.name)),
    12,
  );
const kindFor = (slot: Slot): Wanted["kind"] => (slot.kind === "strings" || slot.categories ? "texts" : "numbers");

/** Deals the columns' values out to the slots, in order. */
function dealt(
  data: Dataset,
  slots: readonly Slot[],
  columns: readonly number[],
): Pick<Features, "form" | "wanted" | "fills"> {
  const widths = columns.map((index) => sizeOf(shapeAt(data, index)));
  const total = widths.reduce((sum, width) => sum + width, 0);
  const sizes = slots.map(({ size }, index) => size ?? (slots.length === 1 ? total : (widths[index] ?? 1)));
  const needed = sizes.reduce((sum, size) => sum + size, 0);
  if (total !== needed || total === 0) {
    const given = `${grouped(total)}${total > 0 ? `, in ${namesAt(data, columns)}` : ""}`;
    refuse(
      "usage",
      phrase`The model takes ${grouped(needed || 1)} values for a row, and ${nameOfData(data)} has ${given}. Choose the columns with ${option("features")} or ${option("drop")}.`,
      option("features"),
    );
  }
  const wanted: Wanted[] = [];
  let [column, offset] = [0, 0];
  const fills = slots.map((slot, index) => {
    const stretches: Stretch[] = [];
    for (let left = sizes[index]!; left > 0; ) {
      const width = Math.min(left, widths[column]! - offset);
      wanted[column] = { index: columns[column]!, kind: widths[column] === 1 ? kindFor(slot) : "numbers" };
      stretches.push({ column, offset, width });
      left -= width;
      [column, offset] = offset + width === widths[column] ? [column + 1, 0] : [column, offset + width];
    }
    return { slot, stretches };
  });
  const shapes = fills.map(
    ({ stretches: [first, second] }, index): Shape =>
      !second && first!.width === widths[first!.column] ? shapeAt(data, columns[first!.column]!) : [sizes[index]!],
  );
  return { form: { kind: "slots", names: slots.map(({ name }) => name), shapes }, wanted, fills };
}

/** The column of each slot's name, if the model's inputs are to be found so. */
function byName(data: Dataset, runner: Runner, free: readonly number[]): [Slot, number][] | undefined {
  const columnOf = (name: string | undefined): number | undefined =>
    free.find((index) => name !== undefined && index === findColumn(data, name));
  const required = runner.slots.filter(({ isOptional }) => !isOptional);
  const found = runner.slots.map((slot) => {
    const index = columnOf(slot.name) ?? (required.length === 1 && slot === required[0] ? columnOf("x") : undefined);
    // One of the columns x, y and z is not the whole of an input that happens to be called x.
    const isWhole = index !== undefined && (runner.namesFeatures || data.columns[index]!.shape || free.length === 1);
    return [slot, isWhole && data.columns[index]!.kind !== "images" ? index : undefined] as const;
  });
  const filled = found.filter((pair): pair is [Slot, number] => pair[1] !== undefined);
  return filled.length > 0 && required.every((slot) => filled.some(([each]) => each === slot)) ? filled : undefined;
}

function refuseMissing(data: Dataset, { slots }: Runner, free: readonly number[]): never {
  const missing = slots.flatMap(({ name = "", isOptional }) =>
    isOptional || free.includes(findColumn(data, name) ?? -1) ? [] : [name],
  );
  const message = phrase`The model takes ${listed(missing.map(quoted))}, and ${nameOfData(data)} has no such column beside the label and those dropped. ${columnsIn(data, missing[0])} If they have other names there, list all the features in the model's order with ${option("features")}.`;
  return refuse("usage", message, missing[0]);
}

/** A CSV file doesn't say which columns are text, so its first rows do. */
async function textColumns(data: Dataset, columns: readonly number[]): Promise<number[]> {
  const plain = columns.filter((index) => (data.columns[index]!.kind ?? "texts") === "texts");
  if (plain.length < 2) return plain;
  for await (const batch of data.batches(plain.map((index) => ({ index, kind: "texts" })))) {
    return plain.filter((_, place) =>
      (batch.columns[place] as Texts).values.some((text) => text !== null && numberIn(text) === undefined),
    );
  }
  return plain;
}

function asTexts(data: Dataset, columns: readonly number[]): Pick<Features, "form" | "wanted" | "fills" | "notes"> {
  if (columns.length > 2) {
    refuse(
      "usage",
      phrase`The model takes one text or a pair, and ${nameOfData(data)} has ${namesAt(data, columns)}. Choose with ${option("features")}.`,
      option("features"),
    );
  }
  const notes = columns.length === 2 ? [`The model is given ${namesAt(data, columns)} as a pair of texts.`] : [];
  const wanted = columns.map((index): Wanted => ({ index, kind: "texts", verbatim: true }));
  return { form: { kind: "texts", count: columns.length }, wanted, fills: [], notes };
}

export async function chooseFeatures(
  data: Dataset,
  runner: Runner,
  { reading, label, aside }: Choice,
): Promise<Features> {
  const named = reading.features?.map((name) => demandColumn(data, name, option("features")));
  if (named?.includes(label))
    refuse("usage", phrase`${option("features")} names the label, ${namesAt(data, [label])}.`, option("features"));
  const dropped = (reading.drop ?? []).map((name) => findColumn(data, name));
  const free = named ?? data.columns.flatMap((_, index) => (index === label || dropped.includes(index) ? [] : [index]));

  const matched = named && !runner.takesTexts ? undefined : byName(data, runner, free);
  if (matched)
    return {
      ...dealt(
        data,
        matched.map(([slot]) => slot),
        matched.map(([, index]) => index),
      ),
      setAside: [],
      notes: [],
    };

  const without = (columns: readonly number[]): { kept: number[]; setAside: number[] } => ({
    kept: columns.filter((index) => named || !aside.includes(index)),
    setAside: columns.filter((index) => !named && aside.includes(index)),
  });
  const [image, second] = free.filter((index) => data.columns[index]!.kind === "images");
  if (second !== undefined)
    refuse(
      "usage",
      phrase`${nameOfData(data)} has several columns of images. Choose one with ${option("features")}.`,
      option("features"),
    );
  if (image !== undefined)
    return { form: { kind: "image" }, wanted: [{ index: image, kind: "images" }], fills: [], setAside: [], notes: [] };

  const texts = without(runner.takesTexts ? await textColumns(data, free) : []);
  if (texts.kept.length > 0) return { ...asTexts(data, texts.kept), setAside: texts.setAside };
  if (runner.namesFeatures && !named) refuseMissing(data, runner, free);
  const { kept, setAside } = without(free);
  return {
    ...dealt(
      data,
      runner.slots.filter(({ isOptional }) => !isOptional),
      kept,
    ),
    setAside,
    notes: [],
  };
}
