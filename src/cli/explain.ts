import { type Command, Option } from "commander";
import { htmlReport } from "../report/html/page.js";
import { markdownReport } from "../report/markdown.js";
import { textReport } from "../report/text.js";
import { examples } from "./flags.js";
import { type ReportFlags, withReportFlags, writeReport } from "./reporting.js";

const WRITERS = { text: textReport, markdown: markdownReport, html: htmlReport };
type Format = keyof typeof WRITERS;

interface Flags extends ReportFlags {
  format?: Format;
  details?: boolean;
}

function formatOf({ format, out = "" }: Flags): Format {
  if (format) return format;
  if (/\.html?$/i.test(out)) return "html";
  return /\.(md|markdown)$/i.test(out) ? "markdown" : "text";
}

export function addExplain(program: Command): void {
  const format = new Option("--format <format>", "by default from --out's ending, and else text");
  const command = program
    .command("explain")
    .description("check a certificate, and write a report: for a terminal, a model card or a browser")
    .argument("<certificate>")
    .addOption(format.choices(Object.keys(WRITERS)))
    .option("--details", "also give every subgroup, each interval's derivation, and all of the proof and capacity");
  withReportFlags(command)
    .addHelpText(
      "after",
      examples(
        "explain model.onnx.tamecert.json",
        "explain model.onnx.tamecert.json --format markdown --key release.pub --model model.onnx >> README.md",
        "explain model.json.tamecert.json --key release.pub --model model.json --plan plan.json --champion old.json --out report.html",
      ),
    )
    .action((path: string, flags: Flags) =>
      writeReport(path, flags, formatOf(flags), (report) =>
        WRITERS[formatOf(flags)](report, { details: flags.details }),
      ),
    );
}
