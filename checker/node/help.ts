import { OPTIONS, type OptionName, optionNames } from "../options/table.js";

/** Each group runs from its first option to the next one's, in the table's order. */
const GROUPS: Partial<Record<OptionName, string>> = {
  keys: "Who signed it",
  allow: "What you demand",
  maxLoss: "Gates on the loss",
  model: "Files to compare",
  predictions: "Counting again",
};

const line = (synopsis: string, help: string): string => `  ${`${synopsis} `.padEnd(20)}${help}`;

function flagLines(name: OptionName): string[] {
  const { flag, placeholder = "", help } = OPTIONS[name];
  return [...(GROUPS[name] ? ["", `${GROUPS[name]}:`] : []), line(`${flag} ${placeholder}`, help)];
}

const flagsOf = (isAudit: boolean): string[] => [
  ...optionNames(isAudit).flatMap(flagLines),
  ...["", "Output:"],
  line("--details", "also print every subgroup, and all of the proof and capacity"),
  line("--json", "print one JSON object, whatever the outcome"),
  line("-h, --help", "print this"),
];

export function helpText(name: string, isAudit: boolean): string {
  const purpose = isAudit
    ? "Checks a certificate, then imports the model again to confirm that the certified program is what it computes.\nWith --test or --train, it also runs the model and counts again."
    : "Checks a certificate: its signature, every step of its proof and, with --model, the files that it is about.";
  const proofAlone = isAudit ? "" : `\n  ${name} model.onnx.tamecert.json --no-signature --json`;
  return `Usage: ${name} CERTIFICATE (--key PUB... | --no-signature) ${isAudit ? "--model PATH" : "[--model PATH]"} [options]

${purpose}
CERTIFICATE is a .tamecert.json file or a DSSE envelope.
${flagsOf(isAudit).join("\n")}

Examples:
  ${name} model.onnx.tamecert.json --key release.pub --model model.onnx
  ${name} model.onnx.tamecert.json --key release.pub --model model.onnx --test test.csv --max-loss 0.15
  ${name} model.json.tamecert.json --key release.pub --model model.json --plan plan.json --champion old.json
  ${name} bert.tamecert.json --key release.pub --model bert/ --dim sequence=128 --epsilon 0.05${proofAlone}

Exit status: 0 valid; 1 rejected; 2 wrong usage or unreadable input; 3 a bug in tamecert.`;
}
