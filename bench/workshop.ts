/** What a case works with: the built commands, a key, and a folder for its inputs. */
import { existsSync, mkdirSync, renameSync, rmSync, statfsSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { type Command, type Method, runOnce, type Trial } from "./measure.js";
import type { Result } from "./results.js";

export const inProject = (path: string): string => fileURLToPath(new URL(`../${path}`, import.meta.url));

/** Thrown by a case that can't run on this machine. The message says what it needs. */
export class Skipped extends Error {}

export type Case = (workshop: Workshop) => Result[];

export const tamecert = (...words: string[]): Command => [process.execPath, inProject("dist/tamecert.mjs"), ...words];

export const tamecertCheck = (...words: string[]): Command => [
  process.execPath,
  inProject("dist/tamecert-check.mjs"),
  ...words,
];

export class Workshop {
  constructor(
    private readonly folder: string,
    readonly method: Method,
  ) {
    mkdirSync(folder, { recursive: true });
    if (!existsSync(this.path("signer.pub"))) runOnce({ command: tamecert("keygen", this.path("signer")) });
  }

  path(name: string): string {
    return join(this.folder, name);
  }

  /** The path of an input, which `write` makes unless an earlier run kept it. An interrupted one is never reused. */
  input(name: string, write: (path: string) => void, bytes = 0): string {
    const [path, draft] = [this.path(name), this.path(`unfinished-${name}`)];
    if (existsSync(path)) return path;
    rmSync(draft, { recursive: true, force: true });
    const { bavail, bsize } = statfsSync(this.folder);
    if (bavail * bsize < 1.1 * bytes)
      throw new Skipped(`it needs ${(bytes / 1e9).toFixed(1)} GB free in ${this.folder}`);
    write(draft);
    renameSync(draft, path);
    return path;
  }

  /** Signs, and writes the certificate beside the model. */
  certify(model: string, ...flags: string[]): Trial {
    return { command: tamecert("certify", model, "--key", this.path("signer.key"), ...flags) };
  }

  /** Certifies the model now, and gives the check of its certificate's signature and proof. */
  check(model: string): Trial {
    runOnce(this.certify(model));
    return { command: tamecertCheck(`${model}.tamecert.json`, "--key", this.path("signer.pub")) };
  }
}
