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
import { columnsIn, demandColumn, findColumn, findFeature, nameOfData } from "./names.js";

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
  /** For each wanted column: whether the file says that it holds text, which is then taken exactly. */
  typed?: boolean[];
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
  /** Columns that split, identify or weigh the rows, and so are no features unless they are named as such. */
  aside: readonly number[];
}

const shapeAt = ({ columns }: Dataset, index: number): Shape => columns[index]!.shape ?? [];
const namesAt = ({ columns }: Dataset, indices: readonly number[]): string =>
  listed(
    indices.map((index) => quoted(columns[index]!.name)),
    12,
  );
const wantedFor = (slot: Slot, index: number): Wanted =>
  slot.kind === "strings" || slot.categories ? { index, kind: "texts", verbatim: true } : { index, kind: "numbers" };

/** Deals the columns' values out to the slots, in order. */
function dealt(
  data: Dataset,
  slots: readonly Slot[],
  columns: readonly number[],
  setAside: readonly number[] = [],
): Pick<Features, "form" | "wanted" | "typed" | "fills"> {
  const widths = columns.map((index) => sizeOf(shapeAt(data, index)));
  const total = widths.reduce((sum, width) => sum + width, 0);
  const sizes = slots.map(({ size }, index) => size ?? (slots.length === 1 ? total : (widths[index] ?? 1)));
  const needed = sizes.reduce((sum, size) => sum + size, 0);
  if (total !== needed || total === 0) {
    const given = `${grouped(total)}${total > 0 ? `, in ${namesAt(data, columns)}` : ""}`;
    const aside =
      setAside.length > 0 ? `, beside ${namesAt(data, setAside)}, which are no features unless they are named` : "";
    refuse(
      "usage",
      phrase`The model takes ${grouped(needed || 1)} values for a row, and ${nameOfData(data)} has ${given}${aside}. Choose the columns with ${option("features")} or ${option("drop")}.`,
      option("features"),
    );
  }
  const wanted: Wanted[] = [];
  let [column, offset] = [0, 0];
  const fills = slots.map((slot, index) => {
    const stretches: Stretch[] = [];
    for (let left = sizes[index]!; left > 0; ) {
      const width = Math.min(left, widths[column]! - offset);
      wanted[column] =
        widths[column] === 1 ? wantedFor(slot, columns[column]!) : { index: columns[column]!, kind: "numbers" };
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
  const typed = wanted.map(({ index }) => data.columns[index]!.kind === "texts");
  return { form: { kind: "slots", names: slots.map(({ name }) => name), shapes }, wanted, typed, fills };
}

/** Columns in the model's order may hold those that it ignores, which are then never read, or may leave them all out. */
function dealtInOrder(
  data: Dataset,
  { slots }: Runner,
  columns: readonly number[],
  setAside: readonly number[],
): ReturnType<typeof dealt> {
  const required = slots.filter(({ isOptional }) => !isOptional);
  const read = required.filter(({ isIgnored }) => !isIgnored);
  const total = columns.reduce((sum, index) => sum + sizeOf(shapeAt(data, index)), 0);
  if (read.length < required.length && total === required.length && total === columns.length)
    return dealt(
      data,
      read,
      columns.filter((_, place) => !required[place]!.isIgnored),
    );
  return dealt(data, total === read.length ? read : required, columns, setAside);
}

/** For each slot that is read, the free column of its name. A column goes to one slot only, first to that of its very name. */
function columnsByName(data: Dataset, { slots }: Runner, free: readonly number[]): Map<Slot, number | undefined> {
  const left = new Set(free);
  const found = new Map(
    slots.flatMap((slot) =>
      slot.isIgnored ? [] : [[slot, slot.name === undefined ? undefined : findFeature(data, slot.name)] as const],
    ),
  );
  const isExact = ([slot, index]: [Slot, number | undefined]): number =>
    Number(data.columns[index ?? -1]?.name === slot.name);
  for (const [slot, index] of [...found].sort((a, b) => isExact(b) - isExact(a)))
    if (index !== undefined && !left.delete(index)) found.set(slot, undefined);
  return found;
}

/** The column of each slot's name, if the model's inputs are to be found so. */
function byName(data: Dataset, runner: Runner, free: readonly number[]): Map<Slot, number> | undefined {
  const found = columnsByName(data, runner, free);
  const required = [...found.keys()].filter(({ isOptional }) => !isOptional);
  if (required.length === 1 && found.get(required[0]!) === undefined)
    found.set(
      required[0]!,
      free.find((index) => index === findColumn(data, "x")),
    );
  const filled = new Map<Slot, number>();
  for (const [slot, index] of found) {
    const column = data.columns[index ?? -1];
    // One of the columns x, y and z is not the whole of an input that happens to be called x.
    const isWhole = runner.namesFeatures || column?.shape || free.length === 1;
    if (column && isWhole && column.kind !== "images") filled.set(slot, index!);
  }
  return filled.size > 0 && required.every((slot) => filled.has(slot)) ? filled : undefined;
}

/** The named features that are fed from a column of another name. */
function renamedIn(data: Dataset, { fills, wanted }: ReturnType<typeof dealt>): NonNullable<Features["renamed"]> {
  return fills.flatMap(({ slot: { name }, stretches: [first, second] }) => {
    const { index } = wanted[first!.column]!;
    const isWholeColumn = !second && first!.width === sizeOf(shapeAt(data, index));
    const isOwn = name === undefined || !isWholeColumn || findFeature(data, name) === index;
    return isOwn ? [] : [{ feature: name, column: data.columns[index]!.name }];
  });
}

function refuseMissing(data: Dataset, runner: Runner, free: readonly number[]): never {
  const missing = [...columnsByName(data, runner, free)].flatMap(([{ name = "", isOptional }, index]) =>
    isOptional || index !== undefined ? [] : [name],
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
  const dropped = new Set((reading.drop ?? []).map((name) => findColumn(data, name)));
  const free = named ?? [...data.columns.keys()].filter((index) => index !== label && !dropped.has(index));

  const matched = named && !runner.takesTexts ? undefined : byName(data, runner, free);
  if (matched) return { ...dealt(data, [...matched.keys()], [...matched.values()]), setAside: [], notes: [] };

  const unnamed = new Set(named ? [] : aside);
  const candidates = named ?? free.filter((index) => !data.columns[index]!.isIndex);
  const without = (columns: readonly number[]): { kept: number[]; setAside: number[] } => ({
    kept: columns.filter((index) => !unnamed.has(index)),
    setAside: columns.filter((index) => unnamed.has(index)),
  });
  const [image, second] = candidates.filter((index) => data.columns[index]!.kind === "images");
  if (second !== undefined)
    refuse(
      "usage",
      phrase`${nameOfData(data)} has several columns of images. Choose one with ${option("features")}.`,
      option("features"),
    );
  if (image !== undefined)
    return { form: { kind: "image" }, wanted: [{ index: image, kind: "images" }], fills: [], setAside: [], notes: [] };

  const texts = without(runner.takesTexts ? await textColumns(data, candidates) : []);
  if (texts.kept.length > 0) return { ...asTexts(data, texts.kept), setAside: texts.setAside };
  if (runner.namesFeatures && !named) refuseMissing(data, runner, free);
  const { kept, setAside } = without(candidates);
  const inOrder = dealtInOrder(data, runner, kept, setAside);
  const renamed = runner.namesFeatures ? renamedIn(data, inOrder) : [];
  return { ...inOrder, ...(renamed.length > 0 && { renamed }), setAside, notes: [] };
}
