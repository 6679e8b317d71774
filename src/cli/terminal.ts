/** Results go to standard output, and progress and notes to standard error. */
import { isLeft } from "fp-ts/lib/Either.js";
import {
  exitStatus,
  type Phrase,
  printable,
  printableJson,
  type Rejected,
  spell,
  worded,
} from "../../checker/base/index.js";
import { asFlag, describeFailure } from "../../checker/text/index.js";
import type { Stage } from "../pipeline/stage.js";

const COLOURS = { green: 32, red: 31 };

export function paint(text: string, colour: keyof typeof COLOURS, stream: NodeJS.WriteStream = process.stdout): string {
  const wanted = stream.isTTY && !process.env.NO_COLOR && process.env.TERM !== "dumb";
  return wanted ? `\x1b[1;${COLOURS[colour]}m${text}\x1b[0m` : text;
}

export const wordNotes = (notes: readonly Phrase[]): string[] => notes.map((note) => spell(note, asFlag));

export function printNotes(notes: readonly Phrase[]): void {
  for (const note of wordNotes(notes)) console.error(`note: ${printable(note)}`);
}

/** Prints the errors, and raises the exit status. `model` names the one that failed, where there are several. */
export function printFailure(failure: Rejected, json: boolean | undefined, model?: string): void {
  process.exitCode = Math.max(Number(process.exitCode ?? 0), exitStatus(failure));
  const lead = paint(model === undefined ? "error:" : `error in ${printable(model)}:`, "red", process.stderr);
  if (json) console.log(printableJson({ ...worded(failure, asFlag), model }));
  else console.error(`${lead} ${describeFailure(failure, asFlag)}`);
}

/** Runs a command's stages, and then prints what they gave, or why they failed. */
export async function conclude<T>(
  work: Stage<T>,
  print: (outcome: T) => void,
  { json, model }: { json?: boolean; model?: string } = {},
): Promise<void> {
  const outcome = await work();
  if (isLeft(outcome)) printFailure(outcome.left, json, model);
  else print(outcome.right);
}
