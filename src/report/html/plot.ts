/** The log-log plot. Positions are percentages, so it takes any width while its text keeps its size. */
import { plural, showCount } from "../../../checker/base/index.js";
import type { ProvedSummary } from "../../../checker/verdict/index.js";
import type { Chart, Curve, Point } from "../curves.js";
import { html, type Markup, percent } from "./markup.js";

const NAMES = { stored: "As stored", real: "Any precision" };
const MOST_TICKS = 8;

/** Round exponents from `low` to `high`. */
function ticks(low: number, high: number): number[] {
  const steps = [1, 2, 3, 5, 10, 20, 50, 100, 200];
  const step = steps.find((each) => (high - low) / each <= MOST_TICKS) ?? 500;
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, index) => (first + index) * step);
}

const power = (exponent: number): Markup =>
  exponent >= -2 && exponent <= 2
    ? html`${10 ** Math.abs(exponent) === 1 || exponent > 0 ? 10 ** exponent : 1 / 10 ** -exponent}`
    : html`10<tspan dy="-0.5em" font-size="0.75em">${String(exponent).replace("-", "−")}</tspan>`;

const across = ({ right }: Chart, x: number): number => x / right;
const down = ({ top, bottom }: Chart, y: number): number => (top - y) / (top - bottom);

function horizontal(chart: Chart, y: number, style: string): Markup {
  const at = percent(down(chart, y));
  return html`<line class="${style}" x2="100%" y1="${at}" y2="${at}"/>`;
}

function vertical(chart: Chart, x: number, style: string): Markup {
  const at = percent(across(chart, x));
  return html`<line class="${style}" x1="${at}" x2="${at}" y2="100%"/>`;
}

function axes(chart: Chart): Markup[] {
  const columns = ticks(0, chart.right).map(
    (x) =>
      html`${vertical(chart, x, "grid")}<text x="${percent(across(chart, x))}" y="100%" dy="20" text-anchor="middle">${power(x)}</text>`,
  );
  const rows = ticks(chart.bottom, chart.top).map(
    (y) =>
      html`${horizontal(chart, y, "grid")}<text dx="-8" y="${percent(down(chart, y))}" dy="4" text-anchor="end">${power(y)}</text>`,
  );
  return [...columns, ...rows];
}

function line(chart: Chart, { bound, points }: Curve): Markup {
  const pairs = points.map(({ x, y }) => `${across(chart, x).toFixed(4)},${down(chart, y).toFixed(4)}`);
  return html`<polyline class="${bound}" points="${pairs.join(" ")}"/>`;
}

function dot(chart: Chart, point: Point | undefined, style: string): Markup | undefined {
  if (!point || point.y > chart.top) return undefined;
  return html`<circle class="${style}" cx="${percent(across(chart, point.x))}" cy="${percent(down(chart, point.y))}" r="5"/>`;
}

function sampleMark(chart: Chart): Markup | undefined {
  if (chart.sample === undefined) return undefined;
  const at = across(chart, chart.sample);
  const anchor = at < 0.15 ? "start" : at > 0.85 ? "end" : "middle";
  return html`${vertical(chart, chart.sample, "sample")}<text class="note" x="${percent(at)}" dy="-7" text-anchor="${anchor}">your sample</text>`;
}

function legend({ samples, gap, epsilon }: ProvedSummary): Markup {
  const entry = (bound: Curve["bound"]): Markup => {
    const enough = samples[bound];
    const says = enough === null ? "the theory gives no number" : `reaches ${epsilon} at N = ${showCount(enough)}`;
    return html`<li><i class="key ${enough === null ? "none" : bound}"></i><span><b>${NAMES[bound]}</b>: ${says}</span></li>`;
  };
  const sample = gap
    ? html`<i class="key sample"></i><span><b>Your sample</b>: ${plural(gap.samples, "example")}</span>`
    : html`<i class="key none"></i><span>No sample is marked: <code>tamecert certify --samples M</code> adds one.</span>`;
  return html`<ul class="legend">${entry("stored")}${entry("real")}<li>${sample}</li>
<li><i class="key vacuous"></i><span><b>Vacuous</b>: a gap of 1 or more says nothing, since a loss is never above 1</span></li></ul>`;
}

export function plot(chart: Chart, summary: ProvedSummary): Markup {
  const dots = chart.curves.map(({ bound, claimed, sampled }) => [
    dot(chart, claimed, bound),
    dot(chart, sampled, `${bound} hollow`),
  ]);
  return html`<figure><div class="axis">Gap between mean and expected loss</div>
<div class="frame"><svg role="img" aria-label="Gap against sample size, on logarithmic axes. The list below gives its figures.">
<rect class="vacuous" width="100%" height="${percent(down(chart, 0))}"/>${axes(chart)}
${horizontal(chart, chart.epsilon, "target")}${sampleMark(chart)}
<svg viewBox="0 0 1 1" preserveAspectRatio="none">${chart.curves.map((curve) => line(chart, curve))}</svg>${dots}
<text class="note warning" x="100%" dx="-6" dy="16" text-anchor="end">vacuous</text>
<text class="note" dx="6" y="${percent(down(chart, chart.epsilon))}" dy="16">ε = ${summary.epsilon}</text>
</svg></div><div class="axis below">Examples</div><figcaption>${legend(summary)}</figcaption></figure>`;
}
