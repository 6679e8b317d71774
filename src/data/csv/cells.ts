/**
 * Finds the cells of a CSV file's rows in its bytes (RFC 4180). A library would make a string of each, which takes
 * several times as long as pandas needs for the whole file. The tests compare this with csv-parse.
 */
import { MOST_ROW_BYTES, refuseLargeRow, rowOf, shown, unreadable } from "../part.js";
import type { Head } from "./head.js";

const TAB = 9;
const LF = 10;
const CR = 13;
const SPACE = 32;
const QUOTE = 34;
const BACKSLASH = 92;

/** Results of `closingQuote` other than a position. */
const UNFINISHED = -1;
const LITERAL = -2;

export class Cells {
  bytes: Buffer = Buffer.alloc(0);
  /** The start and end of each cell, row after row, without its quotes. */
  spans: Int32Array = new Int32Array(2 ** 16);
  /** Each row's number as a spreadsheet shows it, which counts the header and empty rows. */
  numbers: number[] = [];
  /** The first row that has a line break inside quotes. */
  firstFolded?: number;
  readonly width: number;
  private readonly separator: number;
  private row: number;
  /** The places in `spans` of this row's cells that have doubled quotes. */
  private escaped: number[] = [];

  constructor(
    private readonly name: string,
    head: Head,
  ) {
    this.width = head.names.length;
    this.separator = head.separator.charCodeAt(0);
    this.row = head.rows + 1;
  }

  /** Takes the whole rows from `start` on, and returns where they end. */
  scan(bytes: Buffer, start: number, isLast: boolean): number {
    this.bytes = bytes;
    this.numbers = [];
    // A CR at the very end may be half of a CRLF.
    const end = 1 + Math.max(bytes.lastIndexOf(LF), bytes.subarray(0, -1).lastIndexOf(CR));
    let at = start;
    while (at < end) {
      const next = this.scanRow(bytes, at, end);
      if (next === UNFINISHED) break;
      if (next - at > MOST_ROW_BYTES) refuseLargeRow(this.place());
      at = next;
      this.row++;
    }
    if (isLast && at < bytes.length)
      unreadable(this.place(), `a quote is never closed, in ${this.shownFrom(at)}. Close it, or double it.`);
    if (bytes.length - at > MOST_ROW_BYTES) refuseLargeRow(this.place(), "Look for a quote that isn't closed.");
    return at;
  }

  private scanRow(bytes: Buffer, from: number, end: number): number {
    const { separator, width } = this;
    const first = 2 * width * this.numbers.length;
    const full = first + 2 * width;
    if (full > this.spans.length) this.grow(2 * full);
    const { spans } = this;
    let slot = first;
    let at = from;
    let byte = 0;
    let filled = 0;
    do {
      let start = at;
      byte = bytes[at]!;
      while (byte === SPACE && separator !== SPACE) byte = bytes[++at]!;
      let stop = byte === QUOTE ? this.closingQuote(at, end, slot) : LITERAL;
      if (stop === UNFINISHED) {
        this.escaped.length = 0;
        return UNFINISHED;
      }
      if (stop !== LITERAL) {
        start = at + 1;
        at = stop;
      }
      const content = stop === LITERAL ? at : start;
      while (byte !== separator && (byte > CR || (byte !== LF && byte !== CR))) byte = bytes[++at]!;
      if (stop === LITERAL) stop = at;
      filled |= stop - content;
      if (slot < full) {
        spans[slot] = start;
        spans[slot + 1] = stop;
      }
      slot += 2;
      at++;
    } while (byte === separator);
    if (filled !== 0 && slot !== full) this.checkMisfit(from, at, (slot - first) / 2);
    else if (filled !== 0) this.numbers.push(this.row);
    if (this.escaped.length > 0) this.undouble();
    return byte === CR && bytes[at] === LF ? at + 1 : at;
  }

  private closingQuote(open: number, end: number, slot: number): number {
    const { bytes, separator } = this;
    let [isEscaped, isFolded, separators] = [false, false, 0];
    let at = open + 1;
    for (; at < end; at++) {
      const byte = bytes[at]!;
      if (byte === QUOTE) {
        if (bytes[at + 1] !== QUOTE) break;
        isEscaped = true;
        at++;
      } else if (byte === separator) separators++;
      else if (byte === LF || byte === CR) isFolded = true;
    }
    if (at >= end) return UNFINISHED;
    let after = at + 1;
    while (bytes[after] === SPACE && separator !== SPACE) after++;
    const endsCell = bytes[after] === separator || bytes[after] === LF || bytes[after] === CR;
    // Many TSV files use no quoting, so a text there may simply begin with a quotation.
    if (!endsCell && separator === TAB && !isFolded && separators === 0 && bytes[at - 1] !== BACKSLASH) return LITERAL;
    if (!endsCell || (separator === TAB && isFolded && separators >= this.width - 1)) {
      const wayOut = 'Put the whole cell in quotes, and write each quote inside it twice (""), not as \\".';
      unreadable(
        this.place(),
        `the quote that opens ${this.shownFrom(open)} doesn't close at its cell's end. ${wayOut}`,
      );
    }
    if (isFolded) this.firstFolded ??= this.row;
    if (isEscaped) this.escaped.push(slot);
    return at;
  }

  /** Halves doubled quotes in place, which is safe once the row is known to be whole. */
  private undouble(): void {
    const { bytes, spans } = this;
    for (const slot of this.escaped.splice(0)) {
      let to = spans[slot]!;
      for (let at = to; at < spans[slot + 1]!; at += bytes[to - 1] === QUOTE ? 2 : 1) bytes[to++] = bytes[at]!;
      spans[slot + 1] = to;
    }
  }

  private checkMisfit(from: number, to: number, cells: number): void {
    // DOS ends a file with Ctrl-Z.
    if (this.bytes.toString("latin1", from, to).replace("\x1a", "").trim() === "") return;
    const wayOut =
      cells < this.width
        ? "Give it a cell for each column, or delete it if it is no example."
        : "Put quotes around a cell that holds the separator.";
    const count = `${cells} ${cells === 1 ? "cell" : "cells"}`;
    unreadable(this.place(), `it has ${count}, and the header has ${this.width}: ${this.shownFrom(from)}. ${wayOut}`);
  }

  private grow(length: number): void {
    const spans = new Int32Array(length);
    spans.set(this.spans);
    this.spans = spans;
  }

  private place(): string {
    return rowOf(this.name, this.row);
  }

  private shownFrom(at: number): string {
    return shown(this.bytes.toString("utf8", at, at + 256).split(/[\r\n]/)[0]!);
  }
}
