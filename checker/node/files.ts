/** The files that the user named, on a disk or in memory. Symbolic links are followed, as a Hugging Face cache needs. */

import { createHash } from "node:crypto";
import { readdirSync, realpathSync, type Stats, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { phrase } from "../base/phrase.js";
import { Rejection, usage } from "../base/rejection.js";
import type { Folder, ModelFiles } from "../files/compare.js";
import type { GivenFiles } from "../files/discharge.js";
import type { NamedFiles } from "../files/listed.js";
import type { VerifyOptions } from "../options/table.js";
import { option } from "../options/table.js";
import { type DiskFile, hashFiles } from "./hash.js";
import { cannotRead, readAt } from "./read.js";

type ModelFile = DiskFile | { bytes: Uint8Array; size: number };

/** Links can make a small folder look endless. */
const MOST_ENTRIES = 200_000;
const NO_FOLDER: Folder<never> = { find: () => undefined, list: () => [] };

function reading<T>(path: string, read: (path: string) => T): T {
  try {
    return read(path);
  } catch (error) {
    throw cannotRead(path, error);
  }
}

const stat = (path: string): Stats => reading(path, (named) => statSync(named));

/** `undefined` where there is nothing, or only a broken link. */
function statIfPresent(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EACCES") throw cannotRead(path, error);
    return undefined;
  }
}

/** `apart` is a folder that is listed on its own account, should it lie within this one. */
function listFiles(root: string, apart: string | undefined): string[] {
  const names: string[] = [];
  let entries = 0;
  const walk = (path: string, prefix: string, passed: readonly string[]): void => {
    const real = reading(path, (named) => realpathSync(named));
    if (prefix && passed.includes(real)) return;
    for (const entry of reading(path, (named) => readdirSync(named)).sort()) {
      if (++entries > MOST_ENTRIES) throw new Rejection("limit", `"${root}" holds over ${MOST_ENTRIES} files.`, root);
      if (entry === ".git") continue;
      const inner = join(path, entry);
      if (statIfPresent(inner)?.isDirectory()) walk(inner, `${prefix}${entry}/`, [...passed, real]);
      else names.push(prefix + entry);
    }
  };
  walk(root, "", apart === undefined ? [] : [realpathSync(apart)]);
  return names;
}

function diskFolder(root: string, apart: string | undefined): Folder<DiskFile> {
  return {
    find(name) {
      const path = join(root, name);
      const stats = statIfPresent(path);
      return stats?.isFile() ? { path, size: stats.size } : undefined;
    },
    list: () => listFiles(root, apart),
  };
}

function locate(model: string | Uint8Array): { root?: string; main?: ModelFiles<ModelFile>["main"] } {
  if (model instanceof Uint8Array) return { main: { name: "the model", file: { bytes: model, size: model.length } } };
  if (/^hf:\/\//i.test(model)) {
    throw usage(
      model,
      `The checker uses no network, so it can't fetch "${model}". Download it, or use \`tamecert verify\`.`,
    );
  }
  const stats = stat(model);
  if (stats.isDirectory()) return { root: model };
  if (!stats.isFile()) throw cannotRead(model, new Error("it is neither a file nor a folder"));
  return { root: dirname(model), main: { name: basename(model), file: { path: model, size: stats.size } } };
}

async function hash(files: readonly ModelFile[], options: VerifyOptions): Promise<string[]> {
  const onDisk = await hashFiles(
    files.filter((file) => "path" in file),
    options,
  );
  return files.map((file) =>
    "path" in file ? onDisk.shift()! : createHash("sha256").update(file.bytes).digest("hex"),
  );
}

function openModel(options: VerifyOptions, isAudit: boolean): ModelFiles<ModelFile> | undefined {
  const { model, base, ignore = [] } = options;
  if (model === undefined) {
    if (base !== undefined || ignore.length > 0)
      throw usage(option("model"), phrase`${option("base")} and ${option("ignore")} need ${option("model")}.`);
    return undefined;
  }
  const { root, main } = locate(model);
  if (base !== undefined && !stat(base).isDirectory() && !isAudit)
    throw usage(option("base"), phrase`${option("base")} must be a folder, and "${base}" is not.`);
  return {
    main,
    folder: root === undefined ? NO_FOLDER : diskFolder(root, base),
    base: base === undefined ? undefined : diskFolder(base, root),
    mayLeaveBase: isAudit,
    ignore,
    hash: (files) => hash(files, options),
  };
}

function openNamed(path: string | undefined, options: VerifyOptions): NamedFiles<ModelFile> | undefined {
  if (path === undefined) return undefined;
  const { root, main } = locate(path);
  return { main, folder: diskFolder(root!, undefined), hash: (files) => hash(files, options) };
}

export const openFiles = (options: VerifyOptions, isAudit: boolean): GivenFiles<ModelFile> => ({
  model: openModel(options, isAudit),
  test: openNamed(options.test, options),
  train: openNamed(options.train, options),
  champion: openNamed(options.champion, options),
  reference: openNamed(options.reference, options),
  areEqual: (a, b) => Buffer.compare(a, b) === 0,
  read: (file, position, into) =>
    "path" in file
      ? readAt(file.path, position, into)
      : into.set(file.bytes.subarray(position, position + into.length)),
  signal: options.signal,
});
