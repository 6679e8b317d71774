/** The command behind `tamecert-check`, `tamecert verify` and `tamecert audit`. */
import { exitStatus, type Rejected, rejectedBy, worded } from "../base/failure.js";
import { printableJson } from "../base/printable.js";
import type { AuditOptions } from "../options/table.js";
import { describeFailure, describeRejection, describeValid } from "../text/describe.js";
import { asFlag } from "../text/flags.js";
import type { Audited, Passed, Refused } from "../verdict/types.js";
import { readArguments } from "./arguments.js";
import { examine } from "./examine.js";
import { helpText } from "./help.js";
import { progressOnTerminal } from "./progress.js";

export interface Command {
  name: string;
  /** Gives local paths for any names of models that are elsewhere. */
  localise?: (options: AuditOptions) => Promise<Rejected | { options: AuditOptions }>;
  audit?: (passed: Passed, options: AuditOptions) => Promise<Rejected | Audited>;
}

async function decide(argv: readonly string[], { localise, audit }: Command): Promise<Passed | Refused> {
  const { certificate, options: typed } = readArguments(argv, audit !== undefined);
  typed.onProgress = progressOnTerminal();
  const local = (await localise?.(typed)) ?? { options: typed };
  if ("errors" in local) return local;
  const { options } = local;
  return examine(certificate, options, { audit: audit && ((passed) => audit(passed, options)) });
}

function print(outcome: Passed | Refused, asJson: boolean, details: boolean): void {
  if (outcome.ok) {
    const { summary, audited, demanded } = outcome;
    console.log(
      asJson
        ? printableJson({ ...summary, ...audited?.fields })
        : describeValid(summary, audited?.notes ?? [], { demanded, details }),
    );
  } else if (asJson) console.log(printableJson(worded(outcome, asFlag)));
  else if (exitStatus(outcome) === 1) console.log(describeRejection(outcome, { details }));
  else console.error(describeFailure(outcome, asFlag));
}

/** Prints the verdict, and returns the exit status. `argv` holds only the words after the command's name. */
export async function runCheck(argv: string[], command: Command = { name: "tamecert-check" }): Promise<number> {
  if (argv.includes("--help") || argv.includes("-h")) {
    console.log(helpText(command.name, command.audit !== undefined));
    return 0;
  }
  const outcome = await decide(argv, command).catch(rejectedBy);
  print(outcome, argv.includes("--json"), argv.includes("--details"));
  return outcome.ok ? 0 : exitStatus(outcome);
}
