/**
 * The cache of the hub's Python client: blobs by digest, snapshots of links to them, and each commit's list of files.
 * The JavaScript client's own writer checks no digest, keeps no list, and prints to standard output.
 */
import { createHash, randomUUID } from "node:crypto";
import {
  copyFileSync,
  createWriteStream,
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join, relative } from "node:path";
import { pipeline } from "node:stream/promises";
import * as t from "io-ts";
import { refuse } from "../base/errors.js";
import { removedOnExit } from "../base/scratch.js";
import { quoted } from "../base/wording.js";
import { isPlainPath } from "./name.js";
import { cacheFolder } from "./settings.js";

/** As huggingface_hub/_tree_cache.py writes it. */
const Entry = t.intersection([
  t.type({ size: t.number, blob_id: t.string }),
  t.partial({ lfs_sha256: t.string, lfs_size: t.number, xet_hash: t.string }),
]);
const Tree = t.type({ format_version: t.literal(1), files: t.record(t.string, Entry) });

export type RemoteFile = t.TypeOf<typeof Entry> & { path: string };

/** The SHA-256 of a large file, or git's id of a small one. */
const digestOf = (file: RemoteFile): string => file.lfs_sha256 ?? file.blob_id;

export const isFetchable = (file: RemoteFile): boolean =>
  isPlainPath(file.path) && /^[0-9a-f]{40}([0-9a-f]{24})?$/.test(digestOf(file));

const hasSize = (path: string, size: number): boolean => statSync(path, { throwIfNoEntry: false })?.size === size;

export const isCommit = (text: string): boolean => /^[0-9a-f]{40}$/.test(text);

export class RepositoryCache {
  private readonly folder: string;

  constructor(repository: string) {
    this.folder = join(cacheFolder(), ["models", ...repository.split("/")].join("--"));
  }

  pathOf(commit: string, path: string): string {
    return join(this.folder, "snapshots", commit, path);
  }

  commitOf(revision: string): string | undefined {
    const ref = join(this.folder, "refs", revision);
    const commit = isCommit(revision) ? revision : existsSync(ref) ? readFileSync(ref, "utf8").trim() : "";
    return isCommit(commit) && existsSync(this.pathOf(commit, "")) ? commit : undefined;
  }

  filesOf(commit: string): RemoteFile[] | undefined {
    try {
      const tree: unknown = JSON.parse(readFileSync(join(this.folder, "trees", `${commit}.json`), "utf8"));
      return Tree.is(tree) ? Object.entries(tree.files).map(([path, entry]) => ({ ...entry, path })) : undefined;
    } catch {
      return undefined;
    }
  }

  rememberFiles(commit: string, files: readonly RemoteFile[]): void {
    if (this.filesOf(commit)) return;
    const tree = { format_version: 1, files: Object.fromEntries(files.map(({ path, ...entry }) => [path, entry])) };
    this.record(join("trees", `${commit}.json`), JSON.stringify(tree, null, 1));
  }

  rememberCommit(revision: string, commit: string): void {
    if (!isCommit(revision) && this.commitOf(revision) !== commit) this.record(join("refs", revision), commit);
  }

  /** A cache may be mounted read-only, and a model that it holds whole is of use all the same. */
  private record(name: string, text: string): void {
    const path = join(this.folder, name);
    const draft = `${path}.${randomUUID()}.tmp`;
    try {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(draft, text);
      renameSync(draft, path);
    } catch (error) {
      if (!/^(EROFS|EACCES|EPERM)$/.test(`${(error as NodeJS.ErrnoException).code}`)) throw error;
    }
  }

  holds(commit: string, { path, size }: RemoteFile): boolean {
    return hasSize(this.pathOf(commit, path), size);
  }

  /** Puts a file in its snapshot. `download` is called only if the cache doesn't hold it, and what it gives is checked. */
  async hold(commit: string, file: RemoteFile, download: () => AsyncIterable<Uint8Array>): Promise<void> {
    const pointer = this.pathOf(commit, file.path);
    const blob = join(this.folder, "blobs", digestOf(file));
    for (const path of [pointer, blob]) mkdirSync(dirname(path), { recursive: true });
    if (!hasSize(blob, file.size)) await save(file, download, blob);
    rmSync(pointer, { force: true });
    try {
      symlinkSync(relative(dirname(pointer), blob), pointer);
    } catch {
      copyFileSync(blob, pointer);
    }
  }
}

async function save(file: RemoteFile, download: () => AsyncIterable<Uint8Array>, blob: string): Promise<void> {
  const { path, size } = file;
  const digest = digestOf(file);
  const draft = `${blob}.${randomUUID()}.incomplete`;
  const remove = removedOnExit(draft);
  const hash = digest.length === 64 ? createHash("sha256") : createHash("sha1").update(`blob ${size}\0`);
  async function* hashed(): AsyncIterable<Uint8Array> {
    for await (const chunk of download()) {
      hash.update(chunk);
      yield chunk;
    }
  }
  try {
    await pipeline(hashed, createWriteStream(draft));
    if (hash.digest("hex") !== digest)
      refuse("unreadable", `${quoted(path)} came from the hub damaged or cut short. Try again.`, path);
    renameSync(draft, blob);
  } finally {
    remove();
  }
}
