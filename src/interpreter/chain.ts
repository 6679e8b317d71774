/** Evaluates a Pfaffian chain by integrating its equations outward from 0. */
import type { Chain, Link, Polynomial } from "../../checker/format/index.js";
import { refuse } from "../base/errors.js";
import { parseRational, toNumber } from "../base/fraction.js";
import { indices } from "../program/shape.js";

/** u, and then each link's value. */
type State = number[];

const TOLERANCE = 1e-13;
const MOST_STEPS = 2_000_000;

const numberOf = (text: string): number => toNumber(parseRational(text));

class System {
  private readonly reals: Map<string, number>;
  private readonly names: string[];
  private readonly reciprocals: [number, (state: State) => number][];
  private readonly slopes: ((state: State) => number)[];
  readonly result: (state: State) => number;
  readonly initial: State;

  constructor({ reals, links, result }: Chain) {
    this.reals = new Map(reals.map(({ name, low, high }) => [name, (numberOf(low) + numberOf(high)) / 2]));
    this.names = ["u", ...links.map((link) => link.name)];
    this.reciprocals = links.flatMap((link, i) => (link.form === "reciprocal" ? [[i + 1, this.compile(link.a)]] : []));
    this.slopes = [() => 1, ...links.map((link, i) => this.slopeOf(link, i + 1))];
    this.result = this.compile(result);
    const initialOf = (link: Link): number =>
      link.form === "reciprocal" ? 0 : (this.reals.get(link.initial) ?? numberOf(link.initial));
    this.initial = this.withReciprocals([0, ...links.map(initialOf)]);
  }

  /** One classical Runge–Kutta step. */
  advance(state: State, h: number): State {
    const slope = (at: State): State => this.slopes.map((f) => f(at));
    const moved = (by: State, length: number): State =>
      this.withReciprocals(state.map((value, i) => value + length * by[i]!));
    const k1 = slope(state);
    const k2 = slope(moved(k1, h / 2));
    const k3 = slope(moved(k2, h / 2));
    const k4 = slope(moved(k3, h));
    return moved(
      k1.map((k, i) => (k + 2 * k2[i]! + 2 * k3[i]! + k4[i]!) / 6),
      h,
    );
  }

  /** A reciprocal link is computed from the others, not integrated. */
  private withReciprocals(state: State): State {
    for (const [index, divisor] of this.reciprocals) state[index] = 1 / divisor(state);
    return state;
  }

  private slopeOf(link: Link, own: number): (state: State) => number {
    if (link.form === "reciprocal") return () => 0;
    const a = this.compile(link.a);
    if (link.form === "linear") {
      const b = this.compile(link.b);
      return (state) => a(state) + b(state) * state[own]!;
    }
    const p = link.p.map(numberOf);
    return (state) => a(state) * p.reduceRight((sum, coefficient) => sum * state[own]! + coefficient, 0);
  }

  private compile(polynomial: Polynomial): (state: State) => number {
    const terms = polynomial.map(([coefficient, ...factors]) => ({
      scale: factors.reduce((scale, name) => scale * (this.reals.get(name) ?? 1), numberOf(coefficient!)),
      variables: factors.filter((name) => !this.reals.has(name)).map((name) => this.names.indexOf(name)),
    }));
    return (state) => terms.reduce((sum, term) => sum + term.variables.reduce((x, i) => x * state[i]!, term.scale), 0);
  }
}

/** Integrates to `target`, choosing each step's length by comparing one step with two of half the length. */
function integrate(system: System, from: State, target: number): State {
  let state = from;
  let h = Math.sign(target - from[0]!) * 0.01;
  for (let steps = 0; state[0] !== target; steps++) {
    if (steps > MOST_STEPS) refuse("unsupported", `A chain can't be integrated as far as ${target} in floating point.`);
    const isLast = Math.abs(h) >= Math.abs(target - state[0]!);
    if (isLast) h = target - state[0]!;
    const coarse = system.advance(state, h);
    const fine = system.advance(system.advance(state, h / 2), h / 2);
    const error = Math.max(...fine.map((value, i) => Math.abs(value - coarse[i]!) / (1e-6 + Math.abs(value))));
    if (error <= TOLERANCE) state = isLast ? fine.with(0, target) : fine;
    h *= Math.min(4, Math.max(0.2, 0.9 * (TOLERANCE / error) ** 0.2) || 0.2);
  }
  return state;
}

export function evaluateChain(chain: Chain, points: Float64Array): Float64Array {
  const system = new System(chain);
  const outward = indices(points.length)
    .filter((index) => Number.isFinite(points[index]))
    .sort((i, j) => Math.abs(points[i]!) - Math.abs(points[j]!));
  const reached = { left: system.initial, right: system.initial };
  const result = points.map(() => NaN);
  for (const index of outward) {
    const side = points[index]! < 0 ? "left" : "right";
    reached[side] = integrate(system, reached[side], points[index]!);
    result[index] = system.result(reached[side]);
  }
  return result;
}
