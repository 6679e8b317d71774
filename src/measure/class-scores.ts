/** Functions of one position's scores: `count` of them from `start` on. */

export type ScoreArray = Float32Array | Float64Array;

/** The log-odds that a softmax gives the class. Unlike its probability, that doesn't round to 1. One score is its own. */
export function logOddsOf(scores: ScoreArray, start: number, count: number, stride: number, place: number): number {
  if (count === 1) return scores[start]!;
  let most = -Infinity;
  let sum = 0;
  for (let other = 0; other < count; other++)
    if (other !== place) most = Math.max(most, scores[start + other * stride]!);
  for (let other = 0; other < count; other++)
    if (other !== place) sum += Math.exp(scores[start + other * stride]! - most);
  return scores[start + place * stride]! - most - Math.log(sum);
}

/** How many classes come before this one. Of equal scores the later class does, as in scikit-learn's top-k accuracy. */
export function rankOf(scores: ScoreArray, start: number, count: number, place: number): number {
  const own = scores[start + place]!;
  let rank = 0;
  for (let other = 0; other < count; other++)
    if (scores[start + other]! > own || (other > place && scores[start + other] === own)) rank++;
  return rank;
}

/** Whether another class's score is within this share of this one's. */
export function hasNearScore(scores: ScoreArray, start: number, count: number, place: number, share: number): boolean {
  const own = scores[start + place]!;
  const reach = share * Math.max(1, Math.abs(own));
  for (let other = 0; other < count; other++)
    if (other !== place && Math.abs(scores[start + other]! - own) <= reach) return true;
  return false;
}
