/** Each file is hashed once. A check that is withdrawn leaves its hashing running, for the next to take up. */
import { demandNotAborted, type Watch } from "../base/watch.js";
import { hashFile } from "./bytes.js";

interface Job {
  digest: Promise<string>;
  stop: AbortController;
  /** That of the latest check to wait for it. */
  onBytes?: (done: number) => void;
}

export class Digests {
  private readonly jobs = new Map<File, Job>();

  private jobFor(file: File): Job {
    const known = this.jobs.get(file);
    if (known) return known;
    const stop = new AbortController();
    const job: Job = { stop, digest: hashFile(file, stop.signal, (done) => job.onBytes?.(done)) };
    this.jobs.set(file, job);
    return job;
  }

  async of(files: readonly File[], { onProgress, signal }: Watch): Promise<string[]> {
    const total = files.reduce((sum, { size }) => sum + size, 0);
    const digests: string[] = [];
    let before = 0;
    for (const file of files) {
      demandNotAborted(signal);
      const job = this.jobFor(file);
      job.onBytes = (done) => signal?.aborted || onProgress?.({ done: before + done, total });
      digests.push(await job.digest);
      before += file.size;
    }
    return digests;
  }

  keepOnly(files: ReadonlySet<File>): void {
    for (const [file, { stop }] of this.jobs) {
      if (files.has(file)) continue;
      stop.abort();
      this.jobs.delete(file);
    }
  }
}
