import { basename, dirname, join } from "node:path";
import { type Command, Option } from "commander";
import { readArguments } from "../../checker/node/index.js";
import type { VerifyOptions } from "../../checker/options/index.js";
import { describeSummary } from "../../checker/text/index.js";
import { check } from "../pipeline/index.js";
import { htmlReport } from "../report/html/page.js";
import { markdownReport } from "../report/markdown.js";
import { textReport } from "../report/text.js";
import { demandWritable, emit, isFolder, namesFile } from "./files.js";
import { addWord, examples } from "./flags.js";
import { conclude } from "./terminal.js";

const WRITERS = { text: textReport, markdown: markdownReport, html: htmlReport };
type Format = keyof typeof WRITERS;

interface Flags {
  format?: Format;
  out?: string;
  key?: string[];
  signature: boolean;
  model?: string;
  base?: string;
  allow?: string[];
  ignore?: string[];
}

function formatOf({ format, out = "" }: Flags): Format {
  if (format) return format;
  if (/\.html?$/i.test(out)) return "html";
  return /\.(md|markdown)$/i.test(out) ? "markdown" : "text";
}

/** The checker reads its own flags. Unlike `verify`, a report needs no key, and shows conditions that nobody allowed. */
function checksOf(path: string, { key = [], signature, model, base, allow = ["all"], ignore }: Flags): VerifyOptions {
  const words = Object.entries({ key, model, base, allow, ignore }).flatMap(([flag, values]) =>
    [values ?? []].flat().map((value) => `--${flag}=${value}`),
  );
  const waiver = key.length === 0 || !signature ? ["--no-signature"] : [];
  return readArguments([...words, ...waiver, "--", path]).options;
}

async function explain(path: string, flags: Flags): Promise<void> {
  const { key = [], ignore = [], model, out } = flags;
  const inputs = [path, ...key, ...(model === undefined ? [] : [model])];
  if (namesFile(out)) demandWritable(out, inputs);
  const given = { certificate: basename(path), keys: key.map((file) => basename(file)), ignore };
  const folder = model !== undefined && isFolder(model) ? model : dirname(model ?? path);
  await conclude(check(path, checksOf(path, flags)), (examined) => {
    if (!examined.analysis) return emit(`${describeSummary(examined.summary)}\n`, out, inputs);
    const subjects = examined.summary.subjects.map(({ name }) => join(folder, name));
    emit(WRITERS[formatOf(flags)]({ ...examined, given }), out, [...inputs, ...subjects]);
  });
}

export function addExplain(program: Command): void {
  const format = new Option("--format <format>", "by default from --out's ending, and else text");
  program
    .command("explain")
    .description("check a certificate, and write a report: its derivation, a model-card section, or a web page")
    .argument("<certificate>")
    .addOption(format.choices(Object.keys(WRITERS)))
    .option("--out <file>", "where to write it; by default standard output")
    .option("--key <file>", "also check that this public key signed it; repeatable", addWord)
    .option("--no-signature", "don't check who signed it; the default without --key")
    .option("--model <path>", "also check that it is about this file or folder")
    .option("--base <folder>", "a LoRA adapter's base model")
    .option("--ignore <glob>", "files in the model's folder that it need not list; repeatable", addWord)
    .option("--allow <kind>", "fail on any other kind of condition; by default all are shown; repeatable", addWord)
    .addHelpText(
      "after",
      examples(
        "explain model.onnx.tamecert.json",
        "explain model.onnx.tamecert.json --format markdown --key release.pub --model model.onnx >> README.md",
        "explain model.onnx.tamecert.json --format html --out report.html",
      ),
    )
    .action(explain);
}
