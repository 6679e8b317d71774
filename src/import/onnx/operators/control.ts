/** Subgraphs. A branch on data is a select between both branches, and a loop is unrolled, one composition a trip. */

import { grouped } from "../../../base/wording.js";
import { flipped } from "../../../layers/indexing.js";
import { pick, stack } from "../../../layers/shaping.js";
import { indices, sameShape } from "../../../program/shape.js";
import type { Tensor } from "../../../program/tensor.js";
import { NodeRefusal } from "../attributes.js";
import type { Call } from "../call.js";
import type { Switch } from "../inputs.js";
import type { Graph } from "../proto/model.js";
import { heldAs, SELECTION } from "../roles/role.js";
import type { OperatorTable } from "../table.js";
import { isEmpty, knownTerm, type Term } from "../term.js";
import { inputIndices, maskedTerm } from "./elementwise.js";
import { chosen } from "./logic.js";

/** For a loop whose condition decides, at import, when it ends. */
const MOST_OPEN_TRIPS = 1024;

function trip(node: Call, body: Graph, count: number, inputs: readonly Term[]): Term[] {
  return node.builder.compose(`${node.op.toLowerCase()}-body`, `${node.name}[${count}]`, () =>
    node.runSubgraph(body, inputs),
  );
}

/** A condition's value if the data doesn't decide it, or else its steps. */
function decided(node: Call, condition: Term): boolean | Tensor {
  const asked = node.over([condition]);
  const known = condition.tensor?.isStatic
    ? asked.numbers(0, SELECTION)
    : asked.fixedValues(0, heldAs("condition", "a condition"));
  return known ? known[0] !== 0 : asked.mask(0).reshape([]);
}

/** Undefined if the two can't be told apart by a select, as when their shapes differ. */
function either(node: Call, condition: Tensor, a: Term, b: Term): Term | undefined {
  if (a === b) return a;
  if (a.differsByBranch || b.differsByBranch) return undefined;
  if (!sameShape(a.shape, b.shape) || [a, b].some(({ items, selection }) => items || selection)) return undefined;
  const pair = node.over([a, b]);
  return isEmpty(a) ? a : maskedTerm(pair, chosen(condition, pair.masked(0), pair.masked(1)));
}

function needsData(node: Call, condition: Term): never {
  node.demandFeedsOf(condition);
  return node.unsupported("its condition depends on the data, and decides the shape of a result or when to stop");
}

/** A branch's results, or why its shapes don't fit at these dimensions, so that a runtime would stop in it. */
function attempted(node: Call, graph: Graph, flag: Switch): Term[] | NodeRefusal {
  try {
    return node.runSubgraph(graph, []);
  } catch (error) {
    if (!(error instanceof NodeRefusal)) throw error;
    if (flag.narrowed !== undefined) flag.pin(flag.narrowed);
    if (error.problems.every(({ code }) => code === "unreadable")) return error;
    node.demandFeedsOf(node.input(0));
    throw error;
  }
}

/** A merged decoder's two branches may need different dimensions. If only one fits, the switch is pinned to it. */
function bothBranches(node: Call, then: Graph, otherwise: Graph, flag?: Switch): [Term[], Term[]] {
  if (!flag) return [node.runSubgraph(then, []), node.runSubgraph(otherwise, [])];
  const [a, b] = [attempted(node, then, flag), attempted(node, otherwise, flag)];
  if (a instanceof NodeRefusal && b instanceof NodeRefusal) throw a;
  return a instanceof NodeRefusal ? flag.pin(false) : b instanceof NodeRefusal ? flag.pin(true) : [a, b];
}

function branch(node: Call): Term[] {
  const [then, otherwise, flag] = [node.graph("then_branch"), node.graph("else_branch"), node.switchAt(0)];
  const condition = flag?.pinned ?? decided(node, node.input(0));
  if (typeof condition === "boolean") return node.runSubgraph(condition ? then : otherwise, []);
  const [a, b] = bothBranches(node, then, otherwise, flag);
  if (a.length !== b.length) node.invalid("its branches differ in their number of outputs");
  const differing = ({ type }: Term): Term => {
    if (!flag || node.site.scope.parent || node.site.scope.given) return needsData(node, node.input(0));
    node.demandFeedsOf(node.input(0));
    return flag.narrowed === undefined ? { type, shape: [], differsByBranch: true } : flag.pin(flag.narrowed);
  };
  return a.map((term, at) => either(node, condition, term, b[at]!) ?? differing(term));
}

/** One output of every trip, along a new axis. */
function stacked(node: Call, trips: readonly Term[][], output: number, axis = 0): Term {
  if (trips.length === 0) node.unsupported("it makes no trip, so the shape of what it collects is unknown");
  const each = node.over(trips.map((results) => results[output] ?? node.invalid("its body has too few outputs")));
  if (each.site.inputs.some((term) => term!.selection))
    node.unsupported("it collects tensors whose shapes depend on the data");
  return node.typed(
    stack(
      trips.map((_, at) => each.tensor(at)),
      axis,
    ),
    each.type(0),
  );
}

/** A loop as it is unrolled. Once its condition depends on the data, every trip is made, and a select drops the late ones. */
class Unrolling {
  readonly trips: Term[][] = [];
  states: Term[];
  private condition: Term;
  private running?: Tensor;
  private readonly body: Graph;
  private readonly most: number;

  constructor(private readonly node: Call) {
    this.body = node.graph("body");
    this.most = node.has(0) ? node.number(0) : Infinity;
    this.condition = node.site.inputs[1] ?? knownTerm([1], [], "bool");
    this.states = inputIndices(node)
      .slice(2)
      .map((index) => node.input(index));
    if (this.body.outputs.length <= this.states.length) node.invalid("its body has too few outputs");
  }

  goesOn(): boolean {
    if (this.trips.length >= this.most) return false;
    const { node } = this;
    const answer = decided(node, this.condition);
    if (answer === true) return true;
    if (!node.has(1)) node.unsupported("it has no condition, and runtimes differ on whether its body's ends it");
    if (answer === false) return false;
    const collects = node.site.usages.some((usage, output) => usage && output >= this.states.length);
    if (collects || this.most > MOST_OPEN_TRIPS) needsData(node, this.condition);
    this.running = this.running?.mul(answer) ?? answer;
    return true;
  }

  makeTrip(): void {
    const { node, running, trips } = this;
    const counter = knownTerm([trips.length], [], "int64", { isPositional: true, isRanged: true });
    const [next, ...results] = trip(node, this.body, trips.length, [counter, this.condition, ...this.states]);
    this.states = this.states.map((state, at) =>
      running ? (either(node, running, results[at]!, state) ?? needsData(node, this.condition)) : results[at]!,
    );
    trips.push(results);
    this.demandEnd(next!);
    this.condition = next!;
  }

  /** Refuses a loop that would run too long. A stored or unchanged condition stays true, so the trips left are known. */
  private demandEnd({ constant }: Term): void {
    const isSteady = constant?.known?.[0] === 1 && (constant === this.condition.constant || constant.origin.leaf);
    if (isSteady) this.node.demandRoom(this.body, this.most - this.trips.length);
    else if (this.trips.length > MOST_OPEN_TRIPS)
      this.node.refuse("limit", `has not ended after ${grouped(MOST_OPEN_TRIPS)} trips`);
  }
}

function loop(node: Call): (Term | undefined)[] {
  const unrolling = new Unrolling(node);
  while (unrolling.goesOn()) unrolling.makeTrip();
  const { states, trips } = unrolling;
  return indices(node.outputCount).map((at) => states[at] ?? (node.wants(at) ? stacked(node, trips, at) : undefined));
}

function scan(node: Call): Term[] {
  const [body, scanned] = [node.graph("body"), node.int("num_scan_inputs")];
  const carried = node.inputCount - scanned;
  if (scanned < 1 || carried < 0 || body.outputs.length < carried)
    node.invalid("its num_scan_inputs doesn't fit its inputs");
  const [inAxes, inTurns] = [node.ints("scan_input_axes", []), node.ints("scan_input_directions", [])];
  const [outAxes, outTurns] = [node.ints("scan_output_axes", []), node.ints("scan_output_directions", [])];
  const series = indices(scanned).map((at) => {
    const [u, axis] = [node.tensor(carried + at), inAxes[at] ?? 0];
    return { u: inTurns[at] ? flipped(u, axis) : u, axis, type: node.type(carried + at) };
  });
  const length = series[0]!.u.dim(series[0]!.axis);
  if (series.some(({ u, axis }) => u.dim(axis) !== length))
    node.invalid("the sequences that it scans differ in length");
  node.demandRoom(body, length);
  let states = indices(carried).map((index) => node.input(index));
  const trips = indices(length).map((count) => {
    const items = series.map(({ u, axis, type }) => node.typed(pick(u, axis, count), type));
    const results = trip(node, body, count, [...states, ...items]);
    states = results.slice(0, carried);
    return results;
  });
  const collected = (at: number): Term =>
    stacked(node, outTurns[at] ? trips.toReversed() : trips, carried + at, outAxes[at]);
  return [...states, ...indices(Math.max(node.outputCount - carried, 0)).map(collected)];
}

export const control: OperatorTable = { If: branch, Loop: loop, Scan: { 9: scan } };
