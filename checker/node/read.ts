import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { Rejection } from "../base/rejection.js";

const REASONS: Readonly<Record<string, string>> = {
  ENOENT: "there is no such file or folder",
  ENOTDIR: "part of its path is not a folder",
  EISDIR: "it is a folder",
  EACCES: "permission is denied",
  ELOOP: "its symbolic links form a loop",
  ENOSPC: "the disk is full",
  EROFS: "the file system is read-only",
};

export function reasonOf(error: unknown): string {
  const { code = "", message } = error as NodeJS.ErrnoException;
  return REASONS[code] ?? message;
}

export const cannotRead = (path: string, error: unknown): Rejection =>
  new Rejection("unreadable", `Can't read "${path}": ${reasonOf(error)}.`, path);

function withFile<T>(path: string, use: (descriptor: number) => T): T {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(path, "r");
    return use(descriptor);
  } catch (error) {
    throw cannotRead(path, error);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/** Reads until the buffer is full or the file ends, and gives the count. A pipe has no `position`. */
function fill(descriptor: number, buffer: Uint8Array, position: number | null): number {
  let length = 0;
  for (let read = 1; read > 0 && length < buffer.length; length += read) {
    read = readSync(descriptor, buffer, length, buffer.length - length, position === null ? null : position + length);
  }
  return length;
}

/** At most the first `limit` bytes, so that a model or an endless pipe given by mistake does no harm. */
export function readHead(path: string, limit: number): Uint8Array {
  return withFile(path, (descriptor) => {
    const stats = fstatSync(descriptor);
    const buffer = Buffer.allocUnsafe(stats.isFile() ? Math.min(stats.size, limit) : limit);
    return buffer.subarray(0, fill(descriptor, buffer, null));
  });
}

export function readAt(path: string, position: number, into: Uint8Array): void {
  withFile(path, (descriptor) => {
    if (fill(descriptor, into, position) < into.length) throw new Error("it grew shorter while it was being read");
  });
}
