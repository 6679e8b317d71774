import { createHash } from "node:crypto";
import type { Progress, Watch } from "../../checker/base/index.js";
import type { Subject } from "../../checker/format/index.js";
import { hashFiles } from "../../checker/node/index.js";
import { refuse } from "../base/errors.js";
import type { Source } from "../base/source.js";
import { quoted } from "../base/wording.js";

/** For a file that is small, or already in memory. */
export const digestOf = (file: Source): string => createHash("sha256").update(file.read(0, file.size)).digest("hex");

/** Hashes a model's files on other threads, while this one imports and derives. `stop` must be called at the end. */
export class Hashing {
  private readonly digests = new Map<string, { file: Source; digest: Promise<string> }>();
  private readonly batches: Progress[] = [];
  private readonly controller = new AbortController();
  private readonly abort = (): void => this.controller.abort();

  constructor(private readonly watch: Watch) {
    watch.signal?.addEventListener("abort", this.abort);
  }

  /** Starts on those of the files that are on disk and not yet begun. */
  start(files: readonly Source[]): void {
    const fresh = files.filter(({ path }) => path !== undefined && !this.digests.has(path));
    const batch = { done: 0, total: fresh.reduce((total, { size }) => total + size, 0) };
    this.batches.push(batch);
    const onProgress = ({ done }: Progress): void => {
      batch.done = done;
      const sum = (field: "done" | "total"): number => this.batches.reduce((total, each) => total + each[field], 0);
      this.watch.onProgress?.({ done: sum("done"), total: sum("total") });
    };
    const onDisk = fresh.map(({ path, size }) => ({ path: path!, size }));
    const all = hashFiles(onDisk, { onProgress, signal: this.controller.signal });
    for (const [index, file] of fresh.entries())
      this.digests.set(file.path!, { file, digest: all.then((list) => list[index]!) });
    // A failure is reported by `subjects`, if the work gets that far.
    for (const promise of [all, ...fresh.map(({ path }) => this.digests.get(path!)!.digest)]) promise.catch(() => {});
  }

  async subjects(files: readonly Source[]): Promise<Subject[]> {
    const subjectOf = async (file: Source): Promise<Subject> => {
      if (file.name.includes("\\")) {
        refuse("usage", `A certificate can't name ${quoted(file.name)}, as it has a backslash. Rename it.`, file.name);
      }
      const begun = file.path === undefined ? undefined : this.digests.get(file.path);
      const sha256 = (await begun?.digest) ?? digestOf(file);
      if (!file.isUnchanged() || begun?.file.isUnchanged() === false) {
        refuse("unreadable", `${quoted(file.name)} changed while it was being read. Try again.`, file.name);
      }
      return { name: file.name, digest: { sha256 }, annotations: { size: String(file.size) } };
    };
    return Promise.all(files.map(subjectOf));
  }

  async stop(): Promise<void> {
    this.watch.signal?.removeEventListener("abort", this.abort);
    this.abort();
    await Promise.allSettled([...this.digests.values()].map(({ digest }) => digest));
  }
}
