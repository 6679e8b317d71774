/** Every certificate that differs from a given one in a single field. */
import closure from "../../rules/closure.json";

const RULES = new Map(
  Object.entries(closure).flatMap(([rule, { steps }]) => Object.keys(steps).map((op) => [op, rule])),
);

/** A string that is in one of these may become any other in it. */
const VOCABULARIES = [
  ["R_alg", "R_exp", "R_an", "R_Pfaff"],
  ["float64", "float32", "float16", "int32", "uint8", "choice:2", "choice:3", "choice:4"],
  ["vc", "graph", "pseudo"],
  ["binary", "multiclass", "regression"],
  ["literal", "frozen", "range", "fixed-point", "analytic"],
  ["std:relu", "std:sigmoid", "std:softmax", "std:erf"],
  ["<", "<="],
];
/** Steps with the same fields, so that a swap, with the rule to match, gets past the decoder. */
const LIKE_STEPS = [
  ["add", "multiply", "contract", "max"],
  ["negate", "abs", "step", "positive", "exp", "log", "reciprocal", "rsqrt", "sin", "reparameterise"],
  ["input", "parameter"],
  ["sum", "mean"],
  ["cumsum", "ranks", "argmax", "reduce-max"],
];
const RANGES = ["(-inf, inf)", "(0, inf)", "[0, 1]", "[-100, 100]"];

const others = (groups, value) => groups.find((group) => group.includes(value))?.filter((word) => word !== value) ?? [];

function stringsFor(text, ids) {
  if (/^\d+$/.test(text)) return [BigInt(text) - 1n, BigInt(text) + 1n, BigInt(text) / 2n].map(String).concat(null);
  if (text !== "" && Number.isFinite(Number(text))) return [text / 2, text * 2, -text, 0].map(String);
  if (/^[[(].*, .*[\])]$/.test(text)) return RANGES;
  return ids.includes(text) ? ids : [...others(VOCABULARIES, text), `${text}x`];
}

/** `undefined` removes the field, or the entry of a list. */
function replacementsFor(value, ids) {
  if (typeof value === "string") return stringsFor(value, ids);
  if (typeof value === "number") return [value - 1, value + 1];
  if (typeof value === "boolean") return [!value];
  if (value === null) return ["1", "1000000000"];
  if (Array.isArray(value)) return value.length > 0 ? [[...value, value.at(-1)], value.toReversed()] : [];
  return others(LIKE_STEPS, value.op).map((op) => ({ ...value, op, rule: RULES.get(op) }));
}

function replaced(parent, key, value) {
  if (Array.isArray(parent)) return value === undefined ? parent.toSpliced(key, 1) : parent.with(key, value);
  return { ...parent, [key]: value };
}

/** Yields `[what changed, the changed value]`. A reference may become any other id of its scope. */
export function* mutants(parent, path = "", scope = []) {
  if (typeof parent !== "object" || parent === null) return;
  const isList = Array.isArray(parent);
  for (const [key, value] of isList ? parent.entries() : Object.entries(parent)) {
    const ids = idsAt(parent, key, scope);
    for (const replacement of [undefined, ...replacementsFor(value, ids)]) {
      const text = JSON.stringify(replacement);
      if (text !== JSON.stringify(value)) yield [`${path}/${key} = ${text}`, replaced(parent, key, replacement)];
    }
    for (const [change, inner] of mutants(value, `${path}/${key}`, ids)) yield [change, replaced(parent, key, inner)];
  }
}

function idsAt(parent, key, scope) {
  const steps = parent.derivation ?? parent.steps;
  if (key === "id") return [];
  if (Array.isArray(steps)) return [...(parent.premises ?? []), ...steps.map(({ id }) => id)];
  return scope;
}
