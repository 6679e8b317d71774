/** The opening of a certificate that measured nothing, and bounds only its architecture's capacity. */
import { plural, showCount } from "../base/numbers.js";
import type { Spelling } from "../base/phrase.js";
import { option } from "../options/table.js";
import type { ProvedSummary } from "../verdict/types.js";
import { asFlag } from "./flags.js";
import { showAtMost, showConfidence, showShareBound } from "./shares.js";

/** The lesser N. Both hold. */
export function leastSample({ samples: { real, stored } }: ProvedSummary): { count: string; isStored: boolean } {
  const isStored = real === null || BigInt(stored) <= BigInt(real);
  return { count: isStored ? stored : real, isStored };
}

/** Few sets of labelled examples are larger. */
const MOST_EXAMPLES = 1_000_000n;
/** A gap this wide can't tell a perfect model from a tossed coin. */
const WIDEST_GAP = 0.5;

function within({ loss }: ProvedSummary, most: number): string {
  if (loss !== "zero-one") return `mean loss on new cases is within ${showAtMost(most)} of that in training`;
  return `error rate on new cases is within ${showShareBound(most).slice(0, -1)} percentage points of that in training`;
}

function capacityClaim(summary: ProvedSummary): { text: string; vacuous: boolean } {
  const { gap, epsilon, delta } = summary;
  const confident = `with ${showConfidence(delta)} confidence`;
  const exactly = (isReal: boolean): string => (isReal ? ", in exact arithmetic" : "");
  if (gap) {
    const [least, at] = [Math.min(gap.stored, gap.real ?? 1), plural(gap.samples, "example")];
    if (least >= 1)
      return { text: `This bound is vacuous at ${at}: it guarantees nothing at that size.`, vacuous: true };
    const claim = `this model was trained on ${at}, then ${confident} its ${within(summary, least)}${exactly(least < gap.stored)}.`;
    const vacuous = least >= WIDEST_GAP;
    return { text: vacuous ? `This bound is vacuous in practice: if ${claim}` : `If ${claim}`, vacuous };
  }
  const { count, isStored } = leastSample(summary);
  const claim = `${within(summary, Number(epsilon))}${exactly(!isStored)}.`;
  const vacuous = BigInt(count) > MOST_EXAMPLES;
  const text = vacuous
    ? `This bound is vacuous in practice: it would take ${showCount(count)} training examples to show, ${confident}, that the ${claim}`
    : `If this model was trained on at least ${plural(count, "example")}, then ${confident} its ${claim}`;
  return { text, vacuous };
}

export function capacityLead(summary: ProvedSummary, spelling: Spelling): { text: string; vacuous: boolean } {
  const { text, vacuous } = capacityClaim(summary);
  // The option is the signer's, so a page has no control for it.
  const flag = spelling === asFlag ? ` (${asFlag(option("test"))})` : "";
  const help = `For a ${vacuous ? "useful " : ""}guarantee on how often it is wrong, certify it with a test set${flag}.`;
  return { text: `${text} ${help}`, vacuous };
}
