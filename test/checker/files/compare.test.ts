import { createHash } from "node:crypto";
import { expect, it } from "vitest";
import { compareFiles } from "../../../checker/files/compare.js";

const sha256 = createHash("sha256").digest("hex");
const LISTED = ["config.json", "model.safetensors"];

/** Compares empty files, of which the certificate lists `listed`. */
async function compared(others, { listed = LISTED, ignore = [], ...record }) {
  const files = listed.map((name) => ({ name, digest: { sha256 }, annotations: { size: "0" } }));
  const folder = { find: () => ({ size: 0 }), list: () => [...listed, ...others] };
  const {
    errors,
    files: _,
    ...passed
  } = await compareFiles(
    { files, record: { format: "huggingface", weights: true, version: "2", ...record } },
    { folder, ignore, hash: async (all) => all.map(() => sha256) },
  );
  return { rejected: errors.map(({ at }) => at), ...passed };
}

it.each([
  [{}, { rejected: ["tokenizer.json", "x.py"], uncovered: [], ignored: [] }],
  [{ ignore: ["*.py", "*.md"] }, { rejected: ["tokenizer.json"], uncovered: [], ignored: ["x.py"] }],
  [{ version: "1" }, { rejected: ["x.py"], uncovered: ["tokenizer.json"], ignored: [] }],
  [
    { version: "1", ignore: ["*"] },
    { rejected: [], uncovered: ["tokenizer.json"], ignored: ["x.py"] },
  ],
  [{ version: "0" }, { rejected: ["tokenizer.json", "x.py"], uncovered: [], ignored: [] }],
  [{ format: "other" }, { rejected: ["tokenizer.json", "x.py"], uncovered: [], ignored: [] }],
  [
    { format: "onnx", listed: ["m.onnx"] },
    { rejected: ["x.py"], uncovered: ["tokenizer.json"], ignored: [] },
  ],
])("sorts unlisted files for %j", async (certificate, expected) => {
  expect(await compared(["README.md", "tokenizer.json", "x.py"], certificate)).toEqual(expected);
});
