import { type Phrase, phrase } from "../../checker/base/index.js";
import { refuse } from "../base/errors.js";
import type { Source } from "../base/source.js";
import { quoted } from "../base/wording.js";
import { option } from "../options/table.js";

/** The way out for any model that can't be read or run. */
export const UNOPENED = phrase`To certify its results alone, compute its scores with your own tools, and use ${option("evidenceOnly")} with ${option("predictions")}: the model is then only hashed.`;
const TO_ONNX = phrase`Export the model to ONNX. ${UNOPENED}`;
const CONVERSIONS = [
  "Pickles can run code, so they are never opened. Where you trust the file, load it into its model in Python, and write that out:",
  'a transformers model with model.save_pretrained("FOLDER"), which adds the config.json that weights need;',
  'a timm model with timm.models.save_for_hf(model, "FOLDER");',
  'any other PyTorch module with torch.onnx.export(model.eval(), (example,), "model.onnx");',
  "scikit-learn with skl2onnx; a booster with its own save_model. Then certify what was written.",
].join(" ");
const FROM_PICKLE = phrase`${CONVERSIONS} ${UNOPENED}`;

/** Each pattern is tried on the file's first bytes, read as Latin-1. */
const FOREIGN: readonly (readonly [(head: string) => boolean, "unreadable" | "unsupported", Phrase])[] = [
  [(head) => head === "", "unreadable", "is empty. Download or export it again."],
  [
    (head) => /^(\xef\xbb\xbf)?version https:\/\/git-lfs/.test(head),
    "unreadable",
    "is a Git LFS pointer, not the file itself. Fetch it with `git lfs pull`.",
  ],
  [
    (head) => /^(\xef\xbb\xbf)?\s*<(!doctype|html|\?xml)/i.test(head),
    "unreadable",
    "is a web page or XML, not a model. Was a download link saved in place of the file?",
  ],
  [
    (head) => head.startsWith("PK\x03\x04"),
    "unsupported",
    phrase`is a zip archive, such as a pickled PyTorch checkpoint or a Keras file. ${FROM_PICKLE}`,
  ],
  [
    (head) => head[0] === "\x80" && "\x02\x03\x04\x05".includes(head[1] ?? "?") && head[9] !== '"',
    "unsupported",
    phrase`is a Python pickle. ${FROM_PICKLE}`,
  ],
  [
    (head) => head.startsWith("\x1f\x8b\x08"),
    "unreadable",
    phrase`is compressed with gzip. Unpack it first, unless it is a pickle. ${UNOPENED}`,
  ],
  [(head) => head.startsWith("\x89HDF"), "unsupported", phrase`is an HDF5 file, such as Keras writes. ${TO_ONNX}`],
  [(head) => head.startsWith("TFL3", 4), "unsupported", phrase`is a TensorFlow Lite model. ${TO_ONNX}`],
  [
    (head) => head.startsWith("ORTM", 4),
    "unsupported",
    phrase`is in onnxruntime's own .ort format. Certify the ONNX file that it was made from. ${UNOPENED}`,
  ],
  [(head) => head.startsWith("\x93NUMPY"), "unsupported", "is a NumPy array, not a model. Export the model to ONNX."],
  [
    (head) => head.startsWith("-----BEGIN "),
    "unreadable",
    phrase`is a PEM key, not a model. A key is given as ${option("key")}.`,
  ],
];

/** Refuses a file that is plainly something else than a model that we read, and says what it is. */
export function refuseForeign(source: Source): void {
  const head = Buffer.from(source.read(0, Math.min(source.size, 256))).toString("latin1");
  for (const [matches, code, verdict] of FOREIGN) {
    if (matches(head)) refuse(code, phrase`${quoted(source.name)} ${verdict}`, source.name);
  }
}
