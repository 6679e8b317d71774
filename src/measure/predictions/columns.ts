/** What the name of a column of predictions says about it. */
import { isIdentifier } from "../units.js";

const ROW_NUMBER = /^(idx|index|key|row|row_?(id|number))$/i;
const SCORE = /prob|logit|margin|score/i;
const ANSWER = /^(y[_ ]?)?(pred(iction|icted)?|hat|answer)s?([_ ]?(label|class))?$/i;
const TRUTH = /^(labels?|target|(y|ground)[_ ]?(true|truth|test|actual)|truth|actual|observed|(true|actual)[_ ]\w+)$/i;

export const isIdName = (name: string): boolean => isIdentifier(name) || ROW_NUMBER.test(name);
export const isScoreName = (name: string): boolean => SCORE.test(name);
export const isAnswerName = (name: string): boolean => ANSWER.test(name);
export const isOutputName = (name: string): boolean => isScoreName(name) || isAnswerName(name);
export const isLabelName = (name: string): boolean => TRUTH.test(name) && !isOutputName(name);

/** "prob", "logit", "margin" or "score". The first three say more, so `logit_score` is a logit. */
export const kindOfScore = (name: string): string | undefined =>
  (/prob|logit|margin/i.exec(name) ?? SCORE.exec(name))?.[0].toLowerCase();

/** The class that a name ends in, as `prob_yes`, `P(yes)` and `p1` do, or −1. `prob_not_spam` is for the longer of two. */
export function classNamedBy(column: string, classes: readonly string[]): number {
  const name = column.toLowerCase();
  const endsIn = (ending: string): boolean =>
    name.endsWith(ending) &&
    !(/^\d/.test(ending) ? /[\d.]$/ : /[\p{L}\d]$/u).test(name.slice(0, name.length - ending.length));
  let best = -1;
  for (const [place, each] of classes.entries()) {
    const isLonger = each.length > (classes[best]?.length ?? 0);
    if (isLonger && (endsIn(each.toLowerCase()) || name.endsWith(`(${each.toLowerCase()})`))) best = place;
  }
  return best;
}
