/** Imports a certificate's model again, and compares the two programs. */
import { dirname, join } from "node:path";
import {
  type Audited,
  type Examined,
  isFolderConfig,
  type Predicate,
  type RecordedOptions,
  type Subject,
  type VerifyOptions,
} from "../../checker/engine.js";
import { digestOf } from "../certificate/subjects.js";
import { splitsOf } from "../program/facts/rules.js";
import { planTask } from "../model/task.js";
import { Refusal, refuse } from "../base/errors.js";
import { importers } from "../import/formats.js";
import { type LoadedModel, loadModel } from "../import/index.js";
import { isFolderAt } from "../base/source.js";
import { nodesOf, type Program } from "../program/node.js";
import { exactSizeOf } from "../program/shape.js";
import { grouped, listed, quoted } from "../base/wording.js";
import { differences } from "./differences.js";

class Mismatch extends Error {}

/** The programs that the model could have given. A certificate doesn't record which of a file's own losses it took. */
function candidatePrograms(model: LoadedModel, { certificate, analysis }: Examined): Program[] {
  const { kind, output } = certificate.statement.predicate.task;
  if (kind !== "regression") return [model.program];
  const losses = analysis.loss === "custom" ? [...(model.declared?.losses?.keys() ?? [])] : [analysis.loss];
  if (losses.length === 0) throw new Mismatch("the certificate has a loss of its own, and the model declares none");
  const scale = analysis.scale === undefined ? undefined : Number(analysis.scale);
  // A file may give one of its own losses a standard loss's name.
  const declared = analysis.loss === "custom" ? model.declared : undefined;
  return losses.map((loss) => planTask({ ...model, declared }, { task: kind, output, loss, scale }).program);
}

function compareFiles(
  { files, record }: LoadedModel,
  subjects: readonly Subject[],
  { import: stated }: Predicate,
): void {
  if (record.format !== stated.format)
    throw new Mismatch(`the model's format is ${record.format}, not ${stated.format}`);
  if (record.weights !== stated.weights)
    throw new Mismatch(`the model ${record.weights ? "holds" : "holds no"} weights`);
  const sizes = new Map(subjects.slice(1).map(({ name, annotations }) => [name, annotations.size]));
  const [main, ...others] = files;
  const unlisted = others.filter(({ name, size }) => sizes.get(name) !== String(size));
  // The checker matched the main file under any name, and in a folder the importer picks its own.
  if (record.format === "huggingface" && digestOf(main!) !== subjects[0]!.digest.sha256) unlisted.unshift(main!);
  if (unlisted.length > 0)
    throw new Mismatch(
      `the model reads ${listed(unlisted.map(({ name }) => quoted(name)))}, which the certificate doesn't cover`,
    );
  // Listing a file gets it past the checker's search for unlisted weights and code, so each must be accounted for.
  const read = new Set(others.map(({ name }) => name));
  const unread = [...sizes.keys()].filter((name) => !read.has(name));
  if (unread.length > 0)
    throw new Mismatch(`the certificate lists ${listed(unread.map(quoted))}, which the model doesn't read`);
}

/** What to give the importer, from what `--model` names: the main file, or the folder that holds it. */
function entryOf(
  model: string | Uint8Array,
  [main, weights]: readonly Subject[],
  { import: stated }: Predicate,
): string | Uint8Array {
  if (typeof model !== "string") return model;
  const folder = isFolderAt(model) ? model : dirname(model);
  // A checkpoint is named by its weights, since a folder may hold several variants beside one config.
  if (stated.format === "huggingface" && weights && isFolderConfig(main!.name)) return join(folder, weights.name);
  return folder === model ? join(folder, main!.name) : model;
}

function countParameters({ program }: LoadedModel): bigint {
  return nodesOf(program).reduce((total, { operation }) => {
    if (operation.op === "route") return total + splitsOf(operation) + BigInt(operation.scaler?.size ?? 0);
    return operation.op === "parameter" ? total + exactSizeOf(operation.shape) : total;
  }, 0n);
}

function flagsOf({ dims, frozen, trainable, ranges }: RecordedOptions): string[] {
  return [
    ...Object.entries(dims).map(([name, length]) => `--dim ${name}=${length}`),
    ...frozen.map((glob) => `--frozen ${quoted(glob)}`),
    ...trainable.map((glob) => `--trainable ${quoted(glob)}`),
    ...ranges.map(({ name, low, high }) => `--range ${quoted(`${name}=${low}:${high}`)}`),
  ];
}

function compare(model: LoadedModel, examined: Examined): void {
  const { subject, predicate } = examined.certificate.statement;
  compareFiles(model, subject, predicate);
  const found = candidatePrograms(model, examined).map((program) => differences(predicate, program));
  if (found.some((parts) => parts.length === 0)) return;
  const counts = `The certificate counts ${grouped(predicate.claims.parameters)} parameters, and the model has ${grouped(countParameters(model))}`;
  throw new Mismatch(`they differ in ${listed(found[0]!)}. ${counts}`);
}

/** A wrong option or output name here is the signer's, not the auditor's. */
function reasonOf(error: unknown): string {
  const isSigners = error instanceof Refusal && error.problems.every(({ code }) => code === "usage");
  if (error instanceof Mismatch || isSigners) return error.message.replace(/\.$/, "");
  throw error;
}

function reject(error: unknown, { format, version }: Predicate["import"]): never {
  const reason = reasonOf(error);
  const ours = importers.find((importer) => importer.format === format)?.version ?? version;
  if (ours === version)
    refuse("import", `The certificate's program is not what the model computes: ${reason}.`, "derivation");
  const message = `The certificate was made by version ${version} of the ${format} importer, and version ${ours} reads the model otherwise: ${reason}. Nothing is confirmed. Audit with the release that made it, or certify again.`;
  return refuse("version", message, "import.version");
}

/** Throws a Refusal unless the checked certificate's program is what importing `model` gives. */
export function audit(examined: Examined, { model, base }: VerifyOptions): Audited {
  const { subject, predicate } = examined.certificate.statement;
  const { options, format, version } = predicate.import;
  const load = (given: RecordedOptions): LoadedModel =>
    loadModel(entryOf(model!, subject, predicate), { options: given, base });
  try {
    const loaded = load(options);
    compare(loaded, examined);
    const isOverridden = options.frozen.length + options.trainable.length > 0;
    const plain = countParameters(isOverridden ? load({ ...options, frozen: [], trainable: [], ranges: [] }) : loaded);
    const notes = [
      `Importing the model again gives the certificate's program (${format} importer, version ${version} when it was made).`,
      `Import options: ${flagsOf(options).join(" ") || "none"}.`,
      `Without --frozen and --trainable, the model has ${grouped(plain)} parameters.`,
    ];
    return { notes, fields: { import: predicate.import, parametersWithoutOverrides: String(plain) } };
  } catch (error) {
    return reject(error, predicate.import);
  }
}
