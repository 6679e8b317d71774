/** A certificate or keys that lie inside a folder. They count only where the user gave none. */
import { KEY_FILE_BYTES, readKeyFile } from "../crypto/keys.js";
import { readHead } from "./bytes.js";
import { credentialKind, type Item } from "./items.js";
import { accountsFor, type Lists, readLists } from "./lists.js";

export interface Found {
  /** With its folder's name. */
  path: string;
  file: File;
}

/** A folder of data may hold a great many JSON files. Those nearest the top are opened. */
const MOST_OPENED = 64;

function named(folders: readonly Item[], pattern: RegExp): (Found & { turn: number })[] {
  const depth = ({ path }: Found): number => path.split("/").length;
  return folders
    .flatMap(({ name, files, turn }) => [...files].map(([path, file]) => ({ path: `${name}/${path}`, file, turn })))
    .filter(({ path }) => pattern.test(path) && !path.includes("/.git/"))
    .sort((a, b) => depth(a) - depth(b))
    .slice(0, MOST_OPENED);
}

const modelFolders = (items: readonly Item[]): Item[] =>
  items.filter(({ isFolder, isSettled, slot }) => isFolder && (!isSettled || slot === "model"));

export async function certificatesIn(items: readonly Item[]): Promise<(Found & { turn: number })[]> {
  const candidates = named(modelFolders(items), /\.(json|dsse|jsonl)$/i);
  const kinds = await Promise.all(candidates.map(({ file }) => credentialKind(file)));
  return candidates.filter((_, index) => kinds[index] === "certificate");
}

/**
 * The likeliest certificates: one, unless a folder holds several that are as likely. A base may bring a certificate of
 * its own, so what counts is to be about the newest folder, then about the most items, then to be the newest.
 */
export async function findCertificates(items: readonly Item[]): Promise<Found[]> {
  const newest = modelFolders(items).at(-1)!;
  const rank = (lists: Lists | undefined, turn: number): number[] => [
    Number(turn === newest.turn || (lists !== undefined && accountsFor(lists, newest))),
    lists ? items.filter((item) => accountsFor(lists, item)).length : 0,
    turn,
  ];
  const ranked: { found: Found; rank: number[] }[] = [];
  for (const found of await certificatesIn(items))
    ranked.push({ found, rank: rank(await readLists(found.file), found.turn) });
  const order = (a: { rank: number[] }, b: { rank: number[] }): number =>
    b.rank.map((value, index) => value - a.rank[index]!).find((difference) => difference !== 0) ?? 0;
  ranked.sort(order);
  return ranked.filter((each) => order(each, ranked[0]!) === 0).map(({ found }) => found);
}

export const readKey = async (file: File): Promise<string> =>
  readKeyFile(await readHead(file, KEY_FILE_BYTES), file.name);

/** Only those that hold public keys of our kind. */
export async function findKeys(items: readonly Item[]): Promise<Found[]> {
  const candidates = named(modelFolders(items), /\.(pub|pem)$/i);
  const keys = await Promise.all(candidates.map(({ file }) => readKey(file).catch(() => undefined)));
  return candidates.filter((_, index) => keys[index] !== undefined);
}
