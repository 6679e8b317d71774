/** The guarantee that `compress` reaches from training data alone, with the error on a test set beside it. */
import { existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { runOnce } from "../measure.js";
import { demandModules, PYTHON } from "../python.js";
import type { Result } from "../results.js";
import { type Case, inProject, Skipped, tamecert, type Workshop } from "../workshop.js";

interface Problem {
  work: string;
  model: string;
  reference: string;
  train: string;
  test: string;
  flags: string[];
  targets: Result["targets"];
}

/** `compress` gives the same bytes each time, so it is run once. The figures are those of the new model's certificate. */
function compressed(workshop: Workshop, { work, model, reference, train, test, flags, targets }: Problem): Result[] {
  const folder = workshop.path("compressed");
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
  const small = join(folder, "model.onnx");
  const given = ["--train", train, "--reference", reference, ...flags];
  const usage = runOnce({ command: tamecert("compress", model, ...given, "--out", small) }, workshop.method.cpu);
  runOnce(workshop.certify(small, ...given, "--test", test, "--evidence-only"));
  const { evidence } = JSON.parse(readFileSync(`${small}.tamecert.json`, "utf8")).statement.predicate;
  const [trained, tested] = [evidence.train, evidence.test].map(
    ({ errors, examples }) => `${((100 * errors) / examples).toFixed(2)}%`,
  );
  const guarantee = 100 * evidence.train.routes.described;
  const found = `a guarantee of ${guarantee.toFixed(3)}% at ${evidence.train.description.bits} bits; training error ${trained}, test error ${tested}`;
  return [{ work: `${work}: ${found}`, usage, guarantee, targets }];
}

const FASHION = "/usr/share/datasets/fashion-mnist";

export const compressFashion: Case = (workshop) => {
  if (!existsSync(FASHION)) throw new Skipped("it needs Debian's dataset-fashion-mnist");
  demandModules("numpy");
  const script = inProject("bench/inputs/measuring.py");
  const [train, test] = ["train", "t10k"].map((half) =>
    workshop.input(`${half}.npz`, (path) => runOnce({ command: [PYTHON, script, "pack_images", FASHION, path, half] })),
  );
  return compressed(workshop, {
    work: "compress a small CNN on 60,000 Fashion-MNIST images, embedded runtime",
    model: inProject("bench/inputs/fashion-cnn.onnx"),
    reference: inProject("bench/inputs/fashion-cnn-untrained.onnx"),
    train: train!,
    test: test!,
    flags: ["--runtime", "embedded"],
    targets: { seconds: 300, guarantee: 27 },
  });
};

export const compressGlosses: Case = (workshop) => {
  if (!existsSync("/usr/share/wordnet/data.noun")) throw new Skipped("it needs Debian's wordnet-base");
  demandModules("huggingface_hub", "onnx", "onnxruntime", "sklearn", "tokenizers");
  const folder = workshop.input("glosses", (path) =>
    runOnce({ command: [PYTHON, inProject("bench/inputs/glosses.py"), path] }),
  );
  return compressed(workshop, {
    work: "compress a linear head on frozen all-MiniLM-L6-v2, on 20,000 WordNet glosses",
    model: join(folder, "trained", "model.onnx"),
    reference: join(folder, "untrained", "model.onnx"),
    train: join(folder, "train.csv"),
    test: join(folder, "test.csv"),
    flags: [],
    targets: { guarantee: 16 },
  });
};
