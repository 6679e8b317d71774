/** Reads nodes and expressions, given the file's dimensions and own gates. */
import { plural } from "../../../checker/base/index.js";
import { isRecord } from "../../base/json.js";
import { quoted, suggestion } from "../../base/wording.js";
import { nodeFields } from "./common.js";
import type { Expression } from "./expression.js";
import { type Reader, readFields } from "./fields.js";
import type { Body, Call, Gate, GraphNode } from "./gate.js";
import { gates } from "./gates/index.js";
import { keyOf, nearest } from "./names.js";
import { mapAll, type Place } from "./place.js";
import { parse } from "./syntax.js";

type Titled = Pick<Call, "title" | "gate">;

const builtIn = Object.entries<Gate>(gates).flatMap(([title, gate]) =>
  [title, ...gate.aliases].map((name) => [name, { title, gate }] as const),
);

/** In an expression a hyphen is a minus, except in a call of a gate such as leaky-relu. */
const HYPHENATED = /(?<![\w.]|\w-)[A-Za-z_][\w.]*(?:-[\w.]+)+/g;

function demandArity({ title, gate }: Titled, count: number, place: Place): void {
  const [least, most] = gate.arity;
  if (count >= least && count <= most) return;
  const wanted = least === most ? `${least}` : most === Infinity ? `${least} or more` : `${least} or ${most}`;
  place.fail(`gives ${quoted(title)} ${plural(count, "input")}, and it takes ${wanted}.`);
}

export class FileReader implements Reader {
  private readonly names: string[];
  private readonly gates: Map<string, Titled>;

  /** An own gate hides a built-in one of its name, so that no later gate changes what a file means. */
  constructor(
    private readonly dimensions: ReadonlyMap<string, number> = new Map(),
    own: ReadonlyMap<string, Gate> = new Map(),
  ) {
    const all = [...builtIn, ...[...own].map(([title, gate]) => [title, { title, gate }] as const)];
    this.names = all.map(([name]) => name);
    this.gates = new Map(all.map(([name, titled]) => [keyOf(name), titled]));
  }

  dimension(name: string, place: Place): number {
    const hint = (): string => suggestion(name, [...this.dimensions.keys()]) || ' Declare it in "dimensions".';
    return this.dimensions.get(name) ?? place.fail(`names ${quoted(name)}, which is not a dimension.${hint()}`);
  }

  body(nodes: readonly unknown[], place: Place): Body {
    if (nodes.length === 0) place.fail("must hold at least one node.");
    return mapAll(nodes, (node, index) => this.node(node, index, place.at(index)));
  }

  expression(text: string, place: Place): Expression {
    const words = text.match(HYPHENATED) ?? [];
    const joined = text.replace(HYPHENATED, (word, at: number) =>
      text[at + word.length] === "(" && this.gates.has(keyOf(word)) ? word.replaceAll("-", "_") : word,
    );
    const syntax = parse(joined, place, (spelled, options, inputs): Call => {
      const titled = this.gate(spelled, place);
      demandArity(titled, inputs, place);
      return { ...titled, spelled, place, values: readFields(titled.gate.fields, options, place.at(spelled), this) };
    });
    return { syntax, place, hyphenated: words };
  }

  private gate(name: string, place: Place): Titled {
    const found = this.gates.get(keyOf(name));
    if (found) return found;
    const shown = name.slice(0, 80);
    const hint = nearest(shown, this.names);
    return place.fail(`names ${quoted(shown)}, which is not a gate.${hint} \`tamecert gates\` lists them all.`);
  }

  private node(written: unknown, index: number, place: Place): GraphNode {
    const { gate } = place.check({ expects: "an object", is: isRecord }, written) as Record<string, string>;
    const spelled = place.at("gate").check(nodeFields.gate.kind, gate)!;
    const titled = this.gate(spelled, place.at("gate"));
    const values = readFields({ ...titled.gate.fields, ...nodeFields }, written, place, this);
    const { name = String(index), share, type, range } = values;
    const inputs = typeof values.inputs === "string" ? [values.inputs] : values.inputs;
    demandArity(titled, inputs?.length ?? Math.min(1, titled.gate.arity[1]), place.at("inputs"));
    if (share !== undefined && (type ?? range))
      place.fail('shares its parameters, so it can\'t set "type" or "range".');
    return { ...titled, spelled, place, values, name, inputs, share, type, range };
  }
}
