/** The checksums of ZIP members and Parquet pages. Node has CRC-32 from 20.15 on; before that they go unchecked. */
import zlib from "node:zlib";
import { refuseDamaged } from "./bytes.js";

const isChecked = typeof zlib.crc32 === "function";

export const crcOf = (bytes: Uint8Array, before: number): number =>
  isChecked && bytes.length > 0 ? zlib.crc32(bytes, before) : before;

export function demandCrc(name: string, found: number, stated: number): void {
  if (isChecked && found !== stated) refuseDamaged(name, "a checksum is wrong");
}
