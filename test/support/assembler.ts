/** Writes certificates by hand, step by step, without the engine. */
import { createHash, generateKeyPairSync, sign } from "node:crypto";
import canonicalize from "canonicalize";
import closure from "../../rules/closure.json" with { type: "json" };
import gates from "../../rules/gates.json" with { type: "json" };

const ruleOf = (op) => Object.keys(closure).find((rule) => op in closure[rule].steps);

/** A step with no conclusions, as it stands in a definition. */
export const step = (id, op, premises = [], fields = {}) => ({ id, rule: ruleOf(op), op, premises, ...fields });

const WEAKEST = { range: "(-inf, inf)", finite: false, structure: "P(R_an)", degree: null };

class Sketch {
  definitions = [];
  derivation = [];
  #shapes = new Map();

  /**
   * Adds a top-level step and returns its id. `is` holds its conclusion, or a list of them. Whatever that leaves out is
   * the weakest statement, with the step's own `shape` or else its first premise's.
   */
  add(op, premises = [], { id = `s${this.derivation.length}`, is = {}, ...fields } = {}) {
    const shape = fields.shape ?? this.#shapes.get(premises[0]) ?? [];
    const conclusions = [is].flat().map((stated) => ({ shape, ...WEAKEST, ...stated }));
    this.#shapes.set(id, conclusions[0]?.shape);
    this.derivation.push(step(id, op, premises, { ...fields, conclusions }));
    return id;
  }

  input(shape = [1], fields = {}) {
    return this.add("input", [], { name: `x${this.derivation.length}`, type: "float32", shape, ...fields });
  }

  parameter(shape = [1], fields = {}) {
    return this.add("parameter", [], { name: `w${this.derivation.length}`, type: "float32", shape, ...fields });
  }

  constant(value, fields = {}) {
    return this.add("constant", [], { shape: [], values: [value], ...fields });
  }

  define(name, premises, steps, results = [steps.at(-1).id]) {
    this.definitions.push({ name, premises, steps, results });
    return name;
  }

  /** Copies in a standard gate, after those that it uses. */
  include(name) {
    if (this.definitions.some((definition) => definition.name === name)) return;
    const { definition } = structuredClone(gates.find((gate) => gate.definition.name === name));
    for (const inner of definition.steps) if (inner.op === "call") this.include(inner.definition);
    this.definitions.push(definition);
  }

  call(definition, premises, fields = {}) {
    if (gates.some((gate) => gate.definition.name === definition)) this.include(definition);
    return this.add("call", premises, { definition, ...fields });
  }

  /** x·W + b, for x of shape [1, n]. */
  linear(x, units) {
    const weights = this.parameter([this.#shapes.get(x)[1], units]);
    return this.add("add", [
      this.add("contract", [x, weights], { is: { shape: [1, units] } }),
      this.parameter([units]),
    ]);
  }

  /** A routing of one full tree of depth 1, unless `fields` says otherwise. */
  route(premises, fields = {}) {
    const size = "splits" in fields ? {} : { depth: 1 };
    const numeric = this.#shapes.get(premises[0])[0];
    const plain = { name: `t${this.derivation.length}`, numeric, categories: [], comparison: "<=", trees: 1, ...size };
    const is = { shape: [fields.trees ?? 1] };
    return this.add("route", premises, { ...plain, threshold: "float32", is, ...fields });
  }

  /** The proof whose one output is `output`, by default the last step, and whose task is by default binary. */
  proof({ output = this.derivation.at(-1).id, ...task } = {}) {
    const kind = task.kind ?? "binary";
    return {
      definitions: this.definitions,
      derivation: this.derivation,
      outputs: [{ name: "y", step: output }],
      task: { kind, output: "y", ...(kind === "binary" && { threshold: "0" }), ...task },
    };
  }
}

/** The proof that `write` sketches. If it returns an object, that is the task. */
export function assemble(write) {
  const sketch = new Sketch();
  const task = write(sketch);
  return sketch.proof(typeof task === "object" ? task : {});
}

/** A predicate that claims as little as it can, but for `claims`. The counts that must be exact come from `counts`. */
export function predicateOf(proof, counts, claims = {}, dims = {}) {
  return {
    import: {
      format: "sketch",
      version: "1",
      weights: false,
      options: { dims, frozen: [], trainable: [], ranges: [] },
    },
    ...proof,
    claims: {
      structure: "P(R_an)",
      parameters: `${counts.parameters}`,
      bits: `${counts.bits}`,
      conditions: ["literal", "frozen", "range", "partial", "fixed-point", "analytic", "loss"],
      epsilon: "0.05",
      delta: "0.05",
      dimension: { kind: counts.dimensionKind, bound: null, stages: [] },
      samples: { real: null, stages: [], stored: `1${"0".repeat(60)}` },
      ...claims,
    },
  };
}

const keys = generateKeyPairSync("ed25519");
export const publicKey = keys.publicKey.export({ type: "spki", format: "pem" });

/** The bytes of a certificate that is correctly signed for `publicKey`, whatever the predicate says. */
export function signed(predicate) {
  const statement = {
    _type: "https://in-toto.io/Statement/v1",
    subject: [{ name: "sketch.json", digest: { sha256: "0".repeat(64) }, annotations: { size: "1" } }],
    predicateType: "urn:tamecert:certificate:v3",
    predicate,
  };
  const type = "application/vnd.in-toto+json";
  const payload = canonicalize(statement);
  const message = Buffer.from(`DSSEv1 ${type.length} ${type} ${Buffer.byteLength(payload)} ${payload}`);
  const spki = keys.publicKey.export({ type: "spki", format: "der" });
  const keyid = createHash("sha256").update(spki).digest("hex");
  const sig = sign(null, message, keys.privateKey).toString("base64");
  return Buffer.from(JSON.stringify({ statement, signatures: [{ keyid, sig }] }));
}
