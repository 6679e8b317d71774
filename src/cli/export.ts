import { type Command, Option } from "commander";
import { refuse } from "../base/errors.js";
import { envelopeText } from "../certificate/text.js";
import { coqTheorems, notCovered } from "../report/exports/coq/index.js";
import { cycloneDx } from "../report/exports/cyclonedx.js";
import { type HubNames, modelIndex } from "../report/exports/model-index.js";
import type { Report } from "../report/report.js";
import { examples } from "./flags.js";
import { type ReportFlags, withReportFlags, writeReport } from "./reporting.js";
import { printNotes } from "./terminal.js";

function envelope({ certificate }: Report): string {
  if (certificate.signatures.length === 0)
    printNotes(["The envelope has no signature. `tamecert sign` adds one to the certificate."]);
  return envelopeText(certificate);
}

function coq({ statement }: Report): string {
  const theorems = coqTheorems(statement);
  printNotes(notCovered(statement).map((claim) => `Not covered: ${claim}.`));
  return theorems;
}

const WRITERS = { dsse: envelope, "model-index": modelIndex, cyclonedx: cycloneDx, coq };

interface Flags extends ReportFlags, HubNames {
  format: keyof typeof WRITERS;
}

function exportAs(path: string, flags: Flags): Promise<void> {
  const { format, dataset, pipeline } = flags;
  if (format !== "model-index" && (dataset ?? pipeline) !== undefined)
    refuse("usage", "--dataset and --pipeline are only for --format model-index.", "--format");
  return writeReport(path, flags, format, (report) => {
    const { train, checked } = report.summary;
    if (format !== "dsse" && format !== "coq" && train?.describedBits && !checked.description) {
      const needs = train.reference.length > 0 ? "--model and --reference" : "--model";
      printNotes([`The description was not checked, so its guarantee is left out. That needs ${needs}.`]);
    }
    return WRITERS[format](report, flags);
  });
}

export function addExport(program: Command): void {
  const command = program
    .command("export")
    .description(
      "check a certificate, and write it as a DSSE envelope, a model card's metadata, a CycloneDX ML-BOM or Coq theorems",
    )
    .argument("<certificate>")
    .addOption(new Option("--format <format>").choices(Object.keys(WRITERS)).default("dsse"))
    .option("--dataset <id>", "for model-index: the data set's name on the hub; by default the data file's")
    .option("--pipeline <tag>", "for model-index: the hub's name for the task, such as text-classification");
  withReportFlags(command)
    .addHelpText(
      "after",
      examples(
        "export model.onnx.tamecert.json --format dsse --out model.dsse.json",
        "export bert.tamecert.json --format model-index --key release.pub --model bert --pipeline text-classification",
        "export model.onnx.tamecert.json --format cyclonedx --key release.pub --model model.onnx --out model.cdx.json",
        "export model.onnx.tamecert.json --format coq --out Results.v",
      ),
    )
    .action(exportAs);
}
