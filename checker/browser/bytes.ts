/** Reads files that were picked. Firefox goes on reading one that has changed on the disk, and reports its old size. */
import { Rejection } from "../base/rejection.js";
import { demandNotAborted } from "../base/watch.js";
import { Sha256 } from "../crypto/sha256.js";

/** Hashing stops this often, in milliseconds, to let the page draw and take input. */
const PAUSE_EVERY = 100;

const changed = ({ name }: File): Rejection =>
  new Rejection(
    "unreadable",
    `Can't read "${name}" as it was when you gave it. If it has changed, give it again.`,
    name,
  );

export async function readBytes(file: File, start: number, length: number): Promise<Uint8Array> {
  const part = file.slice(start, start + length);
  const buffer = await part.arrayBuffer().catch(() => undefined);
  if (buffer?.byteLength !== part.size) throw changed(file);
  return new Uint8Array(buffer);
}

/** A stream runs to the file's present end, where slices would miss what was appended. */
async function* chunksOf(file: File): AsyncGenerator<Uint8Array> {
  const reader = file.stream().getReader();
  let size = 0;
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) {
      size += next.value.length;
      if (size > file.size) break;
      yield next.value;
    }
  } catch {
    throw changed(file);
  } finally {
    reader.cancel().catch(() => {});
  }
  if (size !== file.size) throw changed(file);
}

/** The whole file, or its first `limit` bytes if it has more. */
export async function readHead(file: File, limit: number): Promise<Uint8Array> {
  if (file.size > limit) return readBytes(file, 0, limit);
  const bytes = new Uint8Array(file.size);
  let at = 0;
  for await (const chunk of chunksOf(file)) {
    bytes.set(chunk, at);
    at += chunk.length;
  }
  return bytes;
}

/** Through a message, since a tab in the background has its timers slowed. */
function pause(): Promise<unknown> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = resolve;
    port2.postMessage(null);
  }).finally(() => port1.close());
}

export async function hashFile(file: File, signal: AbortSignal, onBytes: (done: number) => void): Promise<string> {
  const hash = new Sha256();
  let done = 0;
  let paused = performance.now();
  for await (const chunk of chunksOf(file)) {
    demandNotAborted(signal);
    hash.update(chunk);
    done += chunk.length;
    if (performance.now() - paused < PAUSE_EVERY) continue;
    onBytes(done);
    await pause();
    paused = performance.now();
  }
  return hash.hex();
}
