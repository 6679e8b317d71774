/** The files that the user picked or dropped, as the checker's model. */

import { Rejection } from "../base/rejection.js";
import { demandNotAborted } from "../base/watch.js";
import { Sha256 } from "../crypto/sha256.js";
import type { Folder, ModelFiles } from "../files/compare.js";
import type { VerifyOptions } from "../options/table.js";

export interface Picked {
  /** Relative to the folder that was picked, if one was. */
  files: ReadonlyMap<string, File>;
  folder?: string;
}

const CHUNK = 4 * 2 ** 20;

export async function readBytes(file: File, start: number, length: number): Promise<Uint8Array> {
  try {
    return new Uint8Array(await file.slice(start, start + length).arrayBuffer());
  } catch {
    throw new Rejection("unreadable", `Can't read "${file.name}". If it has changed, pick it again.`, file.name);
  }
}

export const loose = (files: readonly File[]): Picked => ({ files: new Map(files.map((file) => [file.name, file])) });

export function fromPicker(files: readonly File[]): Picked {
  const folder = files[0]?.webkitRelativePath.split("/")[0];
  if (!folder) return loose(files);
  return { folder, files: new Map(files.map((file) => [file.webkitRelativePath.slice(folder.length + 1), file])) };
}

/** Kept so that ticking a box doesn't hash gigabytes again. A `File` is a snapshot, so its digest can't go stale. */
const digests = new WeakMap<File, string>();

async function hashFiles(files: readonly File[], { onProgress, signal }: VerifyOptions): Promise<string[]> {
  const fresh = files.filter((file) => !digests.has(file));
  const total = fresh.reduce((sum, { size }) => sum + size, 0);
  let done = 0;
  for (const file of fresh) {
    const hash = new Sha256();
    for (let start = 0; start < file.size; start += CHUNK) {
      const chunk = await readBytes(file, start, CHUNK);
      demandNotAborted(signal);
      hash.update(chunk);
      done += chunk.length;
      onProgress?.({ done, total });
    }
    digests.set(file, hash.hex());
  }
  return files.map((file) => digests.get(file)!);
}

const asFolder = ({ files }: Picked): Folder<File> => ({
  find: (name) => files.get(name),
  list: () => [...files.keys()].filter((name) => !name.split("/").includes(".git")).sort(),
});

/** One loose file is the main file, whatever its name. Several are a folder. */
export function pickedModel(model: Picked, base: Picked | undefined, options: VerifyOptions): ModelFiles<File> {
  const [file, ...others] = model.files.values();
  return {
    main: file && others.length === 0 && !model.folder ? { name: file.name, file } : undefined,
    folder: asFolder(model),
    base: base && asFolder(base),
    ignore: options.ignore ?? [],
    hash: (files) => hashFiles(files, options),
  };
}
