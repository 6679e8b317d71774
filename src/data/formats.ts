/** Tells a file's format by its content. A format's libraries are loaded only when it is met. */
import type { Source } from "../base/source.js";
import { quoted } from "../base/wording.js";
import { chunksOf, firstBytes } from "./bytes.js";
import { openCsv } from "./csv/index.js";
import { isImage } from "./images.js";
import { openJsonLines } from "./json-lines.js";
import { openNpz } from "./numpy/index.js";
import { openParquet } from "./parquet/index.js";
import { type Note, type Part, unreadable } from "./part.js";
import { textChunksOf } from "./text.js";

const SAVE_AS = "Save the rows as CSV, Parquet, JSON Lines or .npz.";
const UNPACK = "Unpack it, or pack it with gzip.";

/** By the first bytes, in hexadecimal. */
const FOREIGN: readonly (readonly [RegExp, string])[] = [
  [/^934e554d5059/, "a single NumPy array. Save it beside its labels, with numpy.savez(file, x=x, y=y)."],
  [/^(4152524f573100|ffffffff)/, `an Arrow or Feather file. ${SAVE_AS}`],
  [/^d0cf11e0/, `an Excel workbook. ${SAVE_AS}`],
  [/^894844460d0a/, `an HDF5 file. ${SAVE_AS}`],
  [/^800[2-5]/, `a Python pickle. ${SAVE_AS}`],
  [/^50415245.*00/, "an encrypted Parquet file. Save it without encryption."],
  [/^(425a683.314159|fd377a585a00|28b52ffd|377abcaf)/, `packed with bzip2, xz, Zstandard or 7-Zip. ${UNPACK}`],
  [/^1f8b/, "gzipped twice. Unpack it once."],
];

/** A comment above JSON is looked past, so that the refusal speaks of JSON. */
const JSON_START = /^((#|\/\/|```).*\s+)?(\{\s*["'}]|\[\s*[{[])/;

export async function openPart(source: Source, note: Note): Promise<Part> {
  const place = quoted(source.name);
  const start = (await firstBytes(chunksOf(source), 64)).subarray(0, 64);
  const hex = start.toString("hex");
  // "PAR1" could begin a header too, but then text follows.
  if (/^50415231(?![2-7].|0[9ad])/.test(hex)) return openParquet(source, note);
  if (/^504b(0304|0506)/.test(hex)) return openNpz(source, note);
  for (const [signature, what] of FOREIGN) if (signature.test(hex)) unreadable(place, `it is ${what}`);
  if (isImage(start)) unreadable(place, "it is one image. Give a folder with a folder of images for each class.");

  const text = (await firstBytes(textChunksOf(source), 4096)).toString("utf8", 0, 4096).trimStart();
  if (text.startsWith("version https://git-lfs")) unreadable(place, "it is a Git LFS pointer. Run git lfs pull.");
  if (/^<(!doctype|html|\?xml)/i.test(text)) unreadable(place, `it is a web page or XML. ${SAVE_AS}`);
  return JSON_START.test(text) ? openJsonLines(source, note) : openCsv(source, note);
}
