import { basename, resolve } from "node:path";
import type { Command } from "commander";
import { pipe } from "fp-ts/lib/function.js";
import * as TE from "fp-ts/lib/TaskEither.js";
import { printable, printableJson } from "../../checker/base/index.js";
import { progressOnTerminal } from "../../checker/node/index.js";
import { asFlag, describeSummary } from "../../checker/text/index.js";
import { refuse } from "../base/errors.js";
import type { Source } from "../base/source.js";
import { isHubName } from "../hub/name.js";
import { failureOf } from "../library/outcome.js";
import { CERTIFY_OPTIONS } from "../options/calls.js";
import { certify } from "../pipeline/index.js";
import type { Signed } from "../pipeline/sign.js";
import { stage } from "../pipeline/stage.js";
import { kindsToAllow } from "../report/report.js";
import { demandWritable, writeWhole } from "./files.js";
import { examples, optionsOf, withFlags } from "./flags.js";
import { keyOf } from "./key.js";
import { conclude, paint, printNotes, wordNotes } from "./terminal.js";

interface Flags {
  key?: string;
  plan?: string;
  out?: string;
  json?: boolean;
  details?: boolean;
}

/** Beside the model, and so outside a folder: a file added inside would break a signature over the folder. For a hub name, here. */
function defaultPath(model: string): string {
  if (isHubName(model)) return `${basename(model.replace(/@(refs\/\w+\/)?[^/]*/, ""))}.tamecert.json`;
  const trimmed = model.replace(/[/\\]+$/, "");
  return `${/^\.{0,2}$/.test(basename(trimmed)) ? resolve(model) : trimmed}.tamecert.json`;
}

function print({ summary, notes }: Signed, model: string, out: string, { json, details }: Flags): void {
  const failure = failureOf(summary.test, asFlag);
  if (failure) process.exitCode = Math.max(Number(process.exitCode ?? 0), 1);
  if (json) {
    console.log(printableJson({ ...summary, ...failure, model, certificate: out, notes: wordNotes(notes) }));
    return;
  }
  printNotes(notes);
  const headline = `${failure ? paint("GOALS NOT MET", "red") : paint("CERTIFIED", "green")}${summary.keyid ? "" : ", unsigned"}: ${printable(model)}`;
  const allowed = kindsToAllow(summary);
  const needs =
    allowed.length === 0 ? "" : `\nVerifying it needs ${allowed.map((kind) => `--allow ${kind}`).join(" ")}.`;
  console.log(`${headline}\n\n${describeSummary(summary, { details })}\n\nWrote ${printable(out)}.${needs}`);
}

async function certifyAll(models: string[], flags: Flags): Promise<void> {
  const { json } = flags;
  if (flags.out !== undefined && models.length > 1) {
    const message =
      "--out names one file, and there are several models. Leave it out, and each certificate is written beside its model.";
    refuse("usage", message, "--out");
  }
  const options = { ...optionsOf(CERTIFY_OPTIONS, flags), onProgress: progressOnTerminal() };
  if (flags.key !== undefined && options.unsigned) refuse("usage", "Give --key or --unsigned, not both.", "--unsigned");
  const key = options.unsigned ? undefined : keyOf(flags.key, ", or use --unsigned");
  for (const model of models) {
    const out = flags.out ?? defaultPath(model);
    const onRead = (files: readonly Source[]): void =>
      demandWritable(
        out,
        "certificate",
        [...files.map(({ path }) => path), flags.key, flags.plan].filter((path) => path !== undefined),
      );
    const work = pipe(
      certify({ model, key, options, onRead, models: models.length }),
      TE.tap(({ text }) => stage({}, () => writeWhole(out, text))),
    );
    await conclude(work, (signed) => print(signed, model, out, flags), {
      json,
      model: json || models.length > 1 ? model : undefined,
    });
  }
}

export function addCertify(program: Command): void {
  const command = program
    .command("certify")
    .description("measure models on any data given, prove them definable, and write a signed certificate for each")
    .argument(
      "<model...>",
      "an ONNX, XGBoost, LightGBM or architecture file, a Hugging Face folder or config.json, or hf://OWNER/NAME",
    );
  withFlags(command, CERTIFY_OPTIONS)
    .option("--out <file>", "where to write the certificate; by default MODEL.tamecert.json")
    .option("--details", "also print every subgroup, and all of the proof and capacity")
    .option("--json", "print one line of JSON for each model")
    .addHelpText(
      "after",
      examples(
        "certify model.onnx --key release.key --test test.csv --label income --by sex",
        "certify model.json --key release.key --test q1.csv --plan plan.json --champion old.json",
        "certify model.joblib --key release.key --test test.csv --predictions scores.csv --evidence-only",
        "certify small.onnx --key release.key --train train.npz --reference untrained.onnx",
        "certify bert-folder --key release.key --dim sequence=128 --samples 67349",
        "certify siren.onnx --key release.key --range 'input=-1:1' --range '*.weight=-2:2' --range '*.bias=-2:2'",
        "certify a.onnx b.onnx --unsigned --json",
      ),
    )
    .action(certifyAll);
}
