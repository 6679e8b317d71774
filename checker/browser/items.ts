/** What the user gives the page: files and folders, each for one of the form's boxes. */
import { plural } from "../base/numbers.js";
import { printable } from "../base/printable.js";
import { readBytes } from "./bytes.js";

/** The boxes for files that a certificate lists. Each is named after its option. */
export const ROLES = ["model", "base", "test", "train", "reference"] as const;
export type Role = (typeof ROLES)[number];
export type Slot = "certificate" | "keys" | Role;

export interface Picked {
  name: string;
  isFolder: boolean;
  /** By their paths within the folder. A loose file is the only entry. */
  files: ReadonlyMap<string, File>;
}

export interface Item extends Picked {
  /** Counts the picks and drops. What came together has one turn. */
  turn: number;
  slot: Slot;
  /** False where the box is the page's guess, which the next certificate may change. */
  isSettled: boolean;
}

export const looseFile = (file: File): Picked => ({
  name: file.name,
  isFolder: false,
  files: new Map([[file.name, file]]),
});

export const fileOf = ({ files }: Picked): File => files.values().next().value!;

/** A picker tells nothing of a folder in which it sees no file, not even the name. */
export function pickedFolder(files: readonly File[]): Picked {
  const name = files[0]?.webkitRelativePath.split("/")[0] ?? "";
  const paths = files.map((file) => [file.webkitRelativePath.slice(name.length + 1), file] as const);
  return { name, isFolder: true, files: new Map(paths) };
}

export const nameOf = ({ name, isFolder }: Picked): string =>
  name === "" ? "The folder" : `"${printable(name)}${isFolder ? "/" : ""}"`;

export const captionOf = ({ name, isFolder, files }: Picked): string =>
  printable(isFolder ? `${name || "A folder"}/ (${plural(files.size, "file")})` : name);

/** Tells a key or a certificate by its name or its first bytes. */
export async function credentialKind(file: File): Promise<"certificate" | "keys" | undefined> {
  const bytes = await readBytes(file, 0, 256).catch(() => new Uint8Array());
  const head = new TextDecoder().decode(bytes);
  if (/\.(pub|pem|key)$/i.test(file.name) || /^\s*-----BEGIN /.test(head)) return "keys";
  const isEnvelope = /^\s*\{\s*"(statement|signatures|payload|payloadType)"/.test(head);
  return isEnvelope || file.name.endsWith(".tamecert.json") ? "certificate" : undefined;
}
