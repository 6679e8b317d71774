/**
 * XGBoost stores a feature's category names end to end, with their offsets. For a pandas column, releases 3.1 and 3.2 count
 * those in characters, and keep only that many bytes. So a name outside ASCII shifts those after it, and the last are cut.
 */
import { isUtf8 } from "node:buffer";
import { damaged } from "../../import/trees/forest.js";
import type { Coding } from "../../import/trees/xgboost/schema.js";
import type { RecoverCodes } from "../types.js";
import type { Feature } from "./types.js";

/** A name as characters count it: its length, and those of its bytes that were kept. */
interface Remnant {
  length: number;
  bytes: Buffer;
  name?: string;
}

const lengthOf = (text: string): number => [...text].length;
const inByteOrder = (a: string, b: string): number => Buffer.from(a).compare(Buffer.from(b));

function remnantsOf(bytes: Buffer, offsets: readonly number[]): Remnant[] {
  const starts = [...bytes.keys()].filter((at) => bytes[at]! >> 6 !== 2);
  return offsets.slice(1).map((end, code) => {
    const length = end - offsets[code]!;
    const kept = bytes.subarray(starts[offsets[code]!] ?? bytes.length, starts[end]);
    const isWhole = isUtf8(kept) && lengthOf(kept.toString()) === length;
    return { length, bytes: kept, name: isWhole ? kept.toString() : undefined };
  });
}

const fits = (text: string, { length, bytes }: Remnant): boolean =>
  lengthOf(text) === length && Buffer.from(text).subarray(0, bytes.length).equals(bytes);

/** `inBytes` are the names if the offsets count bytes, as they do for other sources, and as the file can't show. */
function recovering(remnants: readonly Remnant[], inBytes: readonly string[]): RecoverCodes {
  const codes = new Map(inBytes.map((name, code) => [name, code]));
  const disputed = new Set<string>();
  for (const [code, { name }] of remnants.entries()) {
    if (name === undefined) continue;
    if ((codes.get(name) ?? code) !== code) disputed.add(name);
    codes.set(name, code);
  }
  for (const name of disputed) codes.delete(name);
  const lost = new Set([...remnants.keys()].filter((code) => remnants[code]!.name === undefined));
  return (texts) => {
    const others = [...new Set(texts)].filter((text) => !codes.has(text) && !disputed.has(text)).sort(inByteOrder);
    const open = [...lost];
    // pandas sorts categories, so data that holds all the lost ones shows their order.
    const areAll = others.length === open.length && others.every((text, place) => fits(text, remnants[open[place]!]!));
    for (const [place, code] of open.entries()) {
      const fitting = areAll ? [others[place]!] : others.filter((text) => fits(text, remnants[code]!));
      // Otherwise a length alone would take an unseen category for a lost one.
      if (fitting.length !== 1 || !(areAll || remnants[code]!.bytes.length > 0)) continue;
      codes.set(fitting[0]!, code);
      lost.delete(code);
    }
    return codes;
  };
}

export function categoriesOf({ offsets, values = [] }: Coding, at: string): Pick<Feature, "categories" | "recover"> {
  if (!offsets) return values.length > 0 ? { categories: values } : {};
  if (offsets.some((offset, index) => offset < (offsets[index - 1] ?? 0) || offset > values.length))
    damaged(at, "its stored categories overlap");
  if (offsets.length < 2) return {};
  const bytes = Buffer.from(values);
  const slices = offsets.slice(1).map((end, code) => bytes.subarray(offsets[code], end));
  const names = slices.map(String);
  if (bytes.every((byte) => byte < 128)) return { categories: names };
  const inBytes = slices.every((slice) => isUtf8(slice)) && new Set(names).size === names.length ? names : [];
  const remnants = remnantsOf(bytes, offsets);
  const areSorted =
    inBytes.length > 0 && names.every((name, code) => code === 0 || inByteOrder(names[code - 1]!, name) < 0);
  const shown = remnants.map(({ name, bytes: kept }) => name ?? `${kept.toString().replace("\uFFFD", "")}…`);
  return { categories: areSorted ? names : shown, recover: recovering(remnants, inBytes) };
}
