export type RealType = "float64" | "float32" | "float16" | "bfloat16" | "float8" | "float4";
export type DiscreteType = `${"int" | "uint"}${2 | 4 | 8 | 16 | 32 | 64}` | "bool" | `choice:${number}`;

/** A leaf's type, as in docs/reference/format.md. `choice:N` has the N integers from 0. */
export type ElementType = RealType | DiscreteType;

export const isReal = (type: string): boolean => type.includes("float");

/** The least and greatest value of a discrete type. */
export function integerBounds(type: string): [bigint, bigint] {
  if (type === "bool") return [0n, 1n];
  if (type.startsWith("choice:")) return [0n, BigInt(type.slice("choice:".length)) - 1n];
  const count = 1n << BigInt(type.replace(/^u?int/, ""));
  return type.startsWith("u") ? [0n, count - 1n] : [-count / 2n, count / 2n - 1n];
}
