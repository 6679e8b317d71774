/** Scratch files that must not outlive the process. */
import { copyFileSync, mkdirSync, rmSync, symlinkSync } from "node:fs";
import { dirname, join, resolve } from "node:path";

const pending = new Set<string>();
const STATUSES = { SIGHUP: 129, SIGINT: 130, SIGTERM: 143 };
let catchesSignals = false;
let isWatching = false;

const remove = (path: string): void => rmSync(path, { recursive: true, force: true });
const leave = (signal: keyof typeof STATUSES): never => process.exit(STATUSES[signal]);

function removeAll(): void {
  for (const path of pending) remove(path);
}

/** A signal that is caught waits for running code to finish, so signals are caught only while there is scratch. */
function watch(): void {
  if (isWatching === pending.size > 0) return;
  isWatching = !isWatching;
  const change = isWatching ? "on" : "off";
  process[change]("exit", removeAll);
  if (catchesSignals) for (const signal of Object.keys(STATUSES)) process[change](signal, leave);
}

/** For a command: Ctrl-C then removes scratch too. A library leaves signals to its caller. */
export function cleanUpOnSignals(): void {
  catchesSignals = true;
}

/** Gives a function that removes a scratch file or folder. If the process exits first, it is removed then. */
export function removedOnExit(path: string): () => void {
  pending.add(path);
  watch();
  return () => {
    remove(path);
    pending.delete(path);
    // A signal that came meanwhile is delivered before the second of these.
    setImmediate(() => setImmediate(watch));
  };
}

/** Makes the file at `path` appear in a scratch folder, under a relative name. */
export function linkInto(folder: string, name: string, path: string): void {
  const link = join(folder, name);
  mkdirSync(dirname(link), { recursive: true });
  try {
    symlinkSync(resolve(path), link);
  } catch {
    // Windows allows links only to some users.
    copyFileSync(path, link);
  }
}
