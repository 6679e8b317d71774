/** The command behind `tamecert-check`, `tamecert verify` and `tamecert audit`. */
import { exitStatus, failureOf } from "../base/failure.js";
import { usage } from "../verdict/policy.js";
import { describeFailure, describeValid, failureHeadline } from "../text/describe.js";
import { showBytes } from "../base/numbers.js";
import { printableJson } from "../base/printable.js";
import type { Examined, Failure, Progress, Summary, VerifyOptions } from "../verdict/types.js";
import { readArguments } from "./arguments.js";
import { examine } from "./examine.js";
import { helpText } from "./help.js";

/** What importing the model again found: lines to print, and fields for the JSON. */
export interface Audited {
  notes: string[];
  fields: object;
}

export interface Command {
  name: string;
  audit?: (examined: Examined, options: VerifyOptions) => Promise<Failure | Audited>;
}

type Outcome = Failure | (Audited & { summary: Summary });

/** For a terminal. The bar is wiped once it is full. */
export function showProgress({ done, total }: Progress): void {
  const filled = Math.min(20, Math.floor((20 * done) / total));
  const bar = `Hashing [${"#".repeat(filled).padEnd(20)}] ${showBytes(BigInt(done))} of ${showBytes(BigInt(total))}`;
  process.stderr.write(`\r${(done < total ? bar : "").padEnd(60)}\r`);
}

async function decide(argv: readonly string[], { name, audit }: Command): Promise<Outcome> {
  const { certificate, options } = readArguments(argv);
  if (audit && options.model === undefined) throw usage("--model", `${name} needs the model: add --model PATH.`);
  if (process.stderr.isTTY) options.onProgress = showProgress;
  const examined = await examine(certificate, options);
  if (!examined.ok) return examined;
  const { summary } = examined;
  if (!audit) return { summary, notes: [], fields: {} };
  const audited = await audit(examined, options);
  if ("errors" in audited) return audited;
  return { ...audited, summary: { ...summary, checked: { ...summary.checked, import: true } } };
}

function print(outcome: Outcome, asJson: boolean): void {
  if (!("errors" in outcome)) {
    const { summary, notes, fields } = outcome;
    console.log(asJson ? printableJson({ ...summary, ...fields }) : describeValid(summary, notes));
  } else if (asJson) console.log(printableJson(outcome));
  else if (exitStatus(outcome) === 1) console.log(`${failureHeadline(outcome)}\n\n${describeFailure(outcome)}`);
  else console.error(describeFailure(outcome));
}

/** Prints the verdict, and returns the exit status. `argv` holds only the words after the command's name. */
export async function runCheck(argv: string[], command: Command = { name: "tamecert-check" }): Promise<number> {
  if (argv.includes("--help") || argv.includes("-h")) {
    console.log(helpText(command.name, command.audit !== undefined));
    return 0;
  }
  const outcome = await decide(argv, command).catch(failureOf);
  print(outcome, argv.includes("--json"));
  return "errors" in outcome ? exitStatus(outcome) : 0;
}
