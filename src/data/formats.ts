/** Tells a file's format by its content. A format's libraries are loaded only when it is met. */
import type { Source } from "../base/source.js";
import { quoted } from "../base/wording.js";
import { chunksOf, firstBytes, seekable } from "./bytes.js";
import { openCsv } from "./csv/index.js";
import { isImage } from "./images.js";
import { openJsonLines } from "./json-lines.js";
import { openInspectArchive, openInspectJson } from "./logs/inspect.js";
import { isHarnessLog, openHarnessLog } from "./logs/lm-eval.js";
import { openNpz } from "./numpy/index.js";
import { openParquet } from "./parquet/index.js";
import { type TableReader, unreadable } from "./table.js";
import { peekAt } from "./text.js";
import { openWorkbook } from "./workbook.js";
import { firstMatchIn } from "./zip.js";

const SAVE_AS = "Save the rows as CSV, Parquet, JSON Lines or .npz.";
const UNPACK = "Unpack it, or pack it with gzip.";

/** By the first bytes, in hexadecimal. */
const FOREIGN: readonly (readonly [RegExp, string])[] = [
  [/^934e554d5059/, "a single NumPy array. Save it beside its labels, with numpy.savez(file, x=x, y=y)."],
  [/^(4152524f573100|ffffffff)/, `an Arrow or Feather file. ${SAVE_AS}`],
  [/^d0cf11e0/, "an old or password-protected Excel workbook. Save it as .xlsx with no password, or as CSV."],
  [/^894844460d0a/, `an HDF5 file. ${SAVE_AS}`],
  [/^800[2-5]/, `a Python pickle. ${SAVE_AS}`],
  [/^50415245.*00/, "an encrypted Parquet file. Save it without encryption."],
  [/^(425a683.314159|fd377a585a00|28b52ffd|377abcaf)/, `packed with bzip2, xz, Zstandard or 7-Zip. ${UNPACK}`],
  [/^1f8b/, "gzipped twice. Unpack it once."],
];

/** A comment above JSON is looked past, so that the refusal speaks of JSON. */
const JSON_START = /^((#|\/\/|```).*\s+)?(\{\s*["'}]|\[\s*[{[])/;

const INSPECT_START = /^\{\s*"version":\s*\d+,\s*"status":\s*"\w+",\s*"eval":/;

/** By the name of a member. */
const ARCHIVES: readonly [RegExp, TableReader][] = [
  [/\.npy$/, openNpz],
  [/^xl\/workbook\.xml$/, openWorkbook],
  [/^(header\.json|_journal\/start\.json|samples\/.*_epoch_\d+\.json)$/, openInspectArchive],
];

/** By the start of the text. */
const FOREIGN_TEXTS: readonly (readonly [RegExp, string])[] = [
  [/^version https:\/\/git-lfs/, "a Git LFS pointer. Run git lfs pull."],
  [/^<(!doctype|html|\?xml)/i, `a web page or XML. ${SAVE_AS}`],
  [
    /^\{\r?\n\s*"results": \{/,
    "a summary with no examples. Give the samples_*.jsonl that lm-evaluation-harness writes with its log_samples option.",
  ],
];

export const readsLog = (reader: TableReader): boolean =>
  [openHarnessLog, openInspectArchive, openInspectJson].includes(reader);

/** A file that is no data gets a reader that says so, since it may lie beside a log and never be read. */
export async function readerOf(source: Source, encoding: string | undefined): Promise<TableReader> {
  const refusing =
    (what: string): TableReader =>
    () =>
      unreadable(quoted(source.name), `it is ${what}`);
  const start = (await firstBytes(chunksOf(source), 64)).subarray(0, 64);
  const hex = start.toString("hex");
  // "PAR1" could begin a header too, but then text follows.
  if (/^50415231(?![2-7].|0[9ad])/.test(hex)) return openParquet;
  if (/^504b(0304|0506)/.test(hex)) return (await firstMatchIn(await seekable(source), ARCHIVES)) ?? openNpz;
  for (const [signature, what] of FOREIGN) if (signature.test(hex)) return refusing(what);
  if (isImage(start)) return refusing("one image. Give a folder with a folder of images for each class.");

  const text = await peekAt(source, encoding);
  for (const [signature, what] of FOREIGN_TEXTS) if (signature.test(text)) return refusing(what);
  if (!JSON_START.test(text)) return openCsv;
  if (INSPECT_START.test(text)) return openInspectJson;
  return text.includes('"doc_id"') && (await isHarnessLog(source, encoding)) ? openHarnessLog : openJsonLines;
}
