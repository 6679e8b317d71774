import type { OperatorTable } from "../../table.js";
import { encoders } from "./encoders.js";
import { features } from "./features.js";
import { linearModels } from "./linear.js";
import { treeEnsembles } from "./trees.js";

/** The domain ai.onnx.ml. */
export const machineLearning: readonly OperatorTable[] = [encoders, features, linearModels, treeEnsembles];
