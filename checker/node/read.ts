import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { Rejection } from "../base/rejection.js";

const REASONS: Readonly<Record<string, string>> = {
  ENOENT: "there is no such file or folder",
  ENOTDIR: "there is no such file or folder",
  EISDIR: "it is a folder",
  EACCES: "permission is denied",
  ELOOP: "its symbolic links form a loop",
};

export function cannotRead(path: string, error: unknown): Rejection {
  const { code = "", message } = error as NodeJS.ErrnoException;
  return new Rejection("unreadable", `Can't read "${path}": ${REASONS[code] ?? message}.`, path);
}

/** At most the first `limit` bytes, so that a model or an endless pipe given by mistake does no harm. */
export function readHead(path: string, limit: number): Uint8Array {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(path, "r");
    const stats = fstatSync(descriptor);
    const buffer = Buffer.allocUnsafe(stats.isFile() ? Math.min(stats.size, limit) : limit);
    let length = 0;
    for (let read = 1; read > 0 && length < buffer.length; length += read) {
      read = readSync(descriptor, buffer, length, buffer.length - length, null);
    }
    return buffer.subarray(0, length);
  } catch (error) {
    throw cannotRead(path, error);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}
