import { html } from "./markup.js";

export const STYLE = html`
:root {
  color-scheme: light dark;
  --page: #fff; --panel: #f4f5f7; --text: #1b1f24; --muted: #565f6b; --line: #dde1e6; --stored: #1a56c4; --real: #9a2fae;
  --good: #11632f; --good-panel: #e8f6ec; --warning: #7d5200; --warning-panel: #fdf3dc; --mistake: #d9480f;
  --bad: #a11a1a; --bad-panel: #fdeaea; --goal: #c9ebd3;
  --code: ui-monospace, SFMono-Regular, Menlo, Consolas, "DejaVu Sans Mono", monospace;
}
@media screen and (prefers-color-scheme: dark) {
  :root {
    --page: #14171b; --panel: #1e2329; --text: #e7eaee; --muted: #a2abb7; --line: #333b45; --stored: #7fadff; --real: #e79bf5;
    --good: #86e0a4; --good-panel: #15291c; --warning: #f0c36a; --warning-panel: #2c2515; --mistake: #ff8a50;
    --bad: #ffa3a3; --bad-panel: #3b1a1a; --goal: #1f4a2d;
  }
}
* { box-sizing: border-box; }
body { margin: 0; background: var(--page); color: var(--text); font: 16px/1.55 system-ui, sans-serif; overflow-wrap: anywhere; }
main { max-width: 58rem; margin: 0 auto; padding: 2rem 1rem 3rem; }
h1 { margin: 0 0 1rem; font-size: clamp(1.4rem, 5vw, 2rem); line-height: 1.2; }
h2 { margin: 2.25rem 0 0.75rem; padding-bottom: 0.3rem; border-bottom: 1px solid var(--line); font-size: 1.15rem; }
p { margin: 0.5rem 0; }
code, .name { font: 0.85rem/1.5 var(--code); }
pre { padding: 0.75rem 1rem; border-radius: 0.5rem; background: var(--panel); white-space: pre-wrap; }
.flag { white-space: nowrap; }
footer { margin-top: 3rem; padding-top: 0.75rem; border-top: 1px solid var(--line); }
.aside, .detail, .facts, .axis, .meaning, cite, dt, th, footer { color: var(--muted); font-size: 0.85rem; font-weight: 400; }
.kicker { margin: 0 0 0.25rem; color: var(--muted); font-size: 0.8rem; font-weight: 600; letter-spacing: 0.08em; text-transform: uppercase; }

.verdict { padding: 0.5rem 1rem; border-left: 4px solid var(--stored); border-radius: 0.4rem; background: var(--panel); }
.verdict p:first-child { font-size: 1.1rem; font-weight: 600; }
.verdict.good { border-color: var(--good); background: var(--good-panel); }
.verdict.vacuous { border-color: var(--warning); background: var(--warning-panel); }
.caveat { margin: 0.75rem 0; padding: 0 1rem; border-left: 4px solid var(--warning); }
.tiles { display: grid; grid-template-columns: repeat(auto-fit, minmax(10rem, 1fr)); gap: 0.75rem; margin: 0.75rem 0; }
.tiles div { display: grid; align-content: space-between; padding: 0.65rem 0.85rem; border-radius: 0.4rem; background: var(--panel); }
dd { margin: 0; font-size: clamp(0.9rem, 3.9vw, 1.2rem); font-weight: 600; }
sup { line-height: 0; }

.row { display: grid; grid-template-columns: 11rem 1fr; gap: 0 1rem; margin: 0.45rem 0; }
.row ul { margin: 0.2rem 0; padding-left: 1.1rem; color: var(--muted); font-size: 0.9rem; }
.row b { font-weight: 600; }
.row[data-label="yes"] b { color: var(--good); }
.row:is([data-label^="NOT "], [data-label="Ignored"]) b { color: var(--warning); }
summary { cursor: pointer; }
.more > summary { padding: 0.5rem 0; color: var(--stored); font-size: 0.9rem; }

.gauge { position: relative; display: block; height: 0.7rem; margin: 0.2rem 0 0.4rem; background: var(--panel); }
.gauge i { position: absolute; inset: 0 auto 0 0; }
.loss, .bound { background: var(--stored); }
.bound { opacity: 0.4; }
.baseline { margin-block: -0.2rem; border-right: 2px solid var(--text); }
.marks { display: flex; flex-wrap: wrap; gap: 0 1rem; }
.marks i { display: inline-block; width: 0.7rem; height: 0.7rem; margin: 0 0.35rem 0 0; }
.matrix { overflow-x: auto; }
.matrix table { width: auto; white-space: nowrap; }
.matrix :is(th, td) { padding: 0.35rem 0.6rem; text-align: right; }
.matrix th:first-child { position: sticky; left: 0; padding-left: 0; background: var(--page); text-align: left; }
td.right { background: color-mix(in srgb, var(--stored) var(--share), transparent); }
td.wrong { background: color-mix(in srgb, var(--mistake) var(--share), transparent); }

.result { display: grid; grid-template-columns: 1fr 13.5rem 27%; gap: 0 1rem; align-items: end; padding: 0.35rem 0; border-top: 1px solid var(--line); }
.result > :not(.drawn) { align-self: center; }
.result p { margin: 0; font-size: 0.9rem; font-variant-numeric: tabular-nums; }
.result small { display: inline-block; color: var(--muted); }
.goals .result small, .result.over small { display: block; }
.goals { margin-top: 0.5rem; }
.goals .result { align-items: center; }
.goals > p { color: var(--muted); font-size: 0.85rem; }
.goals .result:first-child { border: 0; }
.result.over > div { font-weight: 600; }
.result.over small { font-weight: 400; }
.subgroup { padding: 0.1rem 0; border: 0; font-size: 0.9rem; }
.subgroup > :first-child, .results > .aside, .results summary { margin: 0; padding-left: 1rem; }
.results > .subgroup + :not(.subgroup) { margin-top: 0.35rem; }
.result { --mark: var(--stored); }
.met { --mark: var(--good); --badge: var(--good-panel); }
.undecided { --mark: var(--warning); --badge: var(--warning-panel); }
.failed { --mark: var(--bad); --badge: var(--bad-panel); }
.status { padding: 0.05rem 0.5rem; border-radius: 1rem; background: var(--badge); color: var(--mark); font-size: 0.85rem; white-space: nowrap; }
.drawn { padding-bottom: 0.2rem; color: var(--mark); }
.result .drawn small { display: flex; justify-content: space-between; font-size: 0.7rem; }
.drawn svg { display: block; width: 100%; height: 16px; overflow: visible; background: var(--panel); }
line.goal { stroke: var(--goal); stroke-width: 16; }
line.limit { stroke: var(--good); stroke-width: 1.5; }
line.zero { stroke: var(--muted); stroke-dasharray: 2 2; }
line.span { stroke: currentColor; stroke-width: 4; }
.drawn circle { stroke-width: 1; }
.diagrams { display: grid; grid-template-columns: repeat(auto-fit, minmax(16rem, 1fr)); gap: 1rem 2rem; }
.diagrams figure { max-width: 25rem; margin: 0; }
.diagrams svg { display: block; width: 100%; }
.diagrams text { font-size: 11px; }
path.grid { stroke: var(--line); }
.operating { color: var(--mistake); }

figure { margin: 1.5rem 0 0; break-inside: avoid; }
.frame { height: clamp(17rem, 50vw, 24rem); padding: 1.6rem 0.9rem 1.7rem 2.7rem; }
.frame > svg { display: block; width: 100%; height: 100%; overflow: visible; outline: 1px solid var(--line); }
.axis.below { text-align: center; }
text { fill: var(--muted); font-size: 12px; }
text.note { fill: var(--text); stroke: var(--page); stroke-width: 4; paint-order: stroke; font-weight: 600; }
text.warning { fill: var(--warning); stroke: var(--warning-panel); }
rect.vacuous { fill: var(--warning-panel); }
line.grid { stroke: var(--line); }
line.target { stroke: var(--muted); stroke-dasharray: 2 3; }
line.sample { stroke: var(--text); stroke-width: 1.5; }
.stored { color: var(--stored); }
.real { color: var(--real); }
polyline { fill: none; stroke: currentColor; stroke-width: 2.5; vector-effect: non-scaling-stroke; }
polyline.real { stroke-dasharray: 8 4; }
circle { fill: currentColor; stroke: var(--page); stroke-width: 1.5; }
circle.hollow { fill: var(--page); stroke: currentColor; stroke-width: 2; }
.legend { margin: 0.75rem 0 0; padding: 0; font-size: 0.9rem; list-style: none; }
.legend li { display: flex; gap: 0.6rem; margin: 0.2rem 0; }
.key { flex: none; width: 1.6rem; margin-top: 0.6em; }
.key.stored { border-top: 3px solid; }
.key.real { border-top: 3px dashed; }
.key.sample { width: 2px; height: 1.1em; margin: 0.2em calc(0.8rem - 1px) 0; background: var(--text); }
.key.vacuous { height: 1em; margin-top: 0.25em; border: 1px solid var(--line); background: var(--warning-panel); }

table { width: 100%; border-collapse: collapse; font-size: 0.9rem; font-variant-numeric: tabular-nums; }
th, td { padding: 0.35rem 0; border-bottom: 1px solid var(--line); text-align: left; vertical-align: top; }
.count, .share { padding-left: 1rem; text-align: right; overflow-wrap: normal; }
td.count { white-space: nowrap; }
.share { width: 8rem; }
.bar { display: block; height: 4px; border-radius: 2px; background: var(--panel); }
.bar i { display: block; height: 100%; border-radius: 2px; background: currentColor; }
.part .bar i { opacity: 0.55; }
.times { padding: 0.05rem 0.4rem; border-radius: 1rem; background: var(--good-panel); color: var(--good); font-size: 0.8rem; white-space: nowrap; }

.tree { padding: 0.4rem; border: 1px solid var(--line); border-radius: 0.5rem; }
.line { position: relative; display: flex; flex-wrap: wrap; gap: 0 1rem; align-items: baseline; justify-content: space-between; padding: 0.2rem 0.4rem 0.2rem 1.25rem; border-radius: 0.3rem; list-style: none; }
.line::-webkit-details-marker { display: none; }
.line:hover { background: var(--panel); }
summary.line .name { font-weight: 600; }
summary.line::before { position: absolute; top: 0.8em; left: 0.4rem; border: 0.28em solid transparent; border-right: 0; border-left: 0.42em solid var(--muted); content: ""; }
[open] > summary.line::before { rotate: 90deg; }
.what { line-height: 1.3; }
.facts { font-size: 0.78rem; }
.inner { margin-left: 0.6rem; padding-left: 0.3rem; border-left: 1px solid var(--line); }
.meaning { margin: 0.1rem 0 0.1rem 1.25rem; font-style: italic; }

@media screen and (max-width: 42rem) {
  body { font-size: 15px; }
  main { padding-top: 1.25rem; }
  .tiles { grid-template-columns: 1fr 1fr; gap: 0.5rem; }
  .row { grid-template-columns: 1fr; }
  .verdict p:first-child { font-size: 1rem; }
  .matrix :is(th, td) { padding: 0.25rem 0.15rem; font-size: 0.72rem; }
  .result { grid-template-columns: 1fr; }
  .subgroup { grid-template-columns: 1fr auto; gap: 0 0.5rem; padding-left: 0.75rem; }
  .subgroup > :first-child { padding: 0; }
  .subgroup p { font-size: 0.8rem; }
  .drawn { grid-column: 1 / -1; }
  .wide { display: none; }
  .share { width: 4.6rem; padding-left: 0.6rem; }
  .line { flex-direction: column; }
  .inner { padding-left: 0; }
  td .detail { display: block; }
}

@page { margin: 16mm 14mm; }
@media print {
  :root { color-scheme: light; font-size: 12.5px; print-color-adjust: exact; }
  body { font-size: 1rem; }
  main { max-width: none; padding: 0 4px; }
  h2 { margin-top: 1.5rem; }
  h2, h2 + p, summary, .result.over { break-after: avoid; }
  .result, .row, .verdict, .tiles, .matrix, .whole, tr, pre { break-inside: avoid; }
  .marks { break-before: avoid; }
  .matrix { overflow: visible; }
  .more:not([open], .printed) { display: none; }
  .printed::details-content { content-visibility: visible; }
  .more > summary { color: var(--muted); list-style: none; }
}
`;
