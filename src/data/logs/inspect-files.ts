/** The two files that Inspect writes, each as a stream of samples and a header (inspect_ai/log/_recorders). */
import { refuse } from "../../base/errors.js";
import { decodeText, parseJson } from "../../base/json.js";
import type { Source } from "../../base/source.js";
import { quoted } from "../../base/wording.js";
import { seekable } from "../bytes.js";
import { inMib, unreadable } from "../table.js";
import { textOf } from "../text.js";
import { contentOf, type Member, membersOf } from "../zip.js";

/** An agent's transcript is far longer than a row of a table. */
const MOST_SAMPLE_BYTES = 2 ** 27;

export interface InspectFile {
  samples(): AsyncIterable<unknown>;
  /** Everything else. It may be asked for once all samples have been read. */
  header(): unknown;
}

function demandModest(name: string, size: number): void {
  if (size <= MOST_SAMPLE_BYTES) return;
  const problem = `a log's header, and each of its samples, may unpack to at most ${inMib(MOST_SAMPLE_BYTES)}.`;
  refuse("limit", `${quoted(name)}: ${problem} Run the task without logging images or model calls.`, name);
}

const refuseCutShort = (name: string): never =>
  unreadable(quoted(name), "the run is not finished, or was cut short. Let it finish, or use inspect eval-retry.");

export async function archiveOf(file: Source): Promise<InspectFile> {
  const source = await seekable(file);
  // A sample that was logged again is there twice, and Inspect reads the later one.
  const members = new Map((await membersOf(source)).map((member) => [member.name, member]));
  const read = async (member: Member): Promise<unknown> => {
    demandModest(source.name, Math.max(member.size, member.packedSize));
    const name = `${source.name}/${member.name}`;
    return parseJson(decodeText(await contentOf(source, member), name), name);
  };
  const header = await read(members.get("header.json") ?? refuseCutShort(source.name));
  async function* samples(): AsyncGenerator<unknown> {
    for (const member of members.values()) if (/^samples\/.*\.json$/s.test(member.name)) yield await read(member);
  }
  return { samples, header: () => header };
}

const QUOTE = 34;
const BACKSLASH = 92;
const isOpening = (letter: number): boolean => letter === 91 || letter === 123;
const isClosing = (letter: number): boolean => letter === 93 || letter === 125;

/**
 * Cuts the items of the two long lists out of a log's JSON, by counting brackets. Libraries that stream JSON refuse the
 * bare NaN that Inspect writes. Each piece is then parsed as usual, which finds any fault in it.
 */
class Splitter {
  /** The text so far, with those lists empty. */
  header = "";
  sample = "";
  depth = 0;
  private list?: string;
  private isInString = false;
  private isEscaped = false;

  *samplesIn(text: string): Generator<string> {
    let from = 0;
    const keepUpTo = (end: number): void => {
      if (!this.list) this.header += text.slice(from, end);
      else if (this.list === "samples" && this.depth > 2) this.sample += text.slice(from, end);
      from = end;
    };
    for (let at = this.nextBracket(text, 0); at < text.length; at = this.nextBracket(text, at + 1)) {
      const opens = isOpening(text.charCodeAt(at));
      if (opens && this.depth === 1) {
        keepUpTo(at + 1);
        this.list = /"(samples|reductions)"\s*:\s*\[$/.exec(this.header.slice(-64))?.[1];
      } else if (this.list && this.depth === 2) {
        keepUpTo(at);
        if (!opens) this.list = undefined;
      } else if (this.list === "samples" && !opens && this.depth === 3) {
        keepUpTo(at + 1);
        yield this.sample;
        this.sample = "";
      }
      this.depth += opens ? 1 : -1;
    }
    keepUpTo(text.length);
  }

  private nextBracket(text: string, from: number): number {
    for (let at = from; at < text.length; at++) {
      const letter = text.charCodeAt(at);
      if (this.isEscaped) this.isEscaped = false;
      else if (letter === QUOTE) this.isInString = !this.isInString;
      else if (this.isInString) this.isEscaped = letter === BACKSLASH;
      else if (isOpening(letter) || isClosing(letter)) return at;
    }
    return text.length;
  }
}

export function jsonFileOf(source: Source): InspectFile {
  const { name } = source;
  let header = "";
  async function* samples(): AsyncGenerator<unknown> {
    const splitter = new Splitter();
    for await (const { text } of textOf(source)) {
      for (const sample of splitter.samplesIn(text)) yield parseJson(sample, name);
      demandModest(name, Math.max(splitter.header.length, splitter.sample.length));
    }
    if (splitter.depth > 0) refuseCutShort(name);
    header = splitter.header;
  }
  return { samples, header: () => parseJson(header, name) };
}
