import { type Command, Option } from "commander";
import { printableJson } from "../../checker/base/index.js";
import { type Difference, diff } from "../pipeline/diff.js";
import { diffMarkdown, diffText } from "../report/diff.js";
import { emit } from "./files.js";
import { examples } from "./flags.js";
import { conclude } from "./terminal.js";

const WRITERS = {
  text: diffText,
  markdown: diffMarkdown,
  json: ({ worse, comparable, changes }: Difference): string =>
    `${printableJson({ ok: true, worse, comparable, changes })}\n`,
};

interface Flags {
  format: keyof typeof WRITERS;
  json?: boolean;
  out?: string;
  failIfWorse?: boolean;
}

function compare(old: string, now: string, flags: Flags): Promise<void> {
  const format = flags.json ? "json" : flags.format;
  const print = (difference: Difference): void => {
    emit(WRITERS[format](difference), flags.out, "diff", [old, now]);
    if (flags.failIfWorse && difference.worse) process.exitCode = 1;
  };
  return conclude(diff(old, now), print, { json: format === "json" });
}

export function addDiff(program: Command): void {
  program
    .command("diff")
    .description(
      "show what changed between two certificates: guarantees, data, conditions, parameters, architecture and files",
    )
    .argument("<old>")
    .argument("<new>")
    .addOption(new Option("--format <format>").choices(Object.keys(WRITERS)).default("text"))
    .option("--json", "the same as --format json")
    .option("--out <file>", "where to write it; by default standard output")
    .option(
      "--fail-if-worse",
      "exit with 1 if they are not comparable, or a guarantee, a result or a class's error is worse",
    )
    .addHelpText("after", examples("diff v1.tamecert.json v2.tamecert.json --fail-if-worse"))
    .action(compare);
}
