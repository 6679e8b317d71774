/** What the user gives the page: files and folders, each for one of the form's boxes. */
import { plural } from "../base/numbers.js";
import { isolated, printable, quoted } from "../base/printable.js";
import { holdsNoRows } from "../files/listed.js";
import { isLoadable } from "../files/loadable.js";
import { readBytes } from "./bytes.js";

/** The boxes for files that a certificate lists. Each is named after its option. */
export const ROLES = ["model", "base", "test", "train", "reference", "champion"] as const;
export type Role = (typeof ROLES)[number];
/** The boxes for what the verifier checks with, which no certificate lists. */
export const CREDENTIALS = ["certificate", "keys", "plan"] as const;
export type Credential = (typeof CREDENTIALS)[number];
export type Slot = Credential | Role;

export const isCredential = (slot: Slot | undefined): slot is Credential => CREDENTIALS.includes(slot as Credential);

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
  name === "" ? "The folder" : quoted(isFolder ? `${name}/` : name);

export const captionOf = ({ name, isFolder, files }: Picked): string =>
  isFolder ? `${isolated(printable(name || "A folder"))}/ (${plural(files.size, "file")})` : printable(name);

/** A README, a licence or a file that an operating system left. It is never taken for a model or for data. */
export const isPaperwork = (name: string): boolean =>
  (holdsNoRows(name) || /\.(md|pdf|html?)$/i.test(name)) && !isLoadable(name);

/** A plan may open with a long description. */
const HEAD_BYTES = 2 ** 14;

/** Tells a key, a certificate or a plan by its name or its first bytes. */
export async function credentialKind(file: File): Promise<Credential | undefined> {
  const bytes = await readBytes(file, 0, HEAD_BYTES).catch(() => new Uint8Array());
  const head = new TextDecoder().decode(bytes);
  if (/\.(pub|pem|key)$/i.test(file.name) || /^\s*-----BEGIN /.test(head)) return "keys";
  const isEnvelope = /^\s*\{\s*"(statement|signatures|payload|payloadType)"/.test(head);
  if (isEnvelope || file.name.endsWith(".tamecert.json")) return "certificate";
  return /^\s*\{.*"tamecert"\s*:\s*"plan\//s.test(head) ? "plan" : undefined;
}
