/** `npm run bench`: measures the built commands against their targets. docs/reference/performance.md gives the method. */
import { rmSync } from "node:fs";
import { availableParallelism, cpus, totalmem } from "node:os";
import { Argument, Command, InvalidArgumentError } from "commander";
import { certifyDeeper, check405b, checkDeeper } from "./cases/depth.js";
import { largeDescription, poolRefusals } from "./cases/descriptions.js";
import { bert, onnxFile, shardedFolder } from "./cases/files.js";
import {
  boosters,
  bootstrap,
  fashionEmbedded,
  fashionNative,
  sevenMetrics,
  tenMillion,
  texts,
  vectorRouter,
  wideTables,
} from "./cases/measuring.js";
import { refusals } from "./cases/refusals.js";
import { compressFashion, compressGlosses } from "./cases/training.js";
import { type Method, timer } from "./measure.js";
import { isMissed, type Result, table } from "./results.js";
import { type Case, inProject, Skipped, Workshop } from "./workshop.js";

const CASES: Record<string, Case> = {
  "onnx-1gb": onnxFile,
  "folder-8gb": shardedFolder,
  bert,
  "check-405b": check405b,
  "certify-10x": certifyDeeper,
  "check-10x": checkDeeper,
  refusals,
  boosters,
  "seven-metrics": sevenMetrics,
  "seven-metrics-10x": tenMillion,
  bootstrap,
  "vector-router": vectorRouter,
  "wide-tables": wideTables,
  texts,
  "fashion-native": fashionNative,
  "fashion-embedded": fashionEmbedded,
  "description-1gb": largeDescription,
  "pool-refusals": poolRefusals,
  "compress-fashion": compressFashion,
  "compress-glosses": compressGlosses,
};

interface Options extends Method {
  keep: boolean;
}

interface Outcome {
  results: Result[];
  note?: string;
  failed?: boolean;
}

function attempt(name: string, options: Options): Outcome {
  console.error(`Measuring ${name}...`);
  const folder = inProject(`.cache/bench/${name}`);
  try {
    return { results: CASES[name]!(new Workshop(folder, options)) };
  } catch (error) {
    const failed = !(error instanceof Skipped);
    return { results: [], failed, note: `${failed ? "FAILED" : "Skipped"} \`${name}\`: ${(error as Error).message}.` };
  } finally {
    if (!options.keep) rmSync(folder, { recursive: true, force: true });
  }
}

function conditions({ runs, cpu }: Method): string {
  const machine = `${availableParallelism()} cores of ${cpus()[0]?.model.trim()}, ${Math.round(totalmem() / 2 ** 30)} GiB`;
  const memory = timer ? "" : " Memory was not measured: that needs GNU time on the PATH, as `time` or `gtime`.";
  return `Median ${cpu ? "CPU" : "wall"} time of ${runs} runs, on ${machine}, ${process.platform}, Node ${process.versions.node}.${memory}`;
}

function parseRuns(text: string): number {
  if (/^[1-9]\d*$/.test(text)) return Number(text);
  throw new InvalidArgumentError("It must be a whole number, at least 1.");
}

const program: Command = new Command("npm run bench --")
  .description("Measures tamecert against its targets, and prints a Markdown table. Exits 1 if one is missed.")
  .addArgument(new Argument("[case...]", "by default, all").choices(Object.keys(CASES)))
  .option("--runs <n>", "timed runs of each command", parseRuns, 5)
  .option("--cpu", "compare CPU time, for a busy machine; this hides the gain from hashing in parallel", false)
  .option("--keep", "keep the inputs in .cache/bench, for the next run or a profiler", false)
  .parse();

const options = program.opts<Options>();
if (options.cpu && !timer) program.error("--cpu needs GNU time on the PATH, as `time` or `gtime`.");
const outcomes = (program.args.length > 0 ? program.args : Object.keys(CASES)).map((name) => attempt(name, options));
const results = outcomes.flatMap((outcome) => outcome.results);
const measured = results.length > 0 ? [table(results), conditions(options)] : [];
console.log([...measured, ...outcomes.flatMap(({ note }) => note ?? [])].join("\n\n"));
if (results.some(isMissed) || outcomes.some(({ failed }) => failed)) process.exitCode = 1;
