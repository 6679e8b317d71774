import { readdirSync } from "node:fs";
import { recorded } from "../../../support/recorded.js";

const folder = new URL("fixtures/", import.meta.url);

/** What fixtures/make.py recorded: a model, its inputs, and onnxruntime's outputs or a word of the wanted refusal. */
export const cases = readdirSync(folder)
  .filter((file) => file.endsWith(".jsonl"))
  .flatMap((file) => recorded(new URL(file, folder)));

export const modelOf = ({ model }) => Buffer.from(model, "base64");
