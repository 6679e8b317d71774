/** A study's interval on a sample, through the engine's own counting and the kernel's own rules. */
import type { LeafName, TestSet } from "../../checker/format/index.js";
import { leavesNeeded } from "../../checker/kernel/index.js";
import { summariseResults } from "../../checker/verdict/index.js";
import { deriveResults } from "../../src/claims/intervals/index.js";
import type { ModelRecords, Records } from "../../src/measure/records.js";
import { countLeaves } from "../../src/metrics/leaves.js";
import type { RowList } from "../../src/metrics/moments.js";
import { allRows, subgroupsOf } from "../../src/metrics/row-lists.js";
import type { Draw, Study } from "./populations.js";

export interface Ends {
  lower: number;
  upper: number;
}

function modelOf(scores: Float64Array): ModelRecords {
  const answers = Int8Array.from(scores, (score) => Number(score > 0.5));
  return { outcomes: { answers, values: scores, "score 1": scores }, scale: "probability", places: [0, 1] };
}

function recordsOf(draws: readonly Draw[], isWeighted: boolean): Records {
  const rows = draws.flat();
  const codes = Int32Array.from(rows, ({ group }) => group);
  const size = draws[0]!.length;
  return {
    rows: rows.length,
    labels: Int8Array.from(rows, ({ label }) => label),
    model: modelOf(Float64Array.from(rows, ({ score }) => score)),
    champion: modelOf(Float64Array.from(rows, ({ old }) => old)),
    subgroups: new Map([["group", { name: "group", codes, values: ["a", "b"], order: [0, 1], isLabel: false }]]),
    units: size > 1 ? Int32Array.from(rows, (_, row) => row - (row % size)) : undefined,
    weights: isWeighted ? Float64Array.from(rows, ({ weight }) => weight) : undefined,
  };
}

export function intervalOf({ metric, plan = {} }: Study, draws: readonly Draw[], delta: string): Ends {
  const records = recordsOf(draws, plan.weight !== undefined);
  const all = allRows(records);
  const subgroups = metric.by && subgroupsOf(records, all, metric.by);
  const test = {
    examples: String(records.rows),
    tries: "1",
    units: records.units && String(draws.length),
    classes: ["0", "1"],
    groupings: subgroups ? [subgroups.grouping] : [],
    champion: { files: [], answer: { from: "scores" as const }, cautions: [] },
  };
  const setting = { plan, delta, test };
  const rowsOf = ({ group }: LeafName): RowList => (group ? subgroups!.lists[group[1]]! : all);
  const leaves = countLeaves(records, leavesNeeded([metric], setting), rowsOf, Number(plan.scale));
  const results = deriveResults([metric], setting, leaves);
  const { lower, upper } = summariseResults({ ...test, leaves, results } as unknown as TestSet, plan, delta)[0]!;
  return { lower: lower ?? -Infinity, upper: upper ?? Infinity };
}
