/** SHA-256 of files, as fast as the disk and the cores allow. */
import { createHash } from "node:crypto";
import { on } from "node:events";
import { open } from "node:fs/promises";
import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import type { Watch } from "../base/watch.js";
import { demandNotAborted } from "../base/watch.js";
import { cannotRead } from "./read.js";

export interface DiskFile {
  path: string;
  size: number;
}

const CHUNK = 2 ** 20;
/** A thread reads without waiting, so it gains from a buffer that stays in the processor's cache. */
const THREAD_CHUNK = 2 ** 16;
/** A smaller file is hashed sooner than a thread starts. */
const THREAD_WORTHY = 32 * CHUNK;
/** Each thread takes about 10 MB, and few disks feed more. */
const MOST_THREADS = 8;

/** Source text, so that the checker stays one file. For each path it posts byte counts, then the digest or an error. */
const WORKER_SOURCE = `
  const { createHash } = require("node:crypto");
  const { closeSync, openSync, readSync } = require("node:fs");
  const { parentPort } = require("node:worker_threads");
  const buffer = Buffer.allocUnsafe(${THREAD_CHUNK});
  parentPort.on("message", (path) => {
    try {
      const descriptor = openSync(path, "r");
      const hash = createHash("sha256");
      let bytes = 0;
      for (let read; (read = readSync(descriptor, buffer)) > 0; ) {
        hash.update(buffer.subarray(0, read));
        bytes += read;
        if (bytes < ${THREAD_WORTHY}) continue;
        parentPort.postMessage({ bytes });
        bytes = 0;
      }
      closeSync(descriptor);
      parentPort.postMessage({ bytes, digest: hash.digest("hex") });
    } catch ({ code, message }) {
      parentPort.postMessage({ bytes: 0, error: { code, message } });
    }
  });`;

interface Report {
  bytes: number;
  digest?: string;
  error?: { code?: string; message: string };
}

/** Counts bytes that were hashed, and throws if the work should stop. */
type Advance = (bytes: number) => void;

async function hashHere(path: string, buffer: Buffer, advance: Advance): Promise<string> {
  const unreadable = (error: unknown): never => {
    throw cannotRead(path, error);
  };
  const file = await open(path, "r").catch(unreadable);
  try {
    const hash = createHash("sha256");
    for (;;) {
      const { bytesRead } = await file.read(buffer, 0, buffer.length, null).catch(unreadable);
      if (bytesRead === 0) return hash.digest("hex");
      hash.update(buffer.subarray(0, bytesRead));
      advance(bytesRead);
    }
  } finally {
    await file.close();
  }
}

async function hashOn(worker: Worker, path: string, advance: Advance): Promise<string> {
  worker.postMessage(path);
  for await (const [report] of on(worker, "message")) {
    const { bytes, digest, error } = report as Report;
    if (error) throw cannotRead(path, error);
    advance(bytes);
    if (digest) return digest;
  }
  throw new Error("a hashing thread stopped reporting");
}

/** The hex digests, in the files' order. Throws a `Rejection` if one can't be read, or when `signal` aborts. */
export async function hashFiles(files: readonly DiskFile[], { onProgress, signal }: Watch = {}): Promise<string[]> {
  demandNotAborted(signal);
  const total = files.reduce((sum, { size }) => sum + size, 0);
  const digests = new Map<DiskFile, string>();
  const failures: unknown[] = [];
  let done = 0;

  const advance: Advance = (bytes) => {
    if (failures.length > 0) throw failures[0];
    demandNotAborted(signal);
    done += bytes;
    onProgress?.({ done, total });
  };
  const drain = async (queue: DiskFile[], hash: (path: string) => Promise<string>): Promise<void> => {
    try {
      for (let file = queue.pop(); file; file = queue.pop()) digests.set(file, await hash(file.path));
    } catch (error) {
      failures.push(error);
    }
  };

  // The largest go first, so that the threads finish together.
  const large = files.filter(({ size }) => size >= THREAD_WORTHY).sort((a, b) => a.size - b.size);
  const small = files.filter(({ size }) => size < THREAD_WORTHY);
  const threads = Array.from({ length: Math.min(large.length, availableParallelism(), MOST_THREADS) }, async () => {
    const worker = new Worker(WORKER_SOURCE, { eval: true, execArgv: [] });
    await drain(large, (path) => hashOn(worker, path, advance));
    await worker.terminate();
  });
  const buffer = Buffer.allocUnsafe(CHUNK);
  await Promise.all([...threads, drain(small, (path) => hashHere(path, buffer, advance))]);
  if (failures.length > 0) throw failures[0];
  return files.map((file) => digests.get(file)!);
}
