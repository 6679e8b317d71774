import type { Command } from "commander";
import * as TE from "fp-ts/lib/TaskEither.js";
import { runCheck } from "../../checker/node/index.js";
import { localiseOptions } from "../pipeline/check.js";
import { audit } from "../pipeline/index.js";
import { printNotes } from "./terminal.js";

type Hooks = NonNullable<Parameters<typeof runCheck>[1]>;
type Audit = Hooks["audit"];

const localise: Hooks["localise"] = async (options) => {
  const local = await TE.toUnion(localiseOptions(options))();
  if ("notes" in local) printNotes(local.notes);
  return local;
};

/** The checker reads its own flags, so that these commands and `tamecert-check` can't drift apart. */
function addCheck(program: Command, name: string, description: string, extra?: Audit): void {
  program
    .command(name)
    .description(description)
    .usage("<certificate> [options]")
    .helpOption(false)
    .allowUnknownOption()
    .argument("[certificate...]")
    .action(async (words: string[]) => {
      process.exitCode = await runCheck(words, { name: `tamecert ${name}`, localise, audit: extra });
    });
}

const importAgain: Audit = (examined, options) => TE.toUnion(audit(examined, options))();

export function addVerify(program: Command): void {
  addCheck(program, "verify", "check a certificate's signature, proof and files, as tamecert-check does");
  addCheck(
    program,
    "audit",
    "verify, then import the model again and compare the programs, and count again on any data",
    importAgain,
  );
}
