import { RowFault } from "../rows.js";
import type { Picture } from "./resize.js";

const MOST_PIXELS = 64_000_000;

/** Pillow's weights for grey, in 16 bits. */
const greyOf = (red: number, green: number, blue: number): number =>
  (19595 * red + 38470 * green + 7471 * blue + 0x8000) >> 16;

/** As Pillow's `convert("RGB")` or `convert("L")` gives it: transparency, colour profile and orientation are ignored. */
export async function decodePicture(bytes: Uint8Array, channels: 1 | 3, row: number): Promise<Picture> {
  const { default: sharp } = await import("sharp");
  const decoding = sharp(bytes, { ignoreIcc: true, limitInputPixels: MOST_PIXELS }).removeAlpha().toColourspace("srgb");
  const { data, info } = await decoding
    .raw()
    .toBuffer({ resolveWithObject: true })
    .catch((error: Error) => {
      throw new RowFault(row, `the image can't be decoded (${error.message.split("\n")[0]})`);
    });
  const { width, height } = info;
  if (channels === 3) return { width, height, channels, pixels: data };
  const pixels = new Uint8Array(width * height).map((_, at) =>
    greyOf(data[3 * at]!, data[3 * at + 1]!, data[3 * at + 2]!),
  );
  return { width, height, channels, pixels };
}
