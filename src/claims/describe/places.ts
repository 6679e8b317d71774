/** Remembers, in bounded memory, where in the source some bytes have stood before. Each answer is only a guess. */
import { ceilLg } from "./costs.js";
import type { Region } from "./regions.js";
import { CHUNK, type Stretch, type Text } from "./text.js";

/** A block is known by this many bytes, and a word by that many. */
export const BLOCK = 24;
const WORD = 4;
const MOST_BLOCKS = 2 ** 21;
const MOST_WORDS = 2 ** 21;
const WORDS_TRIED = 24;
const TENSORS_TRIED = 4;

const mix = (hash: number, byte: number): number => Math.imul(hash ^ byte, 0x9e3779b1) ^ (hash >>> 15);

/** A hash table of the latest positions, in which each leads to the one before it with the same key. */
class Chains {
  private readonly heads: Int32Array;
  private readonly keys: Int32Array;
  private readonly earlier: Int32Array;
  private readonly positions: Float64Array;
  private readonly bits: number;
  private count = 0;

  constructor(capacity: number) {
    this.bits = Math.max(8, ceilLg(capacity));
    const size = 2 ** this.bits;
    [this.heads, this.keys, this.earlier] = [new Int32Array(size), new Int32Array(size), new Int32Array(size)];
    this.positions = new Float64Array(size);
  }

  add(key: number, position: number): void {
    const [slot, head] = [++this.count & (this.keys.length - 1), key >>> (32 - this.bits)];
    this.keys[slot] = key;
    this.positions[slot] = position;
    this.earlier[slot] = this.heads[head]!;
    this.heads[head] = this.count;
  }

  find(key: number, tries: number, into: number[]): void {
    const size = this.keys.length;
    let entry = this.heads[key >>> (32 - this.bits)]!;
    for (let left = tries; left > 0 && entry > 0 && entry > this.count - size; left--) {
      const slot = entry & (size - 1);
      if (this.keys[slot] === key) into.push(this.positions[slot]!);
      entry = this.earlier[slot]!;
    }
  }
}

export class Places {
  /** A block is remembered once in this many bytes, so a match is found by trying as many positions in a row. */
  readonly stride: number;
  private readonly blocks: Chains;
  private readonly words: Chains;
  private readonly tensors = new Map<number, number[]>();

  constructor(
    private readonly text: Text,
    regions: readonly Region[],
  ) {
    this.stride = 8 * Math.ceil(text.end / MOST_BLOCKS / 8);
    this.blocks = new Chains(Math.min(MOST_BLOCKS, Math.ceil(text.end / this.stride)));
    const textBytes = regions.reduce((total, { length, isTensor }) => total + (isTensor ? 0 : length), 0);
    this.words = new Chains(Math.min(MOST_WORDS, textBytes));
  }

  addBlocks({ at, length }: Stretch): void {
    const { stride, text } = this;
    const end = Math.min(at + length, text.end - BLOCK + 1);
    for (let first = stride * Math.ceil(at / stride); first < end; first += stride * Math.ceil(CHUNK / stride)) {
      const span = Math.min(CHUNK, end - first);
      const bytes = text.read(first, span + BLOCK - 1);
      for (let offset = 0; offset < span; offset += stride) {
        let key = 1;
        for (let index = 0; index < BLOCK; index++) key = mix(key, bytes[offset + index]!);
        this.blocks.add(key, first + offset);
      }
    }
  }

  addWord(at: number): void {
    if (at + WORD <= this.text.end) this.words.add(this.keyOf(at, WORD), at);
  }

  /** Of the reference. Where they don't all fit, those of the shortest regions are kept: headers, graphs and configs. */
  addWords(regions: readonly Region[]): void {
    let room = MOST_WORDS / 2;
    for (const { at, length } of regions.filter(({ isTensor }) => !isTensor).sort((a, b) => a.length - b.length)) {
      for (let offset = 0; offset < length && room > 0; offset++, room--) this.addWord(at + offset);
    }
  }

  addTensor(region: Region): void {
    const key = this.keyOfTensor(region);
    this.tensors.set(key, [...(this.tensors.get(key) ?? []), region.at].slice(0, TENSORS_TRIED));
  }

  findBlock(at: number, into: number[]): void {
    if (at + BLOCK <= this.text.end) this.blocks.find(this.keyOf(at, BLOCK), 4, into);
  }

  findWord(at: number, into: number[]): void {
    if (at + WORD <= this.text.end) this.words.find(this.keyOf(at, WORD), WORDS_TRIED, into);
  }

  findTensor(region: Region, into: number[]): void {
    into.push(...(this.tensors.get(this.keyOfTensor(region)) ?? []));
  }

  private keyOfTensor({ at, length }: Region): number {
    const some = Math.min(length, 64);
    const starts = [at, at + Math.floor((length - some) / 2), at + length - some];
    return starts.reduce((key, start) => mix(key, this.keyOf(start, some)), length | 0);
  }

  private keyOf(at: number, length: number): number {
    let key = 1;
    for (let index = 0; index < length; index++) key = mix(key, this.text.byteAt(at + index));
    return key;
  }
}
