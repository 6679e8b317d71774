/** Writes a model of several files, whole or not at all, and never over anything that was read. */
import { appendFileSync, existsSync, mkdirSync, readdirSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { refuse } from "../base/errors.js";
import { removedOnExit } from "../base/scratch.js";
import { fileSource, type Source } from "../base/source.js";
import { quoted } from "../base/wording.js";
import { encodings, haveSameBytes } from "../weights/encodings.js";
import { demandWritable, isFolder, isSameFile, tryDraft, writing } from "./files.js";

export interface Destination {
  write(files: readonly Source[]): void;
}

const CHUNK = 2 ** 24;

function copy(file: Source, path: string): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, "", { flag: "wx" });
  for (let at = 0; at < file.size; at += CHUNK) appendFileSync(path, file.read(at, Math.min(CHUNK, file.size - at)));
}

function throughDraft(out: string, files: readonly Source[], publish: (draft: string) => void): void {
  const draft = `${resolve(out)}.${process.pid}.part`;
  const remove = removedOnExit(draft);
  try {
    writing(out, () => {
      for (const file of files) copy(file, join(draft, file.name));
      const changed = files.find((file) => !file.isUnchanged());
      if (changed) throw new Error(`${quoted(changed.name)} changed while it was being read`);
      publish(draft);
    });
  } finally {
    remove();
  }
}

function holds(path: string, file: Source): boolean {
  const [there, here] = [fileSource(path, path), file].map((source) => ({
    source,
    offset: 0,
    count: source.size,
    encoding: encodings.uint8,
  }));
  return there!.count === here!.count && haveSameBytes(there!, here!);
}

function newFolder(out: string): Destination {
  if (existsSync(out) && (!isFolder(out) || readdirSync(out).length > 0))
    refuse(
      "usage",
      `Can't write ${quoted(out)}: it exists, and a Hugging Face model needs a new or empty folder. Name another place with --out.`,
      out,
    );
  tryDraft(resolve(out), out);
  return { write: (files) => throughDraft(out, files, (draft) => renameSync(draft, resolve(out))) };
}

/** The model finds its other files by their names, so they go beside it. None that is there already is replaced. */
function fileWithOthers(out: string, own: readonly Source[], read: readonly Source[]): Destination {
  demandWritable(
    out,
    "model",
    read.flatMap(({ path }) => path ?? []),
  );
  if (existsSync(out)) fileSource(out, out);
  const beside = ({ name }: Source): string => join(dirname(out), name);
  const isSettings = ({ name }: Source): boolean => name.endsWith(".json");
  const taken = own
    .slice(1)
    .find(
      (file) =>
        resolve(beside(file)) === resolve(out) ||
        (existsSync(beside(file)) && !(isSettings(file) && holds(beside(file), file))),
    );
  if (taken) {
    const what = isSameFile(beside(taken), taken.path!) ? "the input's own" : "there already";
    refuse(
      "usage",
      `The new model needs ${quoted(taken.name)} beside it, and that file is ${what}. Name a place in another folder with --out.`,
      out,
    );
  }
  return {
    write([main, ...others]) {
      const lacking = others.filter((file) => !existsSync(beside(file)));
      throughDraft(out, [main!, ...lacking], (draft) => {
        for (const file of lacking) {
          mkdirSync(dirname(beside(file)), { recursive: true });
          renameSync(join(draft, file.name), beside(file));
        }
        renameSync(join(draft, main!.name), out);
      });
    },
  };
}

/** Refuses now what would fail later. `own` are the model's files, the main one first. */
export function destinationOf(out: string, own: readonly Source[], read: readonly Source[]): Destination {
  if (out === "-") demandWritable(out, "model");
  return own.some(({ name }) => name.endsWith(".safetensors")) ? newFolder(out) : fileWithOthers(out, own, read);
}
