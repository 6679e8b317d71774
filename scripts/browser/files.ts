/** Files for the scenes, in a scratch folder. */
import { mkdirSync, mkdtempSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { edited, signer, subjects } from "../vectors/sample.js";

export type Contents = Record<string, string | Uint8Array>;

export const scratch = mkdtempSync(join(tmpdir(), "tamecert-browser-"));

function place(name: string): string {
  const path = join(mkdtempSync(join(scratch, "given-")), name);
  mkdirSync(dirname(path), { recursive: true });
  return path;
}

/** Each call gives a new path, so that no scene meets another's files. */
export function file(name: string, content: string | Uint8Array): string {
  const path = place(name);
  writeFileSync(path, content);
  return path;
}

/** `links` are symbolic links to files that lie elsewhere. */
export function folder(name: string, files: Contents, links: Contents = {}): string {
  const root = place(name);
  for (const [inner, content] of Object.entries({ ...files, ...links })) {
    const path = join(root, inner);
    mkdirSync(dirname(path), { recursive: true });
    if (inner in links) symlinkSync(file("blob", content), path);
    else writeFileSync(path, content);
  }
  return root;
}

export const key = file("release.pub", signer.pem);
export const certificateFile = (certificate: object, name = "model"): string =>
  file(`${name}.tamecert.json`, JSON.stringify(certificate));

export const CHECKPOINT = { "config.json": "{}", "weights.safetensors": "weights" };
export const ofFolder = (files: Contents): object => edited(subjects(files, "huggingface"));
