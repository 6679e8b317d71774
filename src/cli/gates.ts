/** The gate library. Each structure and cost is derived by importing a network of that one gate. */
import type { StructureName } from "../../checker/format/index.js";
import { allSteps } from "../derive/blame.js";
import { VERSION } from "../import/architecture/file.js";
import type { Gate } from "../import/architecture/gate.js";
import { families } from "../import/architecture/gates/index.js";
import { type Sample, samples } from "../import/architecture/samples.js";
import { loadModel } from "../import/index.js";
import { type Cost, type Facts, structureName } from "../program/facts/facts.js";
import { splitsOf } from "../program/facts/rules.js";
import { indices, type Shape, showShape, sizeOf } from "../program/shape.js";

export interface GateListing {
  name: string;
  family: string;
  summary: string;
  aliases: readonly string[];
  structure: StructureName;
  /** The input shapes and fields that the counts are for. */
  sample: { shapes: Shape[]; fields: object };
  chainLength: number;
  variables: number;
  tests: number;
  guards: number;
  parameters: number;
}

const LISTED = "listed";

/** Whatever no parameter moves is free, so the gate is given parameters as its inputs. */
function networkOf(gate: string, { operands, fields }: Sample): object {
  const leaves = operands.map(({ isData, ...leaf }, index) => ({ isData, leaf, name: `operand${index}` }));
  const data = leaves.filter(({ isData }) => isData).map(({ name, leaf }) => [name, leaf]);
  const moved = leaves.filter(({ isData }) => !isData).map(({ name, leaf }) => ({ name, gate: "parameter", ...leaf }));
  return {
    tamecert: VERSION,
    inputs: { unused: { shape: [1] }, ...Object.fromEntries(data) },
    nodes: [...moved, { name: LISTED, gate, inputs: leaves.map(({ name }) => name), ...fields }],
  };
}

function parametersOf({ operation, shape }: Facts): number {
  return operation.op === "route" ? Number(splitsOf(operation)) : operation.op === "parameter" ? sizeOf(shape) : 0;
}

function listingOf(name: string, { summary, aliases, arity }: Gate, family: string): GateListing {
  const sample: Sample = samples[name as keyof typeof samples] ?? {
    operands: indices(arity[0]).map(() => ({ shape: [1] })),
  };
  const { program } = loadModel(new TextEncoder().encode(JSON.stringify(networkOf(name, sample))));
  const result = program.outputs[0]!.node.facts;
  const steps = allSteps([result]).filter(({ site }) => site.startsWith(LISTED));
  const total = (count: (step: Facts) => number): number => steps.reduce((sum, step) => sum + count(step), 0);
  const cost = (field: keyof Cost): number => total((step) => Number(step.cost[field] ?? 0));
  return {
    name,
    family,
    summary,
    aliases,
    structure: structureName(result.structure),
    sample: { shapes: sample.operands.map(({ shape }) => shape), fields: sample.fields ?? {} },
    chainLength: cost("links"),
    variables: cost("variables"),
    tests: cost("tests"),
    guards: cost("guards"),
    parameters: total(parametersOf),
  };
}

export function gatesJson(): { ok: true; gates: GateListing[] } {
  const gates = Object.entries(families).flatMap(([family, members]) =>
    Object.entries<Gate>(members).map(([name, gate]) => listingOf(name, gate, family)),
  );
  return { ok: true, gates };
}

function showSample({ shapes, fields }: GateListing["sample"]): string {
  const inputs = shapes.every((shape) => sizeOf(shape) === 1) ? [] : shapes.map(showShape);
  const settings = Object.entries(fields).map(([key, value]) =>
    Array.isArray(value) && value[0]?.gate ? `${key}=${value[0].gate}` : `${key}=${JSON.stringify(value)}`,
  );
  return [...inputs, ...settings].join(" ");
}

const HEADINGS = ["structure", "chain", "variables", "tests", "guards", "parameters", "counted on"];
const LEGEND = `Counts are for one number, or for the shapes and fields shown. "chain" is the Pfaffian chain's length.
A gate costs nothing where no trainable real value is upstream of it. docs/reference/architecture.md lists each gate's fields.`;

export function gatesText(): string {
  const { gates } = gatesJson();
  const width = Math.max(...gates.map(({ name }) => name.length)) + 2;
  const line = (first: string, [structure, ...rest]: readonly (string | number)[]): string => {
    const counts = rest.slice(0, -1).map((count, index) => String(count).padStart(HEADINGS[index + 1]!.length));
    return [first.padEnd(width), String(structure).padEnd(9), ...counts, rest.at(-1)].join("  ").trimEnd();
  };
  const row = (gate: GateListing): string => {
    const { structure, chainLength, variables, tests, guards, parameters, sample } = gate;
    return line(`  ${gate.name}`, [structure, chainLength, variables, tests, guards, parameters, showSample(sample)]);
  };
  const sections = Object.keys(families).map((family) =>
    [line(family, HEADINGS), ...gates.filter((gate) => gate.family === family).map(row)].join("\n"),
  );
  return [...sections, LEGEND].join("\n\n");
}
