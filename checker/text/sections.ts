/** What a verdict says, in plain words. The terminal and the browser page only lay it out. */

import { plural, showBytes, showCount } from "../base/numbers.js";
import type { Spelling } from "../base/phrase.js";
import { printable } from "../base/printable.js";
import type { DimensionKind, StructureName } from "../format/v1/types.js";
import type { Condition } from "../kernel/analysis.js";
import { option } from "../options/table.js";
import { CONDITION_MEANINGS } from "../verdict/conditions.js";
import type { Summary } from "../verdict/types.js";

/** A row with no label is a paragraph. */
export type Row = readonly [label: string, text: string];
export interface Section {
  title: string;
  rows: readonly Row[];
}

/** How many of a long list are named. */
const SHOWN = 3;

const STRUCTURES: Record<StructureName, string> = {
  R_alg: "polynomials and comparisons",
  R_exp: "polynomials, comparisons, exp and log",
  R_an: "polynomials, comparisons, and sines of bounded values",
  "R_an,exp": "polynomials, comparisons, exp, log, and sines of bounded values",
  R_Pfaff: "polynomials, comparisons, and Pfaffian functions such as exp and erf",
  "P(R_an)": "polynomials, comparisons, Pfaffian functions such as exp and erf, and sines of bounded values",
};

const DIMENSIONS: Record<DimensionKind, string> = {
  vc: "VC dimension",
  graph: "graph dimension, and so the Natarajan dimension,",
  pseudo: "pseudo-dimension",
};

/** Text from a certificate, short enough that it can't push the rest of a verdict out of sight. */
export const clipped = (text: string): string => printable(text.length > 200 ? `${text.slice(0, 200)}...` : text);
const quoted = (name: string): string => `"${clipped(name).replaceAll('"', '\\"')}"`;

function some<T>(items: readonly T[], show: (item: T) => string): string[] {
  if (items.length <= SHOWN + 1) return items.map(show);
  return [...items.slice(0, SHOWN).map(show), `and ${showCount(items.length - SHOWN)} more`];
}

function describeLoss({ loss, scale }: Summary): string {
  if (loss === "zero-one") return "the share of wrong answers";
  return scale === undefined
    ? "the signer's own"
    : `the ${clipped(loss)} loss, which reaches 1 at an error of ${scale}`;
}

/** Both sizes are always given, whatever the signer says of weights, so that gross undercounting shows. */
function describeSize({ bits, subjects, weights }: Summary): string {
  const total = subjects.reduce((sum, { size }) => sum + BigInt(size), 0n);
  const sizes = `the parameters take ${showBytes((BigInt(bits) + 7n) / 8n)}, and the files ${showBytes(total)}`;
  return weights ? sizes : `${sizes}. No weights are bound: the files describe only an architecture`;
}

function model(summary: Summary): Section {
  const { structure, subjects, task, output, parameters, fixedScalars } = summary;
  const inputs = some(Object.entries(summary.inputs), ([name, shape]) => `${quoted(name)} [${shape.join(", ")}]`);
  return {
    title: "Model",
    rows: [
      ["Files", some(subjects, ({ name }) => quoted(name)).join(", ")],
      ["One example", inputs.join(", ") || "has no inputs"],
      ["Task", `${task}, on the output ${quoted(output)}. The loss is ${describeLoss(summary)}`],
      ["Parameters", `${showCount(parameters)} trainable, with ${plural(fixedScalars, "value")} held fixed`],
      ["Size", describeSize(summary)],
      [
        "Structure",
        `${structure}: built from ${STRUCTURES[structure]}. That is o-minimal ("tame"), so the model's capacity is finite`,
      ],
    ],
  };
}

const STORED = "As stored";
const REAL = "Any precision";
const NO_NUMBER = "finite, but the theory gives no number";

function samples({ epsilon, delta, samples: { real, stored }, dimension, bits }: Summary): Section {
  const meaning =
    `With N or more independent examples, the mean loss on them is within ${epsilon} (epsilon) of the expected loss on ` +
    `new ones from the same source, whichever weights training picks, except with probability ${delta} (delta).`;
  const capacity = dimension.bound === null ? NO_NUMBER : `at most K = ${showCount(dimension.bound)}`;
  return {
    title: "Examples that suffice",
    rows: [
      ["", meaning],
      [STORED, `N = ${showCount(stored)}, for weights that fit in the model's ${plural(bits, "bit")}`],
      [REAL, real === null ? `N is ${NO_NUMBER}` : `N = ${showCount(real)}, for all real weights in exact arithmetic`],
      ["Capacity", `over all real weights, the ${DIMENSIONS[dimension.kind]} is ${capacity}`],
    ],
  };
}

const showBound = (bound: number): string =>
  bound >= 1 ? "vacuous: the bound is 1 or more, and a loss is never above 1" : `at most ${bound}`;

function gap({ gap }: Summary): Section[] {
  if (!gap) return [];
  const rows: Row[] = [
    [STORED, showBound(gap.stored)],
    [REAL, gap.real === null ? "the theory gives no number" : showBound(gap.real)],
  ];
  return [{ title: `Gap between mean and expected loss at ${plural(gap.samples, "example")}`, rows }];
}

function holdout({ holdout }: Summary): Section[] {
  if (!holdout) return [];
  const measured = `a mean loss of ${holdout.loss} on ${plural(holdout.samples, "held-out example")}`;
  const rows: Row[] = [
    ["Measured", `${measured}: attested by the signer, and not checked`],
    ["Expected loss", `${showBound(holdout.bound)}, if that is true and nothing was tuned on those examples`],
  ];
  return [{ title: "Held-out test", rows }];
}

function conditions({ conditions }: Summary): Section {
  const show = ({ at, detail }: Condition): string => `- ${clipped(at)}: ${clipped(detail)}`;
  const byKind = Object.entries(CONDITION_MEANINGS).flatMap(([kind, meaning]): Row[] => {
    const found = conditions.filter((condition) => condition.kind === kind);
    return found.length === 0
      ? []
      : [[kind, [`${meaning} (${plural(found.length, "place")})`, ...some(found, show)].join("\n")]];
  });
  const always = "The architecture, and every value held fixed, were chosen without seeing the examples.";
  const none = byKind.length === 0 ? " There are no other conditions." : "";
  return { title: "Conditions: assumed, not proved", rows: [["", always + none], ...byKind] };
}

const SCOPE =
  "A certificate bounds an architecture's capacity. It says nothing of safety, fairness, how well the model was " +
  "trained, or data from another source. The bounds are worst cases: far fewer examples often do in practice.";

export function summarySections(summary: Summary): Section[] {
  const scope: Section = { title: "What this doesn't show", rows: [["", SCOPE]] };
  return [model(summary), samples(summary), ...gap(summary), ...holdout(summary), conditions(summary), scope];
}

/** The four questions, and which of them were asked. */
export function checkedSection({ checked, keyid }: Summary, spelling: Spelling): Section {
  const row = (done: boolean, question: string, otherwise: string): Row =>
    done ? ["yes", question] : ["NOT CHECKED", `${question} ${otherwise}`];
  return {
    title: "What was checked",
    rows: [
      row(
        checked.signature,
        `Did this key sign it?${keyid ? `\n${keyid}` : ""}`,
        `That needs the signer's public key (${spelling(option("keys"))}).`,
      ),
      ["yes", "Do the claims follow for the program in the certificate?"],
      row(checked.files, "Is it about these files?", `That needs the model (${spelling(option("model"))}).`),
      row(checked.import, "Is the program what the files compute?", "That needs tamecert audit."),
    ],
  };
}
