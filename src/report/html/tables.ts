/** The parameter ledger, and the lists that the verdict only samples. */

import { plural, showBytes, showCount } from "../../../checker/base/index.js";
import { clipped } from "../../../checker/text/index.js";
import type { ProvedSummary, Summary } from "../../../checker/verdict/index.js";
import { type Ledger, type LedgerRow, shareOf, totalOf } from "../ledger.js";
import { showShare } from "../tree/drivers.js";
import { type Content, html, type Markup, nameTag, percent } from "./markup.js";

/** Rows past the first are behind a fold, and those past the second are only counted. */
const ROWS = { open: 20, listed: 2000 };

export const shareCell = (share: number, bound: "stored" | "real"): Markup =>
  html`<td class="share">${showShare(share)}<span class="bar"><i class="${bound}" style="width:${percent(share)}"></i></span></td>`;

function foldedList<T>(
  title: string,
  items: readonly T[],
  show: (listed: readonly T[]) => Content,
  isPrinted = false,
): Markup {
  const unlisted = items.length - ROWS.listed;
  const rest = unlisted > 0 && html`<p class="aside">And ${showCount(unlisted)} more, which the certificate lists.</p>`;
  return html`<details class="more${isPrinted && " printed"}"><summary>${title}</summary>${show(items.slice(0, ROWS.listed))}${rest}</details>`;
}

const bytesOf = (bits: bigint): string => showBytes((bits + 7n) / 8n);

function ledgerTable(rows: readonly LedgerRow[], allBits?: bigint): Markup {
  const row = ({ name, tensors, type, shape, scalars, bits }: LedgerRow): Markup => {
    const times = tensors > 1 && html` <b class="times">×${showCount(tensors)}</b>`;
    const stored =
      allBits !== undefined &&
      html`<td class="count wide">${bytesOf(bits)}</td>${shareCell(shareOf(bits, allBits), "stored")}`;
    return html`<tr><td>${nameTag(clipped(name))}${times} <span class="detail">${clipped(type)} ${shape}</span></td><td class="count">${showCount(String(scalars))}</td>${stored}</tr>\n`;
  };
  const stored = allBits !== undefined && html`<th class="count wide">Stored</th><th class="share">Share of bits</th>`;
  return html`<table><thead><tr><th>Tensor</th><th class="count">Scalars</th>${stored}</tr></thead><tbody>${rows.map(row)}</tbody></table>`;
}

export function ledger({ counted, frozen }: Ledger, summary: ProvedSummary): Markup {
  const bits = BigInt(summary.bits);
  const ranked = counted.toSorted((a, b) => Number(b.bits - a.bits));
  const rest = ranked.slice(ROWS.open);
  const sizeOf = (rows: readonly LedgerRow[]): string => plural(String(totalOf(rows, "scalars")), "scalar");
  return html`<section><h2>Parameter ledger</h2>
<p>The bounds count ${plural(summary.parameters, "trainable scalar")}, which take ${bytesOf(bits)}, and hold ${plural(summary.fixedScalars, "scalar")} fixed.</p>
${ranked.length > 0 && ledgerTable(ranked.slice(0, ROWS.open), bits)}
${rest.length > 0 && foldedList(`Smaller tensors: ${sizeOf(rest)}`, rest, (rows) => ledgerTable(rows, bits))}
${frozen.length > 0 && foldedList(`Frozen, and not counted: ${sizeOf(frozen)}`, frozen, ledgerTable)}</section>`;
}

export function conditionList({ conditions }: Summary): Markup {
  return foldedList(`List all ${plural(conditions.length, "place")}`, conditions, (listed) =>
    listed.map(
      ({ kind, at, detail }) =>
        html`<div class="row"><b>${kind}</b><span>${nameTag(clipped(at))}: ${clipped(detail)}</span></div>\n`,
    ),
  );
}

/** A filed report must say which bytes it is about, so these are printed unless they would fill pages. */
export function fileList({ subjects, test, train }: Summary): Markup {
  const roles = {
    model: subjects,
    champion: test?.champion?.files,
    "test data": test?.data,
    "training data": train?.data,
  };
  const files = Object.entries(roles).flatMap(([role, listed = []]) => listed.map((file) => ({ ...file, role })));
  const show = (listed: readonly (typeof files)[number][]): Content =>
    listed.map(
      ({ name, size, sha256, role }) =>
        html`<p>${nameTag(clipped(name))} <span class="detail">${role}, ${showBytes(BigInt(size))}</span><br><code>${sha256}</code></p>\n`,
    );
  return foldedList(`SHA-256 digests (${plural(files.length, "file")})`, files, show, files.length <= 2 * ROWS.open);
}
