import { closeSync, fsyncSync, openSync, writeFileSync } from "node:fs";

/** Bytes from 0x30 to 0x3d, which are small finite numbers in every floating type. */
const BLOCK = Uint8Array.from({ length: 2 ** 22 }, (_, index) => 0x30 + ((Math.imul(index, 0x9e3779b1) >>> 16) % 14));

/** Writes each piece in turn. A number stands for that many bytes of made-up weights, all really written. */
export function writePieces(path: string, pieces: readonly (Uint8Array | number)[]): void {
  const file = openSync(path, "w");
  try {
    for (const piece of pieces) {
      if (typeof piece !== "number") writeFileSync(file, piece);
      else for (let left = piece; left > 0; left -= BLOCK.length) writeFileSync(file, BLOCK.subarray(0, left));
    }
    // Otherwise the disk would still be busy with this while the clock runs.
    fsyncSync(file);
  } finally {
    closeSync(file);
  }
}
