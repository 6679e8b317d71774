import { type Command, Option } from "commander";
import { envelopeText } from "../certificate/text.js";
import { check } from "../pipeline/index.js";
import { emit } from "./files.js";
import { examples } from "./flags.js";
import { conclude, printNotes } from "./terminal.js";

function exportEnvelope(path: string, { out }: { out?: string }): Promise<void> {
  return conclude(check(path), ({ certificate }) => {
    if (certificate.signatures.length === 0)
      printNotes(["The envelope has no signature. `tamecert sign` adds one to the certificate."]);
    emit(envelopeText(certificate), out, [path]);
  });
}

export function addExport(program: Command): void {
  program
    .command("export")
    .description("write a checked certificate as a DSSE envelope, with the same signatures")
    .argument("<certificate>")
    .addOption(new Option("--format <format>").choices(["dsse"]).default("dsse"))
    .option("--out <file>", "where to write it; by default standard output")
    .addHelpText("after", examples("export model.onnx.tamecert.json --format dsse --out model.dsse.json"))
    .action(exportEnvelope);
}
