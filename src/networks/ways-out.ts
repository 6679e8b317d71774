import { type Phrase, phrase } from "../../checker/base/index.js";
import { option } from "../options/table.js";

/** What is left to do with a model that no family reads. */
export const WAYS_OUT: Phrase = phrase`Certify its results on data alone with ${option("evidenceOnly")}, or export it to ONNX and certify that.`;
