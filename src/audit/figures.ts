/** Compares a certificate's figures with the auditor's own. */
import type { Sample } from "../../checker/format/index.js";
import { grouped } from "../base/wording.js";
import { MARGIN } from "../measure/task-rules.js";

/** A decimal, as a certificate holds it. */
export type Figure = string | undefined;

export type Comparison = readonly [name: string, stated: Figure, own: Figure, allowed: number];

const isApart = (stated: Figure, own: Figure, allowed: number): boolean =>
  stated !== own && !(Math.abs(Number(stated) - Number(own)) <= allowed);

const shown = (figure: Figure): string =>
  figure === undefined ? "none" : /^\d+$/.test(figure) ? grouped(figure) : figure;

export function firstApart(where: string, figures: readonly Comparison[]): string | undefined {
  const [name, stated, own] = figures.find(([, theirs, ours, allowed]) => isApart(theirs, ours, allowed)) ?? [];
  return name && `it states ${shown(stated)} for the ${name} ${where}, and the audit finds ${shown(own)}`;
}

/** What is said of a set's outputs beside its loss. */
export function outputsMismatch(stated: Sample, own: Sample): string | undefined {
  const relative = (figure: Figure): number => MARGIN * Math.max(1, Number(figure));
  return firstApart("in all", [
    ["rows that are not finite", stated.notFinite?.rows, own.notFinite?.rows, 0],
    ["first row that is not finite", stated.notFinite?.first, own.notFinite?.first, 0],
    ["MAE", stated.residuals?.mae, own.residuals?.mae, relative(own.residuals?.mae)],
    ["RMSE", stated.residuals?.rmse, own.residuals?.rmse, relative(own.residuals?.rmse)],
    ["errors above the scale", stated.residuals?.over, own.residuals?.over, MARGIN * Number(own.examples)],
  ]);
}
