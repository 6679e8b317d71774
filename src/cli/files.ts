import { accessSync, constants, linkSync, realpathSync, renameSync, statSync, writeFileSync } from "node:fs";
import { reasonOf } from "../../checker/node/index.js";
import { refuse } from "../base/errors.js";
import { removedOnExit } from "../base/scratch.js";
import { fileSource } from "../base/source.js";
import { quoted } from "../base/wording.js";
import { type OutputKind, reasonToKeep } from "./output-kinds.js";

export function writing(path: string, call: () => void): void {
  try {
    call();
  } catch (error) {
    refuse("usage", `Can't write ${quoted(path)}: ${reasonOf(error)}. Name another place.`, path);
  }
}

const statIfThere = (path: string): ReturnType<typeof statSync> => {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
};

export const isFolder = (path: string): boolean => statIfThere(path)?.isDirectory() ?? false;

export function isSameFile(a: string, b: string): boolean {
  const [first, second] = [statIfThere(a), statIfThere(b)];
  return first !== undefined && first.dev === second?.dev && first.ino === second.ino;
}

/** Fails before any long work if `path` can't be written, is an input, or holds anything but an earlier `kind`. */
export function demandWritable(path: string, kind: OutputKind, inputs: readonly string[] = []): void {
  if (path === "-")
    refuse("usage", "This command writes a file, and prints its summary. Give --out a file's name.", "--out");
  const input = inputs.find((other) => isSameFile(path, other));
  if (input !== undefined)
    refuse(
      "usage",
      `Writing ${quoted(path)} would overwrite the input ${quoted(input)}. Name another place with --out.`,
      path,
    );
  if (isFolder(path)) refuse("usage", `Can't write ${quoted(path)}: it is a folder. Name a file.`, path);
  const existing = statIfThere(path);
  const reason = existing?.isFile() && reasonToKeep(fileSource(path, path), kind);
  if (reason)
    refuse("usage", `${quoted(path)} exists, and ${reason}. Name another place with --out, or delete it first.`, path);
  if (existing) writing(path, () => accessSync(path, constants.W_OK));
  if (!existing || existing.isFile()) tryDraft(existing ? realpathSync(path) : path, path);
}

/** Only writing shows that a folder can be written to: its permissions miss a read-only disk or too long a name. */
export function tryDraft(target: string, shownAs: string): void {
  writing(shownAs, () => throughDraft(target, "", 0o600, () => {}));
}

function throughDraft(path: string, text: string, mode: number, publish: (draft: string) => void): void {
  const draft = `${path}.${process.pid}.part`;
  const remove = removedOnExit(draft);
  try {
    writeFileSync(draft, text, { mode, flag: "wx" });
    publish(draft);
  } finally {
    remove();
  }
}

/** Writes the file whole or not at all. A device or a pipe is written in place. */
export function writeWhole(path: string, text: string): void {
  const existing = statIfThere(path);
  writing(path, () => {
    if (existing && !existing.isFile()) return writeFileSync(path, text);
    const target = existing ? realpathSync(path) : path;
    throughDraft(target, text, 0o666, (draft) => renameSync(draft, target));
  });
}

/** As `writeWhole`, but fails if the file exists. */
export function writeNew(path: string, text: string, mode: number): void {
  writing(path, () => throughDraft(path, text, mode, (draft) => linkSync(draft, path)));
}

/** Whether `--out` names a file, and not standard output. */
export const namesFile = (out: string | undefined): out is string => out !== undefined && out !== "-";

/** To the file if one is named, else to standard output. */
export function emit(text: string, out: string | undefined, kind: OutputKind, inputs: readonly string[]): void {
  if (!namesFile(out)) {
    process.stdout.write(text);
    return;
  }
  demandWritable(out, kind, inputs);
  writeWhole(out, text);
}
