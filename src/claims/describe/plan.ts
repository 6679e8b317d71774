/** From copies to a whole description: what no copy covers goes to pools. */
import { type Description, inputLimits } from "../../../checker/format/index.js";
import { limits } from "../../../checker/kernel/index.js";
import { bitsOf, type Contents, contentsOf } from "./contents.js";
import { bestCopies, type Copy } from "./copies.js";
import { ceilLg, elias } from "./costs.js";
import { coded, type Group, gathered, sharings } from "./pooling.js";
import type { Region } from "./regions.js";
import type { Text } from "./text.js";

export interface Plan extends Pick<Description, "pools" | "pieces"> {
  /** Within a bit for each pool. */
  estimate: number;
}

type Span = Copy | Region;

function cut(regions: readonly Region[], copies: readonly Copy[]): Span[] {
  const spans: Span[] = [];
  let [at, next] = [regions[0]!.at, 0];
  for (const region of regions) {
    const end = region.at + region.length;
    while (at < end) {
      const copy = copies[next];
      const span = copy?.at === at ? copies[next++]! : { ...region, at, length: Math.min(end, copy?.at ?? end) - at };
      spans.push(span);
      at += span.length;
    }
  }
  return spans;
}

/** Within the limit on pieces: the copies that save least go first, and with too many tensors all is taken as bytes. */
function spansOf(regions: readonly Region[], copies: readonly Copy[]): Span[] {
  const { at } = regions[0]!;
  const whole: Region = {
    at,
    length: regions.at(-1)!.at + regions.at(-1)!.length - at,
    width: 1,
    isTensor: false,
    kind: {},
  };
  for (let kept = copies; ; ) {
    const spans = cut(regions, kept);
    const excess = spans.length - inputLimits.pieces;
    if (excess <= 0) return spans;
    if (kept.length <= excess / 2) return cut([whole], bestCopies(copies, inputLimits.pieces / 2 - 1));
    kept = bestCopies(kept, kept.length - Math.max(Math.ceil(excess / 2), kept.length >> 6));
  }
}

/** A tally of more values than this is held only if it pays on its own. */
const MOST_IDLE_VALUES = 2 ** 12;

function* groupsIn(text: Text, spans: readonly Span[], splits: boolean): Generator<Group> {
  const kinds = new Map<object, Region[]>();
  for (const span of spans) {
    if ("from" in span) continue;
    if (!kinds.has(span.kind)) kinds.set(span.kind, []);
    kinds.get(span.kind)!.push(span);
  }
  for (const [kind, stretches] of kinds) {
    const length = stretches.reduce((total, stretch) => total + stretch.length, 0);
    function* chunks(): Generator<Uint8Array> {
      for (const stretch of stretches) yield* text.chunks(stretch);
    }
    const own = contentsOf(chunks(), length, stretches[0]!.width);
    const distinct = own.tally?.counts.size ?? Infinity;
    const isVaried = distinct > own.elements / 2;
    // Floats that all differ still share their exponents, which a tally of bytes can use.
    const bytes: Contents | undefined =
      splits && isVaried && own.v > 8 * own.width - 4 ? contentsOf(chunks(), length, 1) : undefined;
    const isIdle = distinct > MOST_IDLE_VALUES && bitsOf(own) >= bitsOf({ ...own, tally: undefined });
    yield { kinds: [kind], contents: bytes ?? (isIdle ? { ...own, tally: undefined } : own) };
  }
}

function planWith(text: Text, spans: readonly Span[], groups: readonly Group[]): Plan {
  const { tallied, bits } = coded(groups);
  const poolOf = new Map(groups.flatMap(({ kinds }, pool) => kinds.map((kind) => [kind, pool] as const)));
  const pieces: Plan["pieces"][number][] = [];
  let estimate = bits + elias(groups.length + 1);
  let [distance, count] = [text.start, 0];
  for (const [index, span] of spans.entries()) {
    if ("from" in span) {
      estimate += 2 + elias(span.length) + (span.at - span.from === distance ? 0 : ceilLg(span.at));
      distance = span.at - span.from;
      pieces.push({ from: String(span.from), length: String(span.length) });
      continue;
    }
    const [pool, next] = [poolOf.get(span.kind)!, spans[index + 1]];
    count += span.length / groups[pool]!.contents.width;
    if (next && "kind" in next && poolOf.get(next.kind) === pool) continue;
    estimate += 1 + elias(count) + ceilLg(groups.length);
    pieces.push({ pool, count: String(count) });
    count = 0;
  }
  const pools = groups.map((group) => ({ width: group.contents.width, tally: tallied.has(group) }));
  return { pools, pieces, estimate: estimate + elias(pieces.length) };
}

export const shorter = (a: Plan | undefined, b: Plan): Plan => (a && a.estimate <= b.estimate ? a : b);

export function planOf(text: Text, regions: readonly Region[], copies: readonly Copy[]): Plan {
  const spans = spansOf(regions, copies);
  const wide = spans.reduce((total, span) => total + ("kind" in span && span.width > 1 ? span.length : 0), 0);
  let best: Plan | undefined;
  for (const splits of wide > 0 && wide <= 2 * limits.rareElements ? [false, true] : [false]) {
    for (const groups of sharings(gathered(groupsIn(text, spans, splits))))
      best = shorter(best, planWith(text, spans, groups));
  }
  return best!;
}
