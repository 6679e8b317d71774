/** The syntax of expressions and of a chain's polynomials: numbers, names, + - * / ^, brackets and calls. */
import { quoted } from "../../base/wording.js";
import type { Place } from "./place.js";

export type Operator = "+" | "-" | "*" | "/";

/** `C` is what a call becomes. */
export type Syntax<C> =
  | { is: "number"; text: string }
  | { is: "name"; name: string }
  | { is: "negation"; of: Syntax<C> }
  | { is: "power"; base: Syntax<C>; exponent: Syntax<C> }
  | { is: "series"; first: Syntax<C>; rest: readonly (readonly [Operator, Syntax<C>])[] }
  | { is: "call"; call: C; inputs: readonly Syntax<C>[] };

/** Reads a call from its gate's name, its `field=value` options and the number of its inputs. */
export type Caller<C> = (name: string, options: Record<string, unknown>, inputs: number) => C;

const TOKEN = /(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?|[\p{L}_][\p{L}\d_.]*|\*\*|"[^"]*"|'[^']*'|\S/gu;
const isNumber = (token: string): boolean => /^\.?\d/.test(token);
const isName = (token: string): boolean => /^[\p{L}_]/u.test(token);

const MOST_CHARACTERS = 10_000;
const MOST_NESTING = 24;

class Parser<C> {
  private readonly tokens: RegExpMatchArray[];
  private position = 0;
  private nesting = 0;

  constructor(
    text: string,
    private readonly place: Place,
    private readonly caller: Caller<C>,
  ) {
    this.tokens = [...text.matchAll(TOKEN)];
  }

  whole(): Syntax<C> {
    const result = this.sum();
    return this.peek() === "" ? result : this.fail("an operator such as * or +");
  }

  private sum(): Syntax<C> {
    return this.series(["+", "-"], () => this.series(["*", "/"], () => this.signed()));
  }

  private series(operators: readonly Operator[], operand: () => Syntax<C>): Syntax<C> {
    const first = operand();
    const rest: [Operator, Syntax<C>][] = [];
    while (operators.includes(this.peek() as Operator)) rest.push([this.next() as Operator, operand()]);
    return rest.length === 0 ? first : { is: "series", first, rest };
  }

  /** −a^b is −(a^b), and a^b^c is a^(b^c). */
  private signed(): Syntax<C> {
    if (++this.nesting > MOST_NESTING) this.place.fail(`is nested more than ${MOST_NESTING} deep.`, "limit");
    const result: Syntax<C> = this.take("-") ? { is: "negation", of: this.signed() } : this.power();
    this.nesting--;
    return result;
  }

  private power(): Syntax<C> {
    const base = this.atom();
    return this.take("^") || this.take("**") ? { is: "power", base, exponent: this.signed() } : base;
  }

  private atom(): Syntax<C> {
    if (isNumber(this.peek())) return { is: "number", text: this.number() };
    if (isName(this.peek())) {
      const name = this.next();
      return this.take("(") ? this.call(name) : { is: "name", name };
    }
    if (!this.take("(")) this.fail("a number, a name or (");
    const inner = this.sum();
    return this.take(")") ? inner : this.fail(")");
  }

  private call(name: string): Syntax<C> {
    const inputs: Syntax<C>[] = [];
    const options = new Map<string, unknown>();
    while (!this.take(")")) {
      if (inputs.length + options.size > 0 && !this.take(",")) this.fail(", or )");
      if (this.peek(1) !== "=") inputs.push(this.sum());
      else if (options.has(this.peek())) this.fail("another field");
      else options.set(this.next(), this.take("=") && this.option());
    }
    return { is: "call", call: this.caller(name, Object.fromEntries(options), inputs.length), inputs };
  }

  private option(): unknown {
    if (this.take("-")) return -Number(this.number());
    if (isNumber(this.peek())) return Number(this.number());
    if (/^(["']).*\1$/.test(this.peek())) return this.next().slice(1, -1);
    if (!isName(this.peek())) this.fail("a number or a word");
    const word = this.next();
    return word === "true" || word === "false" ? word === "true" : word;
  }

  private number(): string {
    return isNumber(this.peek()) && Number.isFinite(Number(this.peek())) ? this.next() : this.fail("a finite number");
  }

  private peek(ahead = 0): string {
    return this.tokens[this.position + ahead]?.[0] ?? "";
  }

  private next(): string {
    return this.tokens[this.position++]![0];
  }

  private take(token: string): boolean {
    const isNext = this.peek() === token;
    if (isNext) this.position++;
    return isNext;
  }

  private fail(wanted: string): never {
    const token = this.tokens[this.position];
    const found = token ? `has ${quoted(token[0].slice(0, 40))} at character ${token.index! + 1}` : "ends";
    return this.place.fail(`${found} where it needs ${wanted}.`);
  }
}

export function parse<C>(text: string, place: Place, caller: Caller<C>): Syntax<C> {
  if (text.length > MOST_CHARACTERS) place.fail(`is longer than ${MOST_CHARACTERS} characters.`, "limit");
  // Formulas copied from a page bring these signs with them.
  return new Parser(text.replaceAll("−", "-").replace(/[·×]/g, "*"), place, caller).whole();
}
