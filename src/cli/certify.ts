import { basename, resolve } from "node:path";
import type { Command } from "commander";
import { describeSummary, printable, printableJson, showProgress } from "../../checker/engine.js";
import type { SigningKey } from "../certificate/keys.js";
import { Refusal, refuse, toFailure } from "../base/errors.js";
import { settle } from "../library/boundary.js";
import { certifying, type Loader } from "../library/certify.js";
import { load } from "../library/model.js";
import { deriveOptions } from "../library/options.js";
import type { DeriveOptions } from "../library/types.js";
import { kindsToAllow } from "../report/report.js";
import { demandWritable, writeWhole } from "./files.js";
import {
  examples,
  type ImportFlags,
  importOptionsOf,
  KEY_HELP,
  keyOf,
  parseCount,
  parseNumber,
  splitAtLast,
  withImportFlags,
} from "./flags.js";
import { paint, printFailure, printNotes } from "./terminal.js";

type Goals = Pick<
  DeriveOptions,
  "task" | "output" | "classAxis" | "loss" | "scale" | "epsilon" | "delta" | "samples" | "holdout" | "expectParameters"
>;

interface Flags extends ImportFlags, Goals {
  key?: string;
  unsigned?: boolean;
  out?: string;
  json?: boolean;
}

/** Beside the model, and so outside a folder: a file added inside would break a signature over the folder. */
function defaultPath(model: string): string {
  const trimmed = model.replace(/[/\\]+$/, "");
  return `${/^\.{0,2}$/.test(basename(trimmed)) ? resolve(model) : trimmed}.tamecert.json`;
}

async function certifyOne(
  path: string,
  flags: Flags,
  key: SigningKey | undefined,
  options: DeriveOptions,
): Promise<void> {
  const out = flags.out ?? defaultPath(path);
  const loader: Loader = (onOpen) => {
    const model = load(path, options, onOpen);
    demandWritable(out, [...model.files.flatMap((file) => file.path ?? []), ...(flags.key ? [flags.key] : [])]);
    return model;
  };
  const result = await settle(certifying(loader, key, options));
  if (!result.ok) throw new Refusal(result.errors);
  writeWhole(out, result.text);
  const { summary, notes } = result;
  if (flags.json) {
    console.log(printableJson({ ...summary, model: path, certificate: out, notes }));
    return;
  }
  printNotes(notes);
  const headline = `${paint("CERTIFIED", "green")}${flags.unsigned ? ", unsigned" : ""}: ${printable(path)}`;
  const allowed = kindsToAllow(summary);
  const needs =
    allowed.length === 0 ? "" : `\nVerifying it needs ${allowed.map((kind) => `--allow ${kind}`).join(" ")}.`;
  console.log(`${headline}\n\n${describeSummary(summary)}\n\nWrote ${printable(out)}.${needs}`);
}

async function certifyAll(models: string[], flags: Flags): Promise<void> {
  const { key, unsigned, out, json, dim, base, frozen, trainable, range, ...goals } = flags;
  if (out !== undefined && models.length > 1)
    refuse(
      "usage",
      "--out names one file, and there are several models. Leave it out, and each certificate is written beside its model.",
      "--out",
    );
  if (key !== undefined && unsigned) refuse("usage", "Give --key or --unsigned, not both.", "--unsigned");
  const onProgress = process.stderr.isTTY ? showProgress : undefined;
  const options = deriveOptions({ ...goals, ...importOptionsOf(flags), onProgress });
  const signingKey = unsigned ? undefined : keyOf(key, ", or use --unsigned");
  let status = 0;
  for (const model of models) {
    const named = json || models.length > 1 ? model : undefined;
    await certifyOne(model, flags, signingKey, options).catch((error) => {
      status = Math.max(status, printFailure(toFailure(error), json, named));
    });
  }
  process.exitCode = status;
}

function parseHoldout(text: string): Goals["holdout"] {
  const [samples, loss] = splitAtLast(text, ":", "M:LOSS, such as 872:0.09");
  return { samples: parseCount(samples), loss: parseNumber(loss) };
}

export function addCertify(program: Command): void {
  const command = program
    .command("certify")
    .description("prove models definable, bound their samples, and write a signed certificate for each")
    .argument("<model...>", "an ONNX, XGBoost, LightGBM or architecture file, a Hugging Face folder, or a config.json")
    .option("--key <file>", KEY_HELP)
    .option("--unsigned", "write no signature; `tamecert sign` adds one later")
    .option("--out <file>", "where to write the certificate; by default MODEL.tamecert.json")
    .option("--task <task>", "binary, multiclass or regression; by default declared by the file, or guessed")
    .option("--output <name>", "the output to judge")
    .option("--class-axis <axis>", "the axis of a multiclass output's scores; by default the last", parseNumber)
    .option("--loss <name>", "for regression: squared (the default), absolute, cross-entropy, kl, or the file's own")
    .option("--scale <error>", "the regression error at which the loss is 1; by default 1", parseNumber)
    .option(
      "--epsilon <gap>",
      "the gap between mean and expected loss to bound the sample for; by default 0.05",
      parseNumber,
    )
    .option("--delta <chance>", "the chance that a bound fails; by default 0.05", parseNumber)
    .option("--samples <m>", "also bound the gap at this many examples", parseCount)
    .option("--holdout <m:loss>", "also bound the expected loss from a held-out set, on your word", parseHoldout);
  withImportFlags(command)
    .option("--expect-parameters <n>", "fail if fewer parameters are counted", parseCount)
    .option("--json", "print one line of JSON for each model")
    .addHelpText(
      "after",
      examples(
        "certify model.onnx --key release.key",
        "certify bert-folder --key release.key --dim sequence=128 --samples 67349 --holdout 872:0.09",
        "certify siren.onnx --key release.key --range 'input=-1:1' --range '*.weight=-2:2' --range '*.bias=-2:2'",
        "certify a.onnx b.onnx --unsigned --json",
      ),
    )
    .action(certifyAll);
}
