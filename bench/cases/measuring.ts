/** `evaluate` on large data, against the few lines of Python that would do the same. */
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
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

const MOST_BYTES_A_ROW = 16;

export const tenMillion: Case = (workshop) =>
  LIBRARIES.map((library): Result => {
    const model = booster(workshop, library, 20);
    const trial = (rows: number): Trial => evaluate(model, table(workshop, rows), "label", rows);
    const [usage, once] = sideBySide([trial(10 * MILLION), trial(MILLION)], workshop.method);
    // Nine million more rows, at so many bytes each, are nine times so many megabytes.
    const megabytes = Math.floor((once.megabytes ?? 0) + 9 * MOST_BYTES_A_ROW);
    return {
      work: `evaluate 20 ${library.name} trees on ten million CSV rows`,
      usage,
      baseline: { name: "a million rows", usage: once },
      targets: { timeRatio: 10, megabytes },
    };
  });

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
  if (!hasNativeRuntime()) throw new Skipped("it needs the package onnxruntime-node, as docs/measuring.md says");
  return fashionIn(workshop, "native", { timeRatio: 1.3 });
};

/** It has no target, and its ratio is only reported. */
export const fashionEmbedded: Case = (workshop) => fashionIn(workshop, "embedded", { timeRatio: Infinity });
