/** The ROC curve and the calibration diagram, from the certificate's signed points. */
import { plural } from "../../../checker/base/index.js";
import type { Curves } from "../../../checker/format/index.js";
import { showShare } from "../../../checker/text/index.js";
import { nameOf, type TestSummary } from "../../../checker/verdict/index.js";
import { sumOf } from "../tree/branch.js";
import { type Content, html, type Markup } from "./markup.js";

type Point = readonly [across: number, up: number];

/** In the drawing's own units. */
const SIDE = 240;
const TICKS = [0, 0.25, 0.5, 0.75, 1];

const xOf = (share: number): number => Number((SIDE * share).toFixed(1));
const yOf = (share: number): number => xOf(1 - share);

const path = (points: readonly Point[]): Markup =>
  html`<polyline class="stored" points="${points.map(([across, up]) => `${xOf(across)},${yOf(up)}`).join(" ")}"/>`;

const dot = ([across, up]: Point, style: string, radius: number): Markup =>
  html`<circle class="${style}" cx="${xOf(across)}" cy="${yOf(up)}" r="${radius.toFixed(1)}"/>`;

function square(title: string, [across, up]: readonly [string, string], marks: Content, caption: string): Markup {
  const grid = TICKS.map(
    (share) =>
      html`<path class="grid" d="M${xOf(share)} 0V${SIDE}M0 ${yOf(share)}H${SIDE}"/><text x="${xOf(share)}" y="${SIDE + 16}" text-anchor="middle">${100 * share}%</text><text x="-6" y="${yOf(share) + 4}" text-anchor="end">${100 * share}%</text>`,
  );
  return html`<figure><b>${title}</b><svg viewBox="-56 -12 316 292" role="img" aria-label="${title}">${grid}<line class="target" y1="${SIDE}" x2="${SIDE}"/>${marks}
<text x="${SIDE / 2}" y="${SIDE + 34}" text-anchor="middle">${across}</text><text transform="translate(-44 ${SIDE / 2}) rotate(-90)" text-anchor="middle">${up}</text></svg>
<figcaption class="aside">${caption}</figcaption></figure>`;
}

/** The false-positive rate and the recall of the answers that were judged. */
function operatingPoint({ confusion }: TestSummary, name: string): Point | undefined {
  const place = confusion?.classes.indexOf(name) ?? -1;
  if (!confusion || place < 0) return undefined;
  const flaggedIn = (rows: typeof confusion.counts): number =>
    sumOf(rows, (row) => Number(row[place])) / sumOf(rows.flat(), Number);
  const point = [flaggedIn(confusion.counts.toSpliced(place, 1)), flaggedIn([confusion.counts[place]!])] as const;
  return point.every(Number.isFinite) ? point : undefined;
}

function roc({ roc: steps }: Curves, test: TestSummary, name: string): Markup | undefined {
  const [negatives = 0, positives = 0] = steps.at(-1)?.map(Number) ?? [];
  if (negatives === 0 || positives === 0) return undefined;
  const rates = ([falses, trues]: readonly string[]): Point => [Number(falses) / negatives, Number(trues) / positives];
  const point = operatingPoint(test, name);
  const operating = point
    ? `The dot is the operating point: recall ${showShare(point[1])} at a false-positive rate of ${showShare(point[0])}. `
    : "";
  return square(
    "ROC curve",
    ["False-positive rate", "Recall"],
    [path([[0, 0], ...steps.map(rates)]), point && dot(point, "operating", 5.5)],
    `${operating}The dashed line is chance.`,
  );
}

function calibration({ calibration: bins }: Curves): Markup | undefined {
  if (bins.length === 0) return undefined;
  const points = bins.map(
    ({ probability, positives, rows }): Point => [Number(probability), Number(positives) / Number(rows)],
  );
  const sizes = bins.map(({ rows }) => Number(rows));
  const largest = Math.max(...sizes);
  const dots = points.map((point, place) => dot(point, "stored", 3.5 + 4.5 * Math.sqrt(sizes[place]! / largest)));
  return square(
    "Calibration diagram",
    ["Predicted probability", "Observed share"],
    [path(points), dots],
    `A dot is a bin, and a larger one has more rows: the smallest has ${plural(Math.min(...sizes), "row")}. A calibrated model lies on the dashed line.`,
  );
}

export function diagrams(test: TestSummary | undefined): Markup | undefined {
  if (!test?.curves) return undefined;
  const name = test.classes![test.curves.class]!;
  const figures = [roc(test.curves, test, name), calibration(test.curves)].filter((figure) => figure !== undefined);
  if (figures.length === 0) return undefined;
  return html`<section class="whole"><h2>Curves for the class ${nameOf(name)}</h2><div class="diagrams">${figures}</div>
<p class="aside">These are measured, and have no confidence interval. Every row counts once, with no weight. Each step and each bin has at least 10 rows, so none shows a single row. An audit confirms the points.</p></section>`;
}
