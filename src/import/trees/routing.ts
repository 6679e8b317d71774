/** A forest's `route` step (docs/reference/trees.md, "What is counted"). */
import type { Routing } from "../../../checker/format/index.js";
import { refuse } from "../../base/errors.js";
import { grouped, quoted } from "../../base/wording.js";
import type { Draft } from "../../model/draft.js";
import { indices } from "../../program/shape.js";
import type { Tensor } from "../../program/tensor.js";
import type { Router } from "../../program/value.js";
import { damaged, type Forest, type Split } from "./forest.js";

/** How a library decides a split. */
export interface Dialect {
  comparison: "<" | "<=";
  threshold: "float32" | "float64";
  /** A feature's value as the splits see it. NaN is missing. */
  read(value: number, feature: number): number;
  /** The category of a value that was read. */
  code(value: number): number;
}

export interface RoutingPlan {
  /** Goes before the routing's name. */
  prefix: string;
  dialect: Dialect;
  /** The features that the file declares categorical, each with its number of codes, or 0 if the file doesn't say. */
  categorical: ReadonlyMap<number, number>;
  /** What `dialect.read` applies before the splits, and must be paid for. */
  scaler?: Routing["scaler"];
}

/** Rows of features, and which are missing; both [rows, features]. */
export interface Rows {
  values: Tensor;
  missing: Tensor;
  /** The mask that thresholds see, where it differs. */
  missingAsNumbers?: Tensor;
}

const MOST_CODES = 2 ** 20;
const MOST_CATEGORICAL = 2 ** 14;

const isCategorical = (split: Split): split is Split & { test: readonly number[] } => typeof split.test !== "number";

/** Which features the splits use depends on the sample. So unless the file declares them all, every feature counts. */
function categoricalFeatures({ at, features, splits }: Forest, declared: RoutingPlan["categorical"]): number[] {
  const isDeclared = splits.every((split) => !isCategorical(split) || declared.has(split.feature));
  if ((isDeclared ? declared.size : features) > MOST_CATEGORICAL) {
    refuse("limit", `${quoted(at)} has categorical splits among over ${grouped(MOST_CATEGORICAL)} features.`, at);
  }
  return isDeclared ? [...declared.keys()].sort((a, b) => a - b) : indices(features);
}

function numberOfCodes({ at, splits }: Forest, declared: RoutingPlan["categorical"]): number {
  let codes = [...declared.values()].reduce((most, count) => Math.max(most, count), 1);
  for (const set of new Set(splits.filter(isCategorical).map((split) => split.test))) {
    for (const code of set) {
      if (!Number.isInteger(code) || code < 0) damaged(at, `a split lists the category ${code}`);
      codes = Math.max(codes, code + 1);
    }
  }
  if (codes > MOST_CODES) {
    const message = `${quoted(at)} has category codes up to ${codes - 1}, and at most ${grouped(MOST_CODES)} codes are counted. Number the categories from 0, and train again.`;
    refuse("limit", message, at);
  }
  return codes;
}

/** Every feature as a number, and then the categorical ones again, in as few slices as will do. */
function withCategorical(numeric: Tensor, all: Tensor, categorical: readonly number[]): Tensor {
  const starts = indices(categorical.length).filter((i) => categorical[i - 1] !== categorical[i]! - 1);
  const runs = starts.map((i, run) => all.slice(1, categorical[i]!, (starts[run + 1] ?? categorical.length) - i));
  return numeric.builder.concatenate([numeric, ...runs], 1);
}

function routerOf({ roots, splits, features }: Forest, dialect: Dialect, categorical: readonly number[]): Router {
  const places = new Map(categorical.map((feature, index) => [feature, features + index]));
  const isStrict = dialect.comparison === "<";
  return (vector, missing) => {
    const seen = vector.map((value, i) => dialect.read(missing![i] ? NaN : value, categorical[i - features] ?? i));
    const passes = ({ feature, test, missingPasses }: Split): boolean => {
      const value = seen[typeof test === "number" ? feature : places.get(feature)!]!;
      if (Number.isNaN(value)) return missingPasses;
      if (typeof test !== "number") return test.includes(dialect.code(value));
      return isStrict ? value < test : value <= test;
    };
    return roots.map((root) => {
      let node = root;
      while (node >= 0) node = passes(splits[node]!) ? splits[node]!.yes : splits[node]!.no;
      return ~node;
    });
  };
}

/** The leaf that each row reaches in each tree: [rows, trees]. A routing reads one row, so each row has its own. */
export function routeRows(draft: Draft, forest: Forest, rows: Rows, plan: RoutingPlan): Tensor {
  const { dialect, scaler } = plan;
  const categorical = categoricalFeatures(forest, plan.categorical);
  const codes = categorical.length > 0 ? numberOfCodes(forest, plan.categorical) : 0;
  const routing: Routing = {
    name: `${plan.prefix}splits`,
    numeric: forest.features,
    categories: categorical.map(() => codes),
    comparison: dialect.comparison,
    threshold: dialect.threshold,
    trees: forest.roots.length,
    splits: forest.splits.length,
    ...(scaler && { scaler }),
  };
  const stored = { name: routing.name, type: dialect.threshold, shape: [forest.splits.length] };
  draft.ledger.list(stored, "parameter", "the routing pays for each split's feature, test and side for missing values");
  const values = withCategorical(rows.values, rows.values, categorical);
  const missing = withCategorical(rows.missingAsNumbers ?? rows.missing, rows.missing, categorical);
  const router = routerOf(forest, dialect, categorical);
  const reached = indices(values.dim(0)).map((row) => {
    const vector = (matrix: Tensor): Tensor => matrix.slice(0, row, 1).reshape([-1]);
    return draft.builder.route(routing, vector(values), vector(missing), router);
  });
  return draft.builder.concatenate(reached, 0).reshape([reached.length, -1]);
}
