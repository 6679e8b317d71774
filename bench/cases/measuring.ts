/** `evaluate` on large data, against the few lines of Python that would do the same. */
import { existsSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { BYTES_A_ROW, writeTable } from "../inputs/table.js";
import { runOnce, sideBySide, type Trial } from "../measure.js";
import { demandModules, PYTHON } from "../python.js";
import type { Result } from "../results.js";
import { type Case, inProject, Skipped, tamecert, type Workshop } from "../workshop.js";

const MILLION = 1e6;
const LIBRARIES = [
  { module: "lightgbm", name: "LightGBM", suffix: "txt" },
  { module: "xgboost", name: "XGBoost", suffix: "json" },
] as const;
type Library = (typeof LIBRARIES)[number];

const python = (...words: string[]): Trial => ({ command: [PYTHON, inProject("bench/inputs/measuring.py"), ...words] });

const evaluate = (model: string, data: string, label: string, rows: number, ...flags: string[]): Trial => ({
  command: tamecert("evaluate", model, "--data", data, "--label", label, "--json", ...flags),
  prints: new RegExp(`"examples":\\s*"?${rows}\\b`),
});

const table = (workshop: Workshop, rows: number): string =>
  workshop.input(`table-${rows}.csv`, (path) => writeTable(path, rows), BYTES_A_ROW * rows);

function booster(workshop: Workshop, { module, suffix }: Library, rounds: number): string {
  demandModules("pandas", module);
  const data = table(workshop, MILLION);
  return workshop.input(`${module}-${rounds}.${suffix}`, (path) =>
    runOnce(python("train", module, `${rounds}`, data, path)),
  );
}

export const boosters: Case = (workshop) =>
  LIBRARIES.flatMap((library) =>
    [20, 500].map((rounds): Result => {
      const [model, data] = [booster(workshop, library, rounds), table(workshop, MILLION)];
      const trials = [
        evaluate(model, data, "label", MILLION),
        python("score_table", library.module, model, data),
      ] as const;
      const [usage, pandas] = sideBySide(trials, workshop.method);
      return {
        work: `evaluate ${rounds} ${library.name} trees on a million CSV rows`,
        usage,
        baseline: { name: `pandas and ${library.name}`, usage: pandas },
        targets: { timeRatio: 1.5, megabytes: 300 },
      };
    }),
  );

const METRICS = ["accuracy", "recall", "precision", "f1", "balanced-accuracy", "auc", "brier"];

function withSevenMetrics(workshop: Workshop, model: string, rows: number): Trial {
  const metrics = METRICS.flatMap((metric) => [{ metric }, { metric, by: ["region"] }, { metric, by: ["shift"] }]);
  const plan = workshop.input("plan.json", (path) =>
    writeFileSync(path, JSON.stringify({ tamecert: "plan/1", metrics })),
  );
  // The groups' columns are among the model's features, which it names.
  return evaluate(model, table(workshop, rows), "label", rows, "--plan", plan);
}

export const sevenMetrics: Case = (workshop) => {
  demandModules("sklearn");
  return [20, 100, 500].map((rounds): Result => {
    const model = booster(workshop, LIBRARIES[0], rounds);
    const baseline = python("seven_metrics", model, table(workshop, MILLION));
    const [usage, theirs] = sideBySide([withSevenMetrics(workshop, model, MILLION), baseline], workshop.method);
    return {
      work: `seven metrics, overall and by two columns, of ${rounds} LightGBM trees on a million CSV rows`,
      usage,
      baseline: { name: "pandas, LightGBM and scikit-learn, with no intervals", usage: theirs },
      targets: { timeRatio: 0.5, megabytes: 300 },
    };
  });
};

/** fairlearn takes minutes, so each runs once. The ratio is only reported. */
export const bootstrap: Case = (workshop) => {
  demandModules("fairlearn");
  const model = booster(workshop, LIBRARIES[0], 100);
  const { cpu } = workshop.method;
  const usage = runOnce(withSevenMetrics(workshop, model, MILLION), cpu);
  const theirs = runOnce(python("seven_metrics", model, table(workshop, MILLION), "bootstrap"), cpu);
  const baseline = { name: "fairlearn's bootstrap of only 10 resamples", usage: theirs };
  return [{ work: "seven metrics of 100 LightGBM trees", usage, baseline, targets: { timeRatio: Infinity } }];
};

/** Node's `--no-expose-wasm` leaves a booster the router that is written in TypeScript. The ratio is only reported. */
export const vectorRouter: Case = (workshop) =>
  [100, 500].map((rounds): Result => {
    const trial = evaluate(booster(workshop, LIBRARIES[0], rounds), table(workshop, MILLION), "label", MILLION);
    const [node, ...words] = trial.command;
    const without: Trial = { ...trial, command: [node, "--no-expose-wasm", ...words] };
    const [usage, plain] = sideBySide([trial, without], workshop.method);
    const work = `evaluate ${rounds} LightGBM trees on a million CSV rows`;
    return { work, usage, baseline: { name: "without WebAssembly", usage: plain }, targets: { timeRatio: Infinity } };
  });

export const wideTables: Case = (workshop) => {
  demandModules("pandas", "lightgbm", "xgboost");
  return LIBRARIES.map(({ name, suffix }): Result => {
    const trial = (columns: number): Trial => {
      const folder = workshop.input(`wide-${columns}`, (path) => runOnce(python("write_wide", `${columns}`, path)));
      return workshop.certify(join(folder, `model.${suffix}`), "--test", join(folder, "table.csv"));
    };
    const [usage, narrow] = sideBySide([trial(10_000), trial(1000)], workshop.method);
    const work = `certify ${name} on 200 rows of 10,000 columns`;
    return { work, usage, baseline: { name: "1,000 columns", usage: narrow }, targets: { timeRatio: 10 } };
  });
};

export const texts: Case = (workshop) => {
  demandModules("huggingface_hub", "onnx", "onnxruntime", "tokenizers");
  const folder = workshop.input("minilm", (path) => runOnce(python("write_texts", path)));
  const ours = evaluate(join(folder, "model.onnx"), join(folder, "texts.csv"), "label", 2000);
  const [usage, theirs] = sideBySide([ours, python("score_texts", folder)], workshop.method);
  const baseline = { name: "Python's `tokenizers` and `onnxruntime`", usage: theirs };
  return [{ work: "evaluate all-MiniLM-L6-v2 on 2,000 short texts", usage, baseline, targets: { timeRatio: 1.3 } }];
};

/** Nine million more rows, at so many bytes each, are nine times so many megabytes. */
const MOST_BYTES_A_ROW = 48;

export const tenMillion: Case = (workshop) => {
  const model = booster(workshop, LIBRARIES[0], 20);
  const trials = [withSevenMetrics(workshop, model, 10 * MILLION), withSevenMetrics(workshop, model, MILLION)] as const;
  const [usage, once] = sideBySide(trials, workshop.method);
  const targets = { timeRatio: 12, megabytes: Math.floor((once.megabytes ?? 0) + 9 * MOST_BYTES_A_ROW) };
  return [
    {
      work: "seven metrics on ten million CSV rows",
      usage,
      baseline: { name: "a million rows", usage: once },
      targets,
    },
  ];
};

const FASHION = "/usr/share/datasets/fashion-mnist";
const FASHION_ROWS = 60_000;

function hasNativeRuntime(): boolean {
  try {
    return Boolean(createRequire(import.meta.url).resolve("onnxruntime-node"));
  } catch {
    return false;
  }
}

function fashionIn(workshop: Workshop, runtime: "native" | "embedded", targets: Result["targets"]): Result[] {
  if (!existsSync(FASHION)) throw new Skipped("it needs Debian's dataset-fashion-mnist");
  demandModules("numpy", "onnxruntime");
  const model = inProject("bench/inputs/fashion-cnn.onnx");
  const data = workshop.input("fashion.npz", (path) => runOnce(python("pack_images", FASHION, path)));
  const trials = [
    evaluate(model, data, "y", FASHION_ROWS, "--runtime", runtime),
    python("score_images", model, data),
  ] as const;
  const [usage, theirs] = sideBySide(trials, workshop.method);
  const work = `evaluate a small CNN on 60,000 Fashion-MNIST images, ${runtime} runtime`;
  return [{ work, usage, baseline: { name: "Python's `onnxruntime`", usage: theirs }, targets }];
}

export const fashionNative: Case = (workshop) => {
  if (!hasNativeRuntime()) throw new Skipped("it needs the optional package onnxruntime-node");
  return fashionIn(workshop, "native", { timeRatio: 1.3 });
};

/** It has no target, and its ratio is only reported. */
export const fashionEmbedded: Case = (workshop) => fashionIn(workshop, "embedded", { timeRatio: Infinity });
