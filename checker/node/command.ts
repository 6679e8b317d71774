/** The command behind `tamecert-check`, `tamecert verify` and `tamecert audit`. */

import type { Rejected } from "../base/failure.js";
import { exitStatus, rejectedBy, worded } from "../base/failure.js";
import { showBytes } from "../base/numbers.js";
import { type Phrase, phrase } from "../base/phrase.js";
import { printableJson } from "../base/printable.js";
import { usage } from "../base/rejection.js";
import type { Progress } from "../base/watch.js";
import type { VerifyOptions } from "../options/table.js";
import { option } from "../options/table.js";
import { describeFailure, describeValid, failureHeadline } from "../text/describe.js";
import { asFlag } from "../text/flags.js";
import type { Examined, Summary } from "../verdict/types.js";
import { readArguments } from "./arguments.js";
import { examine } from "./examine.js";
import { helpText } from "./help.js";

/** What importing the model again found: lines to print, and fields for the JSON. */
export interface Audited {
  notes: Phrase[];
  fields: object;
}

export interface Command {
  name: string;
  audit?: (examined: Examined, options: VerifyOptions) => Promise<Rejected | Audited>;
}

type Outcome = Rejected | (Audited & { summary: Summary });

/** For a terminal. The bar is wiped once it is full. */
export function showProgress({ done, total }: Progress): void {
  const filled = Math.min(20, Math.floor((20 * done) / total));
  const bar = `Hashing [${"#".repeat(filled).padEnd(20)}] ${showBytes(BigInt(done))} of ${showBytes(BigInt(total))}`;
  process.stderr.write(`\r${(done < total ? bar : "").padEnd(60)}\r`);
}

async function decide(argv: readonly string[], { name, audit }: Command): Promise<Outcome> {
  const { certificate, options } = readArguments(argv);
  if (audit && options.model === undefined)
    throw usage(option("model"), phrase`${name} needs the model: add ${option("model", "PATH")}.`);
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
  } else if (asJson) console.log(printableJson(worded(outcome, asFlag)));
  else if (exitStatus(outcome) === 1) console.log(`${failureHeadline(outcome)}\n\n${describeFailure(outcome, asFlag)}`);
  else console.error(describeFailure(outcome, asFlag));
}

/** Prints the verdict, and returns the exit status. `argv` holds only the words after the command's name. */
export async function runCheck(argv: string[], command: Command = { name: "tamecert-check" }): Promise<number> {
  if (argv.includes("--help") || argv.includes("-h")) {
    console.log(helpText(command.name, command.audit !== undefined));
    return 0;
  }
  const outcome = await decide(argv, command).catch(rejectedBy);
  print(outcome, argv.includes("--json"));
  return "errors" in outcome ? exitStatus(outcome) : 0;
}
