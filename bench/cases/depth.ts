/** The largest real proof, and how time and memory grow past it. */
import { writeFileSync } from "node:fs";
import { LLAMA_405B } from "../inputs/llama.js";
import { writeNetwork } from "../inputs/onnx.js";
import { canTimeMainThread, mainThreadTimes } from "../main-thread.js";
import { type Command, sideBySide, type Trial, type Usage } from "../measure.js";
import type { Result, Targets } from "../results.js";
import type { Case, Workshop } from "../workshop.js";

function llama(workshop: Workshop, times: number): string {
  const config = { ...LLAMA_405B, num_hidden_layers: times * LLAMA_405B.num_hidden_layers };
  return workshop.input(`llama-${config.num_hidden_layers}.config.json`, (path) =>
    writeFileSync(path, JSON.stringify(config)),
  );
}

const network = (workshop: Workshop, layers: number): string =>
  workshop.input(`relu-${layers}.onnx`, (path) => writeNetwork(path, layers, 16));

/** A variable such as NODE_EXTRA_CA_CERTS slows every start of Node, and would flatter the ratio. */
const clean = (command: Command): Command => ["env", "-i", ...command];

export const check405b: Case = (workshop) => {
  const work = "check Llama 3.1 405B's certificate";
  const commands = [workshop.check(llama(workshop, 1)).command, [process.execPath, "-e", "0"]] as const;
  const row = (title: string, [usage, node]: readonly Usage[]): Result => ({
    work: title,
    usage: usage!,
    baseline: { name: "`node -e 0`", usage: node! },
    targets: { timeRatio: 12 },
  });
  const trials = [{ command: clean(commands[0]), prints: /405,853,388,800/ }, { command: clean(commands[1]) }];
  const whole = row(work, sideBySide(trials, workshop.method));
  if (!workshop.method.cpu || !canTimeMainThread) return [whole];
  // The target is for the wait, and V8's compilers and collectors work beside the main thread.
  return [
    { ...whole, targets: { timeRatio: Infinity } },
    row(`${work}, main thread only`, mainThreadTimes(commands, workshop.method.runs)),
  ];
};

function tenfold(
  workshop: Workshop,
  work: string,
  name: string,
  trial: (times: number) => Trial,
  targets: Targets,
): Result {
  const [usage, once] = sideBySide([trial(10), trial(1)], workshop.method);
  return { work, usage, baseline: { name, usage: once }, targets };
}

export const certifyDeeper: Case = (workshop) => {
  const flat = (times: number): Trial => workshop.certify(network(workshop, 500 * times));
  const folded = (times: number): Trial => workshop.certify(llama(workshop, times));
  return [
    tenfold(workshop, "certify a ReLU network of 5,000 layers, in ONNX", "500 layers", flat, { timeRatio: 12 }),
    tenfold(workshop, "certify the 405B config with 1,260 layers", "its 126 layers", folded, { timeRatio: 12 }),
  ];
};

export const checkDeeper: Case = (workshop) => {
  const check = (times: number): Trial => workshop.check(llama(workshop, times));
  const linear = { timeRatio: 10, memoryRatio: 10 };
  return [tenfold(workshop, "check ten times the 405B certificate's steps", "the 405B certificate", check, linear)];
};
