/**
 * JSON that every reader must understand alike. `JSON.parse` decides the grammar; a scan before it enforces the limits
 * and finds what that would pass over in silence.
 */
import { Rejection } from "../base/rejection.js";
import { inputLimits } from "../format/limits.js";

export interface Json {
  value: Record<string, unknown>;
  /** The first thing that two readers might take differently. It matters only if this is a certificate at all. */
  ambiguity: string | undefined;
}

export function readJsonObject(bytes: Uint8Array): Json {
  demandObjectStart(bytes);
  demandAtMost(bytes.length, inputLimits.bytes, "bytes");
  const text = orUnreadable("UTF-8 text", () => new TextDecoder("utf-8", { fatal: true }).decode(bytes));
  const ambiguity = new Scan(text).run();
  return { value: parse(text) as Json["value"], ambiguity };
}

export const notACertificate = (why: string): Rejection =>
  new Rejection("unreadable", `This is not a certificate: ${why}.`);

function demandAtMost(count: number, limit: number, what: string): void {
  if (count > limit) throw new Rejection("limit", `The certificate passes the limit of ${limit} ${what}.`);
}

/** Tells a model or a key from a certificate by its first bytes, whatever its size. */
function demandObjectStart(bytes: Uint8Array): void {
  if (bytes.length === 0) throw notACertificate("it is empty");
  if (isUtf16(bytes)) throw new Rejection("unreadable", "The certificate is UTF-16 text. Save it as UTF-8.");
  const head = new TextDecoder().decode(bytes.subarray(0, 1024));
  if (!/^[ \t\r\n]*(\{|$)/.test(head)) throw notACertificate("it is not a JSON object");
}

export const isUtf16 = ([first, second]: Uint8Array): boolean =>
  (first === 0xff && second === 0xfe) || (first === 0xfe && second === 0xff);

const malformed = (kind: string): Rejection => notACertificate(`it is not complete, valid ${kind}`);

function orUnreadable<T>(kind: string, read: () => T): T {
  try {
    return read();
  } catch {
    throw malformed(kind);
  }
}

const parse = (text: string): unknown => orUnreadable("JSON", () => JSON.parse(text));

const significant = (digits: string): string => digits.replace(/[eE].*|[-.]/g, "").replace(/^0+|0+$/g, "");

/** Whether a JSON number denotes exactly an integer below 2^53, as `12`, `12.0` and `1.2e1` do. */
function isExactInteger(token: string): boolean {
  const value = Number(token);
  if (!Number.isSafeInteger(value) || Object.is(value, -0)) return false;
  return token === String(value) || significant(token) === significant(String(value));
}

const NUMBER = /[-+.eE0-9]*/y;
const PLAIN = /[^"\\]*/y;
const LONE_SURROGATE = /\p{Surrogate}/u;

/** What two readers might take differently in JSON whose numbers need not be integers, such as a repeated key. */
export const ambiguityIn = (text: string): string | undefined => new Scan(text, false).run();

class Scan {
  private position = 0;
  private values = 0;
  private scalars = 0;
  private lastString = "";
  private ambiguity: string | undefined;
  /** The keys so far of each open object; `null` for an open array. */
  private readonly open: (Set<string> | null)[] = [];

  constructor(
    private readonly text: string,
    private readonly needsIntegers = true,
  ) {}

  run(): string | undefined {
    const { text } = this;
    while (this.position < text.length) {
      const character = text[this.position++]!;
      if (character === " " || character === "\n") continue;
      if (character === '"') this.string();
      else if (character === ":") this.key();
      else if (character === ",") this.count();
      else if (character === "{") this.enter(new Set());
      else if (character === "[") this.enter(null);
      else if (character === "}" || character === "]") this.open.pop();
      else if (character === "-" || (character >= "0" && character <= "9")) this.number();
    }
    return this.ambiguity;
  }

  /** Where the run of characters that starts at `from` ends. */
  private skip(run: RegExp, from: number): number {
    run.lastIndex = from;
    return run.test(this.text) ? run.lastIndex : from;
  }

  private count(): void {
    demandAtMost(++this.values, inputLimits.values, "JSON values");
  }

  private enter(keys: Set<string> | null): void {
    this.count();
    demandAtMost(this.open.push(keys), inputLimits.nesting, "levels of nesting");
  }

  /** A value has at most one key, so any more strings and numbers lack their commas, and would escape the count. */
  private scalar(): void {
    if (++this.scalars > 2 * this.values) throw malformed("JSON");
  }

  private string(): void {
    this.scalar();
    const { text, position: start } = this;
    let end = this.skip(PLAIN, start);
    const escaped = text[end] === "\\";
    while (text[end] === "\\") end = this.skip(PLAIN, end + 2);
    this.position = end + 1;
    // An escape takes up to six characters. Only an envelope's payload may be longer.
    if (this.lastString !== "payload") demandAtMost((end - start) / 6, inputLimits.text, "characters in a string");
    this.lastString = escaped ? (parse(text.slice(start - 1, end + 1)) as string) : text.slice(start, end);
    if (escaped && LONE_SURROGATE.test(this.lastString)) this.ambiguity ??= "a string holds half of a surrogate pair";
  }

  private key(): void {
    const keys = this.open.at(-1);
    const key = this.lastString;
    if (!keys) return;
    if (keys.has(key)) this.ambiguity ??= `an object has the key "${key.slice(0, 80)}" twice`;
    if (key === "__proto__") this.ambiguity ??= 'an object has the key "__proto__"';
    demandAtMost(keys.add(key).size, inputLimits.keysInObject, "keys in one object");
  }

  private number(): void {
    this.scalar();
    const start = this.position - 1;
    this.position = this.skip(NUMBER, start);
    const token = this.text.slice(start, this.position);
    demandAtMost(token.length, inputLimits.digits, "characters in a number");
    if (this.needsIntegers && !isExactInteger(token))
      this.ambiguity ??= `the number ${token} is not an integer below 2^53`;
  }
}
