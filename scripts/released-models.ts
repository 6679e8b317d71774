/**
 * Certifies and audits released models through the built command line, and prints the table in docs/reference/huggingface.md.
 * It downloads about 1.3 GB into .cache/ on its first run: `npm run released-models`.
 */
import { spawnSync } from "node:child_process";
import { createWriteStream, existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import type { ReadableStream } from "node:stream/web";
import { fileURLToPath } from "node:url";
import { showBytes, showCount } from "../checker/base/index.js";
import type { ProvedSummary } from "../checker/index.js";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const HUB = process.env.HF_ENDPOINT ?? "https://huggingface.co";

interface Run {
  title: string;
  repository: string;
  /** The one file to certify. Without it, the folder. */
  file?: string;
  flags?: readonly string[];
  /** What transformers counts, or for a frozen model the sizes of the layers that are left. */
  parameters?: number;
}

const DISTILBERT = "distilbert/distilbert-base-uncased-finetuned-sst-2-english";
const SST2_EXAMPLES = 67_349;

const distilbert = (title: string, parameters: number, trainable: readonly string[] = []): Run => ({
  title,
  repository: DISTILBERT,
  flags: [
    ...["--samples", String(SST2_EXAMPLES)],
    ...(trainable.length > 0 ? ["--frozen", "*"] : []),
    ...trainable.flatMap((glob) => ["--trainable", glob]),
  ],
  parameters,
});

const RUNS: readonly Run[] = [
  distilbert("DistilBERT SST-2", 66_955_010),
  distilbert("DistilBERT, only the last transformer layer and the head", 7_680_002, ["*.layer.5.*", "*classifier.*"]),
  distilbert("DistilBERT, only the last layer", 768 * 2 + 2, ["classifier.*"]),
  { title: "GPT-2", repository: "openai-community/gpt2", parameters: 124_439_808 },
  { title: "ViT base", repository: "google/vit-base-patch16-224", parameters: 86_567_656 },
  {
    title: "MiniLM-L6 (ONNX)",
    repository: "Xenova/all-MiniLM-L6-v2",
    file: "onnx/model.onnx",
    flags: ["--dim", "sequence_length=128"],
  },
];

async function download(repository: string, file: string, path: string): Promise<void> {
  console.error(`Downloading ${file} of ${repository}`);
  const response = await fetch(`${HUB}/${repository}/resolve/main/${file}`);
  if (!response.ok) throw new Error(`Can't download ${file} of ${repository}: HTTP ${response.status}.`);
  mkdirSync(dirname(path), { recursive: true });
  await pipeline(Readable.fromWeb(response.body as ReadableStream), createWriteStream(`${path}.part`));
  renameSync(`${path}.part`, path);
}

async function modelOf({ repository, file }: Run): Promise<string> {
  const folder = join(ROOT, ".cache/models", repository);
  for (const name of file ? [file] : ["config.json", "model.safetensors"]) {
    if (!existsSync(join(folder, name))) await download(repository, name, join(folder, name));
  }
  return join(folder, file ?? "");
}

function tamecert(...words: string[]): string {
  const { status, stdout, stderr } = spawnSync(process.execPath, [join(ROOT, "dist/tamecert.mjs"), ...words], {
    encoding: "utf8",
  });
  if (status === 0) return stdout;
  throw new Error(`tamecert ${words.join(" ")} ended with status ${status}:\n${stdout}${stderr}`);
}

const showGap = (gap: number | null): string => (gap === null ? "none" : gap < 1 ? gap.toFixed(3) : "vacuous");
const showBound = (count: string | null): string => (count === null ? "none" : showCount(count));
const row = (cells: readonly string[]): string => `| ${cells.join(" | ")} |`;

interface Result {
  title: string;
  summary: ProvedSummary;
  bytes: number;
}

async function certifyAndAudit(run: Run, folder: string): Promise<Result> {
  const model = await modelOf(run);
  const [key, certificate] = [join(folder, "release"), join(folder, "model.tamecert.json")];
  console.error(`Certifying and auditing ${run.title}`);
  tamecert("certify", model, "--key", `${key}.key`, "--out", certificate, ...(run.flags ?? []));
  const allowed = run.flags?.includes("--frozen") ? ["--allow", "frozen"] : [];
  const summary: ProvedSummary = JSON.parse(
    tamecert("audit", certificate, "--key", `${key}.pub`, "--model", model, "--json", ...allowed),
  );
  if (run.parameters !== undefined && summary.parameters !== String(run.parameters)) {
    throw new Error(`${run.title} has ${run.parameters} parameters, and ${summary.parameters} were counted.`);
  }
  return { title: run.title, summary, bytes: statSync(certificate).size };
}

function printTable(headings: readonly string[], rows: readonly (readonly string[])[]): void {
  console.log(`${[headings, headings.map(() => "---"), ...rows].map(row).join("\n")}\n`);
}

function print(results: readonly Result[]): void {
  printTable(
    ["model", "input", "structure", "parameters", "K", "N, as stored", "N, any precision", "certificate"],
    results.map(({ title, summary: { inputs, structure, parameters, dimension, samples }, bytes }) => [
      title,
      Object.values(inputs)[0]!.slice(1).join("×"),
      `\`${structure}\``,
      ...[parameters, dimension.bound, samples.stored, samples.real].map(showBound),
      showBytes(BigInt(bytes)),
    ]),
  );
  printTable(
    [`gap at ${showCount(String(SST2_EXAMPLES))} examples`, "as stored", "any precision"],
    results.flatMap(({ title, summary: { gap } }) => (gap ? [[title, showGap(gap.stored), showGap(gap.real)]] : [])),
  );
}

/** One model that fails doesn't hide the others' results. */
function fail(error: Error): Result[] {
  console.error(error.message);
  process.exitCode = 1;
  return [];
}

const folder = mkdtempSync(join(tmpdir(), "tamecert-released-"));
try {
  tamecert("keygen", join(folder, "release"));
  const results: Result[] = [];
  for (const run of RUNS) results.push(...(await certifyAndAudit(run, folder).then((result) => [result], fail)));
  print(results);
} finally {
  rmSync(folder, { recursive: true, force: true });
}
