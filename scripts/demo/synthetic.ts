/** Made-up loans, and a logistic regression fitted to them. No row is about a real person. */
import { BinaryWriter, WireType } from "@bufbuild/protobuf/wire";

const FEATURES = ["income", "debt", "late_payments", "years_employed"];

interface Loan {
  features: number[];
  region: string;
  defaulted: number;
}

/** A Lehmer generator, so that the demo gives the same rows everywhere. */
function uniforms(seed: number): () => number {
  let state = seed;
  return () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
}

export function loans(count: number, seed: number): Loan[] {
  const uniform = uniforms(seed);
  const normal = (): number => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
  return Array.from({ length: count }, () => {
    const features = FEATURES.map(() => Number(normal().toFixed(3)));
    const [income, debt, late, employed] = features as [number, number, number, number];
    const region = uniform() < 0.7 ? "north" : "south";
    // The south is harder to predict, so its guarantee is weaker.
    const risk =
      2 * debt + 1.5 * late - 1.5 * income - 0.5 * employed - 1 + (region === "north" ? 0.7 : 1.5) * normal();
    return { features, region, defaulted: Number(risk > 0) };
  });
}

export const csvOf = (rows: readonly Loan[], prefix: string): string =>
  [
    ["loan_id", ...FEATURES, "region", "label"],
    ...rows.map(({ features, region, defaulted }, row) => [`${prefix}-${row + 1}`, ...features, region, defaulted]),
  ]
    .map((row) => `${row.join(",")}\n`)
    .join("");

const riskOf = (weights: readonly number[], features: readonly number[]): number =>
  1 / (1 + Math.exp(-[...features, 1].reduce((sum, value, at) => sum + value * weights[at]!, 0)));

export const scoresOf = (weights: readonly number[], rows: readonly Loan[], prefix: string): string =>
  `loan_id,score\n${rows.map(({ features }, row) => `${prefix}-${row + 1},${riskOf(weights, features).toFixed(7)}\n`).join("")}`;

/** By gradient descent. The last number is the bias. */
export function fit(rows: readonly Loan[]): number[] {
  let weights = new Array<number>(FEATURES.length + 1).fill(0);
  for (let step = 0; step < 200; step++) {
    const next = [...weights];
    for (const { features, defaulted } of rows) {
      const x = [...features, 1];
      const error = riskOf(weights, features) - defaulted;
      for (const [at, value] of x.entries()) next[at]! -= (2 * error * value) / rows.length;
    }
    weights = next;
  }
  return weights;
}

type Field = readonly [number, number | string | Uint8Array];

/** Field numbers are those of onnx.proto. */
function message(...fields: Field[]): Uint8Array {
  const writer = new BinaryWriter();
  for (const [field, value] of fields) {
    if (typeof value === "number") writer.tag(field, WireType.Varint).uint32(value);
    else writer.tag(field, WireType.LengthDelimited).bytes(typeof value === "string" ? Buffer.from(value) : value);
  }
  return writer.finish();
}

const FLOAT = 1;

export function modelOf(weights: readonly number[]): Uint8Array {
  const stored = (name: string, values: number[]): Field => [
    5,
    message([1, values.length], [1, 1], [2, FLOAT], [8, name], [9, new Uint8Array(Float32Array.from(values).buffer)]),
  ];
  const node = (op: string, output: string, ...inputs: string[]): Field => [
    1,
    message(...inputs.map((name): Field => [1, name]), [2, output], [4, op]),
  ];
  const rowsOf = (name: string, width: number): Uint8Array => {
    const shape = message([1, message([2, "batch"])], [1, message([1, width])]);
    return message([1, name], [2, message([1, message([1, FLOAT], [2, shape])])]);
  };
  const graph = message(
    node("Gemm", "score", "features", "weights", "bias"),
    node("Sigmoid", "risk", "score"),
    [2, "loans"],
    stored("weights", weights.slice(0, -1)),
    stored("bias", weights.slice(-1)),
    [11, rowsOf("features", FEATURES.length)],
    [12, rowsOf("risk", 1)],
  );
  return message([1, 8], [7, graph], [8, message([2, 17])]);
}
