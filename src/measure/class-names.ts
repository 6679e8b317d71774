/** Settles which label each of a model's scores stands for. */
import { phrase } from "../../checker/base/index.js";
import { refuse } from "../base/errors.js";
import { listed, quoted } from "../base/wording.js";
import type { ColumnInfo } from "../data/types.js";
import { option } from "../options/table.js";
import { indices } from "../program/shape.js";
import type { Predictor } from "./example-set.js";
import { ClassLabels, spellingOf } from "./labels.js";

const areNumbers = (names: readonly string[]): boolean => names.every((name) => /^-?\d+$/.test(spellingOf(name)));

/** For each of `names`, its place among `others`, or −1. */
export function placesAmong(names: readonly string[], others: readonly string[]): number[] {
  const labels = new ClassLabels(others, "model", { name: "" });
  return names.map((name) => labels.placeOf(name));
}

/** Renaming is fine, and so is a shift, as from 0–4 to 1–5. Giving one class another's name would certify another model. */
function demandOwnOrder(given: readonly string[], own: readonly string[]): void {
  const places = placesAmong(given, own);
  const moved = places.findIndex((place, index) => place >= 0 && place !== index);
  const isShift =
    areNumbers(own) && areNumbers(given) && new Set(given.map((name, at) => +name - +own[at]!)).size === 1;
  if (moved < 0 || isShift) return;
  const message = phrase`${option("classes")} puts ${quoted(given[moved]!)} in another place than the model does, whose classes are ${listed(own.map(quoted))}. It may rename them, but not reorder them. Leave it out, or list them in the model's order.`;
  refuse("usage", message, option("classes"));
}

export function classLabelsOf(
  { reading, classes }: Predictor,
  count: number,
  column: ColumnInfo = { name: "" },
  mayReorder = false,
): ClassLabels {
  const own = classes?.length === count ? classes : undefined;
  const given = reading.classes;
  if (!given) return new ClassLabels(own ?? indices(count).map(String), own ? "model" : "nowhere", column);
  if (given.length !== count) {
    const message = phrase`The model has ${count} classes, and ${option("classes")} lists ${given.length}.`;
    refuse("usage", message, option("classes"));
  }
  if (own && !mayReorder) demandOwnOrder(given, own);
  return new ClassLabels(given, "user", column);
}
