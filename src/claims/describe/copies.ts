/** Walks the model's text once, and takes each copy that saves more bits than it costs. */
import { inputLimits } from "../../../checker/format/index.js";
import { ceilLg, elias } from "./costs.js";
import { BLOCK, Places } from "./places.js";
import { type Price, priceIn } from "./prices.js";
import type { Region } from "./regions.js";
import { lastAtOrBefore, type Stretch, type Text } from "./text.js";

export interface Copy extends Stretch {
  from: number;
  /** The bits that it is thought to save. */
  gain: number;
}

/** About what it costs to take up a pool again after a copy. */
const RESUMING_BITS = 8;
/** Words are looked up at this many positions at most, by which time the limit on pieces is near. */
const MOST_WORD_SEARCHES = 2 ** 21;
/** Once nothing has matched for this long, the search starts to skip. A match is extended back over what was skipped. */
const PATIENCE = 2 ** 12;
const LONGEST_SKIP = 2 ** 18;
/** A copy this long is taken without looking whether the next position has a better one. */
const LONG = 64;
/** A match this long that isn't worth a copy, such as a run of a pool's commonest value, is not looked at again. */
const LONG_IN_VAIN = 2 ** 10;

/** The `most` that save most, in their order. */
export const bestCopies = (copies: readonly Copy[], most: number): Copy[] =>
  copies
    .toSorted((a, b) => b.gain - a.gain)
    .slice(0, most)
    .sort((a, b) => a.at - b.at);

export class CopyFinder {
  copies: Copy[] = [];
  private readonly places: Places;
  private readonly prices = new Map<Region, Price>();
  private wordSearches = 0;
  private passedOver = 0;
  /** The end of the last copy, and how far back its source lay. At first, that is the start of the reference. */
  private covered: number;
  private distance: number;
  /** The distance of the last long copy, to which the text often returns after an edit. */
  private home: number;

  /** A copy must save `thrift` times what it costs. */
  constructor(
    private readonly text: Text,
    reference: readonly Region[],
    private readonly regions: readonly Region[],
    private readonly thrift: number,
  ) {
    this.places = new Places(text, [...reference, ...regions]);
    this.places.addBlocks({ at: 0, length: text.start });
    this.places.addWords(reference);
    for (const region of reference) if (region.isTensor) this.places.addTensor(region);
    this.covered = this.distance = this.home = text.start;
  }

  /** Each region of the model, in order. */
  search(region: Region): void {
    const { places } = this;
    const end = region.at + region.length;
    let at = Math.max(region.at, this.covered);
    let [indexed, tried] = [at, 0];
    while (at < end) {
      const byWords = !region.isTensor && this.wordSearches++ < MOST_WORD_SEARCHES;
      const copy = this.bestAt(at, region, byWords);
      const isBettered =
        copy &&
        byWords &&
        copy.length < LONG &&
        at + 1 < end &&
        (this.bestAt(at + 1, region, true)?.gain ?? 0) > copy.gain;
      let next = at + 1;
      if (copy && !isBettered) {
        this.take(copy);
        [next, tried] = [this.covered, 0];
      } else if (this.passedOver > next) {
        next = this.passedOver;
      } else if (!byWords && ++tried > PATIENCE + places.stride + BLOCK) {
        next += Math.min(LONGEST_SKIP, (at - Math.max(region.at, this.covered)) >>> 2);
        tried = PATIENCE;
      }
      if (byWords) for (let word = at; word < Math.min(next, at + LONG); word++) places.addWord(word);
      if (copy && !isBettered) {
        if (copy.at - indexed >= BLOCK) places.addBlocks({ at: indexed, length: copy.at - indexed });
        indexed = next;
      } else if (next - indexed >= PATIENCE || next >= end) {
        places.addBlocks({ at: indexed, length: Math.min(next, end) - indexed });
        indexed = next;
      }
      at = next;
    }
    if (region.isTensor) places.addTensor(region);
    this.prices.clear();
  }

  private take(copy: Copy): void {
    this.copies.push(copy);
    if (this.copies.length > 2 * inputLimits.pieces) this.copies = bestCopies(this.copies, inputLimits.pieces);
    [this.covered, this.distance] = [copy.at + copy.length, copy.at - copy.from];
    if (copy.length >= LONG && this.distance > 8) this.home = this.distance;
  }

  private bestAt(at: number, region: Region, byWords: boolean): Copy | undefined {
    const isAligned = (at - region.at) % region.width === 0;
    // The element before is the source of a run.
    const sources = isAligned ? [at - this.distance, at - this.home, at - region.width] : [];
    if (region.isTensor && at === region.at) this.places.findTensor(region, sources);
    this.places.findBlock(at, sources);
    if (byWords) this.places.findWord(at, sources);
    let best: Copy | undefined;
    for (let index = 0; index < sources.length; index++) {
      const from = sources[index]!;
      if (from < 0 || from >= at || this.text.byteAt(from) !== this.text.byteAt(at)) continue;
      const copy = sources.indexOf(from) === index ? this.copyThrough(at, from) : undefined;
      if (copy && copy.gain > (best?.gain ?? 0)) best = copy;
      if (copy && copy.gain <= 0 && copy.length >= LONG_IN_VAIN)
        this.passedOver = Math.max(this.passedOver, copy.at + copy.length);
    }
    return best;
  }

  /** The longest copy of whole elements that holds `through`. */
  private copyThrough(through: number, source: number): Copy | undefined {
    const { text, regions } = this;
    const start = through - text.equalBefore(through, source, through - this.covered);
    const stop = through + text.equalAfter(through, source);
    const [first, last] = [lastAtOrBefore(regions, start), lastAtOrBefore(regions, stop - 1)];
    const [opening, closing] = [regions[first]!, regions[last]!];
    const at = opening.at + opening.width * Math.ceil((start - opening.at) / opening.width);
    const end = stop - ((stop - closing.at) % closing.width);
    if (end <= through || end <= at) return undefined;

    const distance = through - source;
    // Leaving the usual distance inside a tensor means paying to come back to it.
    const addresses =
      distance === this.distance ? 0 : closing.isTensor && text.start > 0 && end < closing.at + closing.length ? 2 : 1;
    const splits = Number(at > opening.at && at > this.covered) + Number(end < closing.at + closing.length) - 1;
    const cost = 2 + elias(end - at) + addresses * ceilLg(at) + splits * RESUMING_BITS;
    let saved = (last - first) * RESUMING_BITS;
    for (let index = first; index <= last; index++) {
      const region = regions[index]!;
      const from = Math.max(at, region.at);
      const length = Math.min(end, region.at + region.length) - from;
      if (length > 0) saved += index - first < 3 ? this.priceOf(region)({ at: from, length }) : 4 * length;
    }
    return { at, from: at - distance, length: end - at, gain: saved - this.thrift * cost };
  }

  private priceOf(region: Region): Price {
    if (!this.prices.has(region)) this.prices.set(region, priceIn(this.text, region));
    return this.prices.get(region)!;
  }
}
