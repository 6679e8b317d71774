/** The least mean loss of a constant answer to a regression with one label a row. The labels are sorted. */

/**
 * For min(1, (error/scale)²). The best constant is the mean of the labels within `scale` of it, and those are a window of
 * the sorted labels, so each window that a constant sweeps through is tried.
 */
export function squaredBaseline(sorted: Float64Array, scale: number): number {
  const m = sorted.length;
  let [first, end, mean, spread, least] = [0, 0, 0, 0, m];
  while (first < m) {
    const enters = end < m && sorted[end]! - sorted[first]! <= 2 * scale;
    const label = enters ? sorted[end++]! : sorted[first++]!;
    const count = end - first;
    // Welford's update, forward or back. An empty window starts afresh.
    const [sign, step] = [enters ? 1 : -1, label - mean];
    mean = count === 0 ? 0 : mean + (sign * step) / count;
    spread = count <= 1 ? 0 : Math.max(0, spread + sign * step * (label - mean));
    least = Math.min(least, m - count + spread / scale ** 2);
  }
  return least / m;
}

/** For min(1, |error|/scale), whose best constant is one of the labels. */
export function absoluteBaseline(sorted: Float64Array, scale: number): number {
  const m = sorted.length;
  // The window runs from `first` to before `end`. `below` and `above` are the summed distances from the label at `at`.
  let [first, end, below, above, least] = [0, 0, 0, 0, m];
  for (let at = 0; at < m; at++) {
    const label = sorted[at]!;
    const step = at === 0 ? 0 : label - sorted[at - 1]!;
    below += step * (at - first);
    above = end > at ? above - step * (end - at) : 0;
    while (label - sorted[first]! > scale) below -= label - sorted[first++]!;
    if (first === at) below = 0;
    end = Math.max(end, at);
    while (end < m && sorted[end]! - label <= scale) above += sorted[end++]! - label;
    least = Math.min(least, m - (end - first) + (below + above) / scale);
  }
  return Math.max(0, least / m);
}
