/** Results go to standard output, and progress and notes to standard error. */
import { describeFailure, exitStatus, type Failure, printable, printableJson } from "../../checker/engine.js";

const COLOURS = { green: 32, red: 31 };

export function paint(text: string, colour: keyof typeof COLOURS, stream: NodeJS.WriteStream = process.stdout): string {
  const wanted = stream.isTTY && !process.env.NO_COLOR && process.env.TERM !== "dumb";
  return wanted ? `\x1b[1;${COLOURS[colour]}m${text}\x1b[0m` : text;
}

export function printNotes(notes: readonly string[]): void {
  for (const note of notes) console.error(`note: ${printable(note)}`);
}

/** Prints the errors, and gives the exit status. `model` names the one that failed, where there are several. */
export function printFailure(failure: Failure, json: boolean | undefined, model?: string): number {
  const lead = paint(model === undefined ? "error:" : `error in ${printable(model)}:`, "red", process.stderr);
  if (json) console.log(printableJson({ ...failure, model }));
  else console.error(`${lead} ${describeFailure(failure)}`);
  return exitStatus(failure);
}
