/**
 * Checks that coqc accepts the export of each accept vector, and refuses that of each forged bound.
 * Usage: make -C proofs && npx tsx scripts/check-coq.ts
 */
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import {
  evidenceOf,
  type Metric,
  type MetricName,
  type Plan,
  type Statement,
  upgrade,
} from "../checker/format/index.js";
import { METRICS } from "../checker/kernel/index.js";
import { coqTheorems } from "../src/report/exports/coq/index.js";
import { planned } from "./vectors/planned.js";

const root = fileURLToPath(new URL("..", import.meta.url));
const readJson = (...path: string[]) => JSON.parse(readFileSync(join(root, "certificates", ...path), "utf8"));

/** Version 2's manifest doesn't say where a fault is. */
const FORGED_IN_VERSION_2 = [
  "test-bound-too-small",
  "tries-not-paid-for",
  "part-bound-too-small",
  "mean-loss-bound-too-small",
];

/** These ends are wider than the format allows. That makes them no less true, so Coq has nothing to refuse. */
const ONLY_TOO_WIDE = ["infinite-end-of-a-rate", "failed-goal-shown-as-undecided"];

interface Vector {
  file: string;
  valid: boolean;
  at?: string;
}

interface Case {
  name: string;
  source: string;
  isTrue: boolean;
}

function forgesBound({ file, at = "" }: Vector, folder: string): boolean {
  const isAmong = (names: string[]): boolean => names.some((name) => file === `reject/${name}.json`);
  if (folder === "vectors-v2") return isAmong(FORGED_IN_VERSION_2);
  return /^evidence\.test\.(.*\.)?(lower|upper|bound)$/.test(at) && !isAmong(ONLY_TOO_WIDE);
}

const casesIn = (folder: string): Case[] =>
  (readJson(folder, "manifest.json").vectors as Vector[])
    .filter((vector) => vector.valid || forgesBound(vector, folder))
    .flatMap(({ file, valid }) => {
      const statement: Statement = upgrade(readJson(folder, file).statement);
      if (!evidenceOf(statement)?.test) return [];
      return [{ name: `${folder}/${file}`, source: coqTheorems(statement), isTrue: valid }];
    });

const NEEDED_OPTIONS: Partial<Record<MetricName, Partial<Metric>>> = {
  "top-k": { k: 1 },
  within: { absolute: "2" },
  "pass-rate": { grade: "match" },
  "mean-grade": { grade: "match" },
};

/** The vectors have each rule, and these each metric: proofs/Metrics.v must build what rules/metrics.json does. */
function everyMetric(name: string, plan: Plan): Case[] {
  return (["binary", "regression"] as const).map((task) => {
    const metrics = Object.entries(METRICS).flatMap(([key, { tasks, versus, withPrevalence, refusesWeights }]) => {
      const isForRegression = !tasks.includes("multiclass");
      if (isForRegression !== (task === "regression") || (refusesWeights && plan.weight)) return [];
      const metric: Metric = { metric: key as MetricName, ...NEEDED_OPTIONS[key as MetricName] };
      const forms = withPrevalence ? [metric, { ...metric, prevalence: "0.02" }] : [metric];
      return versus ? forms.flatMap((form): Metric[] => [form, { ...form, versus: "champion" }]) : forms;
    });
    const statement = planned({ ...plan, ...(task === "regression" && { scale: "10" }), metrics }, { task, rows: 80 });
    return { name: `every ${task} metric ${name}`, source: coqTheorems(upgrade(statement)), isTrue: true };
  });
}

/** A bound that is tightened in the file: in the theorem alone, and in its proof too. */
function editsOf({ name, source }: Case): Case[] {
  const [, upper] = /^Theorem result_0 .* \(Some ([\d.]+)\)\.$/m.exec(source)!;
  const tighter = (Number(upper) - 1e-5).toFixed(7);
  return [
    { name: `${name}, with a theorem edited`, source: source.replace(upper!, tighter), isTrue: false },
    { name: `${name}, with its proof edited too`, source: source.replaceAll(upper!, tighter), isTrue: false },
  ];
}

/** What went wrong, if anything. A forgery must fail in a proof, and not for a slip such as in its syntax. */
function faultOf({ source, isTrue }: Case, folder: string): string | undefined {
  const file = join(folder, "Export.v");
  writeFileSync(file, source);
  const { status, stderr, error } = spawnSync("coqc", ["-Q", join(root, "proofs"), "Tamecert", file], {
    encoding: "utf8",
    timeout: 120_000,
  });
  if (error) throw new Error(`coqc did not finish: ${error.message}`);
  if (isTrue) return status === 0 ? undefined : `coqc refused it:\n${stderr}`;
  if (status === 0) return "coqc accepted it";
  const failsInProof = /"true = true"|expected to have type\s+"interval_follows/.test(stderr);
  return failsInProof ? undefined : `coqc refused it for another reason:\n${stderr}`;
}

const vectors = ["vectors-v3", "vectors-v2"].flatMap(casesIn);
const cases = [
  ...vectors,
  ...everyMetric("of rows", {}),
  ...everyMetric("of units", { unit: "household" }),
  ...everyMetric("with weights", { weight: { column: "weight", max: "4" } }),
  ...editsOf(vectors.find(({ name }) => name.endsWith("accept/rule-rate.json"))!),
];
const folder = mkdtempSync(join(tmpdir(), "tamecert-coq-"));
try {
  for (const each of cases) {
    const fault = faultOf(each, folder);
    console.log(`${fault ? "FAILED" : each.isTrue ? "accepted" : "refused"} ${each.name}${fault ? `: ${fault}` : ""}`);
    if (fault) process.exitCode = 1;
  }
} finally {
  rmSync(folder, { recursive: true });
}
