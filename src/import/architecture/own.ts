/** Gates that a file defines for itself: as an expression, as nodes, a Pfaffian chain, a power series or a declared function. */
import type { Chain } from "../../../checker/format/index.js";
import { quoted } from "../../base/wording.js";
import { declaredAnalytic, series } from "../../layers/analytic.js";
import { isBounded } from "../../program/facts/range.js";
import type { Tensor } from "../../program/tensor.js";
import { chainFields, compileChain } from "./chain.js";
import { description, storageFields } from "./common.js";
import { evaluate } from "./expression.js";
import { defaulted, optional, type Reader, readFields, required, type Values } from "./fields.js";
import { type Gate, type GateInputs, gate } from "./gate.js";
import { parameterFields } from "./gates/leaves.js";
import { body, expression, list, name, named, range, record } from "./kinds.js";
import type { Place } from "./place.js";
import { compileSeries, seriesFields } from "./series.js";
import type { Site } from "./site.js";

const signature = {
  description,
  inputs: defaulted(list(name), ["x"], "The names by which it reads its inputs."),
  parameters: optional(
    named(name, record({ ...parameterFields, ...storageFields })),
    "Its own parameters, made afresh at each use.",
  ),
};

const MOST_ARGUMENTS = 256;

export const ownForms = {
  expression: { ...signature, expression: required(expression, "Its value.") },
  nodes: { ...signature, nodes: required(body, "Its nodes. The last gives its value.") },
  chain: { description, ...chainFields },
  series: { description, series: required(record(seriesFields), "A power series whose terms have a rational ratio.") },
  analytic: {
    description,
    analytic: required(name, "The name of a function that is assumed analytic, as the certificate will show it."),
    inputs: defaulted(list(name, 1, MOST_ARGUMENTS), ["x"], "Its arguments."),
    domain: optional(
      list(range, 1, MOST_ARGUMENTS),
      "For each argument, the [low, high] around which it is analytic. By default the argument's range.",
    ),
  },
};

/** The gate's body sees its inputs and parameters, and nothing from outside. */
function enter(site: Site, tensors: GateInputs, { inputs, parameters }: Values<typeof signature>): Site {
  const weights = [...(parameters ?? [])].map(
    ([key, parameter]) => [key, site.weight(key, parameter.shape, parameter)] as const,
  );
  return site.seeing([...inputs.map((key, index) => [key, tensors[index]!] as const), ...weights]);
}

type Build = (site: Site, inputs: GateInputs) => Tensor;

function readDeclared({ analytic, inputs, domain }: Values<typeof ownForms.analytic>, place: Place): Build {
  if (domain && (domain.length !== inputs.length || !domain.every(isBounded))) {
    place
      .at("domain")
      .fail(`must have a [low, high] with two finite ends for each of its inputs, ${inputs.length} in all.`);
  }
  return (_, given) => declaredAnalytic(analytic, given, domain);
}

function readForm(written: Record<string, unknown>, place: Place, reader: Reader): Build {
  if ("expression" in written) {
    const own = readFields(ownForms.expression, written, place, reader);
    return (site, inputs) => evaluate(enter(site, inputs, own), own.expression);
  }
  if ("nodes" in written) {
    const own = readFields(ownForms.nodes, written, place, reader);
    return (site, inputs) => enter(site, inputs, own).run(own.nodes, inputs.length === 1 ? inputs[0] : undefined);
  }
  if ("series" in written) {
    const terms = compileSeries(readFields(ownForms.series, written, place, reader).series, place.at("series"));
    return (_, [u]) => series(u, terms);
  }
  if ("analytic" in written) return readDeclared(readFields(ownForms.analytic, written, place, reader), place);
  if (!("chain" in written))
    place.fail('must have an "expression", "nodes" or a "chain", or a "series" or "analytic".');
  const own = readFields(ownForms.chain, written, place, reader);
  let chain: Chain | undefined;
  return (_, [u]) => {
    chain ??= compileChain(own, place);
    return u.chain(chain);
  };
}

/** Own gates may call one another in any order, so all are declared before any is read. */
export class OwnGate {
  readonly gate: Gate;
  private build?: Build;
  private isBuilding = false;

  constructor(
    private readonly title: string,
    private readonly written: Record<string, unknown>,
    private readonly place: Place,
  ) {
    const count = Array.isArray(written.inputs) ? written.inputs.length : 1;
    this.gate = gate({ summary: title, arity: [count, count], build: (site, inputs) => this.apply(site, inputs) });
  }

  read(reader: Reader): void {
    this.build = readForm(this.written, this.place, reader);
  }

  private apply(site: Site, inputs: GateInputs): Tensor {
    if (this.isBuilding) {
      site.place.fail(`uses ${quoted(this.title)} inside itself. For a cycle, use "repeat" or "fixed-point".`);
    }
    this.isBuilding = true;
    try {
      return this.build!(site, inputs);
    } finally {
      this.isBuilding = false;
    }
  }
}
