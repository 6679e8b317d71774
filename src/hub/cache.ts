/** The hub's own cache, which its Python and JavaScript clients share: blobs by digest, and snapshots of links to them. */
import { createHash, randomUUID } from "node:crypto";
import {
  copyFileSync,
  createWriteStream,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join, relative } from "node:path";
import { pipeline } from "node:stream/promises";
import { refuse } from "../base/errors.js";
import { removedOnExit } from "../base/scratch.js";
import { quoted } from "../base/wording.js";

export interface RemoteFile {
  path: string;
  size: number;
  /** The SHA-256 of a large file, or git's id of a small one. */
  digest: string;
}

export const isCommit = (text: string): boolean => /^[0-9a-f]{40}$/.test(text);

export class RepositoryCache {
  constructor(private readonly folder: string) {}

  pathOf(commit: string, path: string): string {
    return join(this.folder, "snapshots", commit, path);
  }

  commitOf(revision: string): string | undefined {
    const ref = join(this.folder, "refs", revision);
    const commit = isCommit(revision) ? revision : existsSync(ref) ? readFileSync(ref, "utf8").trim() : "";
    return isCommit(commit) && existsSync(this.pathOf(commit, "")) ? commit : undefined;
  }

  pathsIn(commit: string): string[] {
    const names = readdirSync(this.pathOf(commit, ""), { recursive: true, encoding: "utf8" });
    return names
      .filter((name) => statSync(this.pathOf(commit, name), { throwIfNoEntry: false })?.isFile())
      .map((name) => name.replaceAll("\\", "/"))
      .sort();
  }

  remember(revision: string, commit: string): void {
    if (this.commitOf(revision) === commit || isCommit(revision)) return;
    const ref = join(this.folder, "refs", revision);
    mkdirSync(dirname(ref), { recursive: true });
    writeFileSync(ref, commit);
  }

  /** Puts a file in its snapshot. `download` is called only if the cache doesn't hold it, and what it gives is checked. */
  async hold(commit: string, file: RemoteFile, download: () => AsyncIterable<Uint8Array>): Promise<void> {
    const [pointer, blob] = [this.pathOf(commit, file.path), join(this.folder, "blobs", file.digest)];
    if (existsSync(pointer)) return;
    for (const path of [pointer, blob]) mkdirSync(dirname(path), { recursive: true });
    if (!existsSync(blob)) await save(file, download, blob);
    rmSync(pointer, { force: true });
    try {
      symlinkSync(relative(dirname(pointer), blob), pointer);
    } catch {
      copyFileSync(blob, pointer);
    }
  }
}

async function save(
  { path, size, digest }: RemoteFile,
  download: () => AsyncIterable<Uint8Array>,
  blob: string,
): Promise<void> {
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
