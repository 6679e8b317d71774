/** Compiles a gate that is written as differential equations to the chain of docs/reference/format.md. */
import type { Chain, Link } from "../../../checker/format/index.js";
import type { Fraction } from "../../../checker/kernel/index.js";
import { isLess, showFraction } from "../../base/fraction.js";
import { listed, quoted } from "../../base/wording.js";
import { optional, required, type Values } from "./fields.js";
import { either, list, matching, named, real, record, text } from "./kinds.js";
import type { Place } from "./place.js";
import { constantOf, readPolynomial, written } from "./polynomial.js";
import { type Initial, totalLink } from "./totality.js";

const symbol = matching("a name of letters, digits and _ that starts with a letter", /^[A-Za-z]\w{0,63}$/);
export const exact = either(real, text);
const MOST_LINKS = 32;

export const linkFields = {
  name: required(symbol, "What later links and the result call this function."),
  derivative: optional(exact, "Its derivative: a polynomial in x, the reals, earlier links and itself."),
  initial: optional(exact, "Its value at x = 0: a number, a fraction, or a real's name."),
  reciprocal: optional(text, "Instead of those two: the positive polynomial of which it is the reciprocal."),
};

export const chainFields = {
  chain: required(list(record(linkFields), 1, MOST_LINKS), "The links of a Pfaffian chain in x, in order."),
  reals: optional(named(symbol, list(exact, 2, 2)), "Irrational coefficients, each as [low, high]."),
  result: optional(text, "The gate's value: a polynomial in x, the reals and the links. By default the last link."),
};

type Enclosure = Omit<Initial, "text">;

export function numberAt(value: string | number, place: Place): Fraction {
  const noNames = (name: string): never => place.fail(`must be a number or a fraction, not ${quoted(name)}.`);
  return constantOf(readPolynomial(value, place, noNames))!;
}

class Compiler {
  /** The format calls the argument u, and the manual x. Either will do. */
  private readonly names = new Map([
    ["x", "u"],
    ["u", "u"],
  ]);
  private readonly reals = new Map<string, Enclosure>();

  real(name: string, ends: readonly (string | number)[], place: Place): Chain["reals"][number] {
    const [low, high] = ends.map((end, index) => numberAt(end, place.at(index))) as [Fraction, Fraction];
    if (isLess(high, low)) place.fail("has its low end above its high end.");
    this.declare(name, place);
    this.reals.set(name, { low, high });
    return { name, low: showFraction(low), high: showFraction(high) };
  }

  link({ name, derivative, initial, reciprocal }: Values<typeof linkFields>, place: Place): Link {
    if (reciprocal !== undefined && derivative === undefined && initial === undefined) {
      const a = written(this.polynomial(reciprocal, place.at("reciprocal")));
      this.declare(name, place.at("name"));
      return { name, form: "reciprocal", a };
    }
    if (reciprocal !== undefined || derivative === undefined || initial === undefined) {
      place.fail('must have either "derivative" and "initial", or "reciprocal".');
    }
    this.declare(name, place.at("name"));
    const terms = this.polynomial(derivative, place.at("derivative"));
    const link = totalLink(name, terms, this.initial(initial, place.at("initial")));
    if (typeof link !== "string") return link;
    return place.fail(`(${quoted(name)}) is not total by any rule: ${link}.`, "unprovable");
  }

  polynomial(value: string | number, place: Place): ReturnType<typeof readPolynomial> {
    const known = (): string => listed([...this.names.keys()].filter((name) => name !== "u").map(quoted));
    const resolve = (name: string): string =>
      this.names.get(name) ??
      place.fail(`names ${quoted(name)}, but a chain is triangular, and here there is only ${known()}.`);
    return readPolynomial(value, place, resolve);
  }

  private initial(value: string | number, place: Place): Initial {
    const enclosure = typeof value === "string" && this.reals.get(value);
    if (enclosure) return { text: value, ...enclosure };
    const exactly = numberAt(value, place);
    return { text: showFraction(exactly), low: exactly, high: exactly };
  }

  private declare(name: string, place: Place): void {
    if (this.names.has(name)) place.fail(`can't be ${quoted(name)}, which is the argument or is used already.`);
    this.names.set(name, name);
  }
}

export function compileChain({ chain, reals, result }: Values<typeof chainFields>, place: Place): Chain {
  const compiler = new Compiler();
  return {
    reals: [...(reals ?? [])].map(([name, ends]) => compiler.real(name, ends, place.at("reals").at(name))),
    links: chain.map((link, index) => compiler.link(link, place.at("chain").at(index))),
    result: written(compiler.polynomial(result ?? chain.at(-1)!.name, place.at("result"))),
  };
}
