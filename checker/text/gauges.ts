/** Where confidence intervals and their goal lie in a drawing. */
import { isScaled } from "../kernel/results/plan.js";
import type { Figures } from "../verdict/types.js";
import { type Kind, showFigure } from "../verdict/wording.js";
import type { Gauge } from "./rows.js";

/** The share of the span that is left free at each side. */
const MARGIN = 0.1;

/** One figure with no goal is drawn on its metric's whole range. Otherwise the drawing is as close as takes in all. */
function spanOf(kind: Kind, all: readonly Figures[]): [left: number, right: number] {
  const isSigned = kind.versus !== undefined && kind.across !== "gap";
  const top = isScaled(kind) ? Infinity : kind.versus && !isSigned ? 2 : 1;
  const limits = [kind.atLeast, kind.atMost].filter((limit) => limit !== undefined);
  const isAlone = all.length === 1 && limits.length === 0;
  if (isAlone && !kind.versus && top === 1) return [0, 1];
  const figures = all.flatMap(({ estimate, lower, upper }) => [estimate, lower, upper]);
  const values = [...figures.filter((value) => value !== null), ...limits, ...(isSigned || isAlone ? [0] : [])];
  const least = Math.min(...values);
  const most = Math.max(...values);
  const margin = MARGIN * (most - least || 1);
  return [Math.max(isSigned ? -top : 0, least - margin), Math.min(top, most + margin)];
}

/** All on one scale, so that they can be compared. A missing end runs to the edge. */
export function gaugesFor(kind: Kind, all: readonly Figures[]): (Gauge | undefined)[] {
  const isDrawn = ({ lower, upper }: Figures): boolean => lower !== null || upper !== null;
  const first = all.findIndex(isDrawn);
  if (first < 0) return [];
  const [left, right] = spanOf(kind, all);
  const place = (value: number): number => Math.min(1, Math.max(0, (value - left) / (right - left)));
  const { atLeast, atMost, versus, across } = kind;
  return all.map((figures, index) => {
    if (!isDrawn(figures)) return undefined;
    const { estimate, lower, upper } = figures;
    return {
      interval: [place(lower ?? left), place(upper ?? right)],
      ...(estimate !== null && { estimate: place(estimate) }),
      ...((atLeast ?? atMost) !== undefined && { goal: [place(atLeast ?? left), place(atMost ?? right)] as const }),
      ...(versus && across !== "gap" && { zero: place(0) }),
      ...(index === first && { axis: [showFigure(kind, left), showFigure(kind, right)] as const }),
    };
  });
}
