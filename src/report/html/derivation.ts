/** The tree to unfold, its rules, and the layers that drive the bound. `details` elements need no script. */
import { plural, showCount } from "../../../checker/base/index.js";
import { structureName } from "../../program/facts/facts.js";
import { showRange } from "../../program/facts/range.js";
import { showShape } from "../../program/shape.js";
import { closureRules, standardGates } from "../../program/standard.js";
import type { Branch } from "../tree/branch.js";
import { driversOf } from "../tree/drivers.js";
import type { DerivationTree } from "../tree/index.js";
import { detailOf, type Line, outline, timesOf, titleOf } from "../tree/outline.js";
import { SHARES_METHOD } from "../tree/shares.js";
import { html, type Markup, nameTag } from "./markup.js";
import { shareCell } from "./tables.js";

const ROOM = { lines: 8000, siblings: 120, repeatsGates: true };

function factsOf(branch: Branch): string {
  const range = showRange(branch.range)
    .replace(/[\d.]{9,}/g, (digits) => `≈${Number(Number(digits).toPrecision(5))}`)
    .replace(/-≈/g, "≈-");
  const isBounded = (branch.kind === "step" || branch.kind === "gate") && range !== "(-inf, inf)";
  const size = branch.kind === "step" ? branch.rule : branch.kind !== "gate" && plural(branch.steps, "step");
  const facts = [size, structureName(branch.structure), showShape(branch.shape) + (isBounded ? ` in ${range}` : "")];
  return facts.filter(Boolean).join(" · ");
}

function heading(branch: Branch): Markup {
  const [times, detail] = [timesOf(branch), detailOf(branch)];
  return html`<span class="what">${nameTag(titleOf(branch))}${times && html` <b class="times">${times}</b>`}${
    detail && html` ${nameTag(detail, "detail")}`
  }</span><span class="facts">${factsOf(branch)}</span>`;
}

function node({ branch, children }: Line, siblings: number): Markup {
  if (children.length === 0) return html`<div class="line">${heading(branch)}</div>\n`;
  const meaning = branch.kind === "gate" && html`<p class="meaning">${standardGates.get(branch.action)!.summary}</p>`;
  const startsOpen = siblings === 1 && branch.kind !== "gate";
  const inner = children.map((child) => node(child, children.length));
  return html`<details${startsOpen && " open"}><summary class="line">${heading(branch)}</summary><div class="inner">${meaning}${inner}</div></details>\n`;
}

function rules({ rules: counts }: DerivationTree): Markup {
  const rows = [...closureRules]
    .filter(([name]) => counts.has(name))
    .map(
      ([name, { statement, sideConditions, source }]) =>
        html`<div class="row"><b>${name} <span class="detail">×${showCount(counts.get(name)!)}</span></b><span>${statement} ${sideConditions.join(" ")} <cite>${source}</cite></span></div>`,
    );
  return html`<details class="more"><summary>The ${plural(rows.length, "rule")} that this proof uses</summary>${rows}</details>`;
}

export function tree(derivation: DerivationTree): Markup {
  const lines = outline(derivation.roots, ROOM);
  return html`<section><h2>Derivation</h2>
<p class="aside">Each step is definable because its premises are, by the rule beside it. Equal layers are shown once, with their count and
the names of the first; step counts cover them all. Names that start with <code>std:</code> are standard gates, and the rest are the signer's labels.</p>
<div class="tree">${lines.map((line) => node(line, lines.length))}</div>${rules(derivation)}</section>`;
}

export function drivers({ roots, hasRealShares }: DerivationTree): Markup | false {
  const rows = driversOf(roots).map(
    ({ depth, title, detail, stored, real }) =>
      html`<tr class="${depth > 0 && "part"}"><td style="padding-left:${depth * 0.9}em">${nameTag(title)} ${nameTag(detail, "detail")}</td>${shareCell(stored, "stored")}${hasRealShares && shareCell(real, "real")}</tr>\n`,
  );
  const real = hasRealShares && html`<th class="share">Any precision</th>`;
  return (
    rows.length > 0 &&
    html`<section><h2>Which layers drive the bound</h2>
<table><thead><tr><th>Layer</th><th class="share">As stored</th>${real}</tr></thead><tbody>${rows}</tbody></table>
<p class="aside">${SHARES_METHOD}</p></section>`
  );
}
