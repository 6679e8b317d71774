/** Boosters run in our own code, from the same parsed model that is certified. */
import { lightgbm } from "../../import/trees/lightgbm/index.js";
import { readLightgbm } from "../../import/trees/lightgbm/model.js";
import { xgboost } from "../../import/trees/xgboost/index.js";
import { readXgboost } from "../../import/trees/xgboost/model.js";
import type { Entry } from "../../model/importer.js";
import { lightgbmBooster } from "./lightgbm.js";
import type { Booster } from "./types.js";
import { xgboostBooster } from "./xgboost.js";

export type { Booster, Feature } from "./types.js";

/** Undefined if the file is no booster. */
export function openBooster(entry: Entry): Booster | undefined {
  if (!entry.file) return undefined;
  if (xgboost.matches(entry)) return xgboostBooster(readXgboost(entry));
  return lightgbm.matches(entry) ? lightgbmBooster(readLightgbm(entry)) : undefined;
}
