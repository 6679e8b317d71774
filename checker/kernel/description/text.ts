/** The text of a list of files, which a description rebuilds (docs/reference/guarantees.md, "Describing the files"). */

export interface Entry {
  /** Its place in the list that was given. */
  index: number;
  /** What stands before its content: the name, a zero byte, and the size in 8 bytes. */
  header: Uint8Array;
  size: bigint;
}

/** Of two headers, which differ, as names do. */
function compareBytes(a: Uint8Array, b: Uint8Array): number {
  const at = a.findIndex((byte, index) => byte !== b[index]);
  return a[at]! - b[at]!;
}

/** The main file with an empty name, then the others by their names' bytes. */
export function entriesOf(files: readonly { name: string; size: bigint }[]): Entry[] {
  const entries = files.map(({ name, size }, index) => {
    const header = new TextEncoder().encode(`${index === 0 ? "" : name}${"\0".repeat(9)}`);
    new DataView(header.buffer).setBigUint64(header.length - 8, size, true);
    return { index, header, size };
  });
  // No name holds a zero byte, so the headers sort as the names do.
  return entries.sort((a, b) => compareBytes(a.header, b.header));
}

export const lengthOf = (entries: readonly Entry[]): bigint =>
  entries.reduce((length, { header, size }) => length + BigInt(header.length) + size, 0n);
