import type { Command } from "commander";
import { pipe } from "fp-ts/lib/function.js";
import * as TE from "fp-ts/lib/TaskEither.js";
import { printable, printableJson } from "../../checker/base/index.js";
import { progressOnTerminal } from "../../checker/node/index.js";
import { layOutParagraphs, showBound, showConfidence, showLoss } from "../../checker/text/index.js";
import { grouped } from "../base/wording.js";
import type { Compressed, Standing } from "../compress/result.js";
import { COMPRESS_OPTIONS } from "../options/calls.js";
import { compress } from "../pipeline/index.js";
import { stage } from "../pipeline/stage.js";
import { examples, optionsOf, withFlags } from "./flags.js";
import { type Destination, destinationOf } from "./model-files.js";
import { conclude, printNotes, wordNotes } from "./terminal.js";

function assumptionsFor(train: Standing, hasReference: boolean): string[] {
  const restsOnArchitecture = train.bound < train.routes.described;
  return [
    "The rows are independent draws from where the model will be used.",
    "The columns' names, label, task, loss and confidence were fixed before the rows were seen.",
    ...(hasReference ? ["The reference was fixed before the rows were seen."] : []),
    ...(restsOnArchitecture ? ["The architecture, and every value held fixed, were chosen without seeing them."] : []),
  ];
}

function describeCompression(compressed: Compressed, out: string, hasReference: boolean): string {
  const { lossName, scale, delta, before, after, baseline, changed } = compressed;
  const judged = { loss: lossName, scale, delta };
  const row = (label: string, show: (standing: Standing) => string): string[] => [label, show(before), show(after)];
  const table = [
    ["", "before", "after"],
    row(lossName === "zero-one" ? "training error" : `mean ${lossName} loss`, ({ loss }) => showLoss(judged, loss)),
    row("bits", ({ describedBits }) => grouped(describedBits)),
    row("guarantee", ({ bound }) => showBound(judged, bound)),
  ];
  const verdict = after.vacuous ? "The guarantee is vacuous: it is no better than a constant answer. " : "";
  const lead = `${verdict}Wrote ${printable(out)}, with new values in ${changed.length} of its tensors.`;
  const terms = `${showConfidence(delta)} confidence, from ${grouped(compressed.examples)} training examples. The best constant answer has ${showLoss(judged, baseline)}.`;
  const assumed = assumptionsFor(after, hasReference).join(" ");
  return [
    layOutParagraphs([lead]),
    table
      .map(([label, ...cells]) => `  ${label!.padEnd(24)}${cells.map((cell) => cell.padStart(14)).join("")}`)
      .join("\n"),
    layOutParagraphs([
      `The guarantee holds with ${terms} To sign it, run \`tamecert certify\` on the new model, with the same options.`,
      `Assumed: ${assumed}`,
    ]),
  ].join("\n\n");
}

function compressModel(model: string, flags: { out: string; json?: boolean }): Promise<void> {
  const options = { ...optionsOf(COMPRESS_OPTIONS, flags), onProgress: progressOnTerminal() };
  let destination: Destination;
  const work = pipe(
    compress(model, options, (own, read) => {
      destination = destinationOf(flags.out, own, read);
    }),
    TE.tap(({ files }) => stage({}, () => destination.write(files))),
  );
  const print = (compressed: Compressed): void => {
    const { files, notes, ...comparison } = compressed;
    if (!flags.json) printNotes(notes);
    console.log(
      flags.json
        ? printableJson({ ok: true, out: flags.out, ...comparison, notes: wordNotes(notes) })
        : describeCompression(compressed, flags.out, options.reference !== undefined),
    );
  };
  return conclude(work, print, flags);
}

export function addCompress(program: Command): void {
  const command = program
    .command("compress")
    .description("round a model's trained weights, for a better guarantee from its training data alone")
    .argument("<model>", "an ONNX file, or a Hugging Face folder or adapter")
    .requiredOption("--out <path>", "the new model: a file for ONNX, and else a new folder");
  withFlags(command, COMPRESS_OPTIONS)
    .option("--json", "print it as JSON")
    .addHelpText(
      "after",
      examples(
        "compress model.onnx --train train.npz --reference untrained.onnx --out small.onnx",
        "compress adapter --base bert --reference bert --train reviews.csv --out small-adapter",
      ),
    )
    .action(compressModel);
}
