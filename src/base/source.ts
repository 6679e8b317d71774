/** Files, read in pieces so that weights can stay on disk. */
import { closeSync, openSync, readdirSync, readSync, type Stats, statSync } from "node:fs";
import { isAbsolute, join, posix } from "node:path";
import { reasonOf } from "../../checker/node/index.js";
import { refuse } from "./errors.js";
import { quoted } from "./wording.js";

export interface Source {
  /** Its name as a subject: relative and POSIX. */
  readonly name: string;
  readonly size: number;
  /** Absent for bytes in memory. */
  readonly path?: string;
  /** Exactly `length` bytes, not necessarily aligned. Refuses, before allocating, to read past the end. */
  read(offset: number, length: number): Uint8Array;
  /** Whether the file is as it was when it was opened. */
  isUnchanged(): boolean;
}

/** Runs a file system call, and turns its failure into a refusal that names the path. */
export function reading<T>(path: string, call: () => T): T {
  try {
    return call();
  } catch (error) {
    return refuse("unreadable", `Can't read ${quoted(path)}: ${reasonOf(error)}.`, path);
  }
}

const statOf = (path: string): Stats => reading(path, () => statSync(path));

export const isFolderAt = (path: string): boolean => statOf(path).isDirectory();

function checkSpan({ name, size }: Pick<Source, "name" | "size">, offset: number, length: number): void {
  if (
    Number.isSafeInteger(offset) &&
    Number.isSafeInteger(length) &&
    offset >= 0 &&
    length >= 0 &&
    offset + length <= size
  )
    return;
  const message = `${quoted(name)} is truncated or damaged: it has ${size} bytes, and refers to byte ${offset + length}. Download or export it again.`;
  refuse("unreadable", message, name);
}

const MOST_READ = 2 ** 30;

function readSpan(path: string, offset: number, length: number): Uint8Array {
  const bytes = Buffer.allocUnsafeSlow(length);
  const file = openSync(path, "r");
  try {
    for (let done = 0; done < length; ) {
      const count = readSync(file, bytes, done, Math.min(length - done, MOST_READ), offset + done);
      if (count === 0) throw new Error("it grew shorter while it was being read");
      done += count;
    }
    return bytes;
  } finally {
    closeSync(file);
  }
}

export function fileSource(path: string, name: string): Source {
  const stats = statOf(path);
  if (!stats.isFile()) refuse("unreadable", `Can't read ${quoted(path)}: it is not a regular file.`, path);
  const { size, mtimeMs } = stats;
  return {
    name,
    size,
    path,
    read(offset, length) {
      checkSpan({ name, size }, offset, length);
      return reading(path, () => readSpan(path, offset, length));
    },
    isUnchanged() {
      const now = statOf(path);
      return now.size === size && now.mtimeMs === mtimeMs;
    },
  };
}

export function bytesSource(bytes: Uint8Array, name: string): Source {
  return {
    name,
    size: bytes.length,
    read(offset, length) {
      checkSpan({ name, size: bytes.length }, offset, length);
      return bytes.subarray(offset, offset + length);
    },
    isUnchanged: () => true,
  };
}

/** The folder that a model's other files are in. Symbolic links are followed, as a Hugging Face cache needs. */
export class Folder {
  /** `prefix` goes before each subject's name, as `base/` does for an adapter's base. */
  constructor(
    readonly path: string,
    private readonly prefix = "",
  ) {}

  list(): string[] {
    return reading(this.path, () => readdirSync(this.path)).sort();
  }

  /** Refuses a name that climbs out of the folder. */
  open(name: string): Source {
    const portable = name.replaceAll("\\", "/");
    if (isAbsolute(portable) || /^[A-Za-z]:|\0/.test(portable) || portable.split("/").includes("..")) {
      const message = `The model refers to ${quoted(name)}, which is outside its folder. Move that file beside the model, and name it by a relative path.`;
      refuse("unreadable", message, name);
    }
    return fileSource(join(this.path, portable), this.prefix + posix.normalize(portable));
  }
}
