/** Uncompressed Windows bitmaps, which sharp doesn't read. */
import type { Picture } from "./resize.js";

const FILE_HEADER = 14;

export const isBitmap = (bytes: Uint8Array): boolean => bytes[0] === 0x42 && bytes[1] === 0x4d;

export function decodeBitmap(bytes: Uint8Array, mostPixels: number): Picture {
  const file = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const start = file.readUInt32LE(10);
  const header = file.readUInt32LE(14);
  const width = file.readInt32LE(18);
  const isTopDown = file.readInt32LE(22) < 0;
  const height = Math.abs(file.readInt32LE(22));
  const bits = file.readUInt16LE(28);
  const compression = file.readUInt32LE(30);
  const hasUsualMasks = compression === 3 && bits === 32 && file.toString("hex", 54, 66) === "0000ff0000ff0000ff000000";
  if (header < 40 || ![1, 4, 8, 24, 32].includes(bits) || (compression !== 0 && !hasUsualMasks))
    throw new Error("it is a BMP that is compressed, or has 16 bits a pixel");
  const stride = 4 * Math.ceil((width * bits) / 32);
  if (width < 1 || height < 1 || width * height > mostPixels || start + stride * height > file.length)
    throw new Error("it is a BMP that is too large, or is cut short");
  const pixels = new Uint8Array(3 * width * height);
  for (let y = 0; y < height; y++) {
    const line = start + stride * (isTopDown ? y : height - 1 - y);
    for (let x = 0; x < width; x++) {
      const at = line + Math.floor((x * bits) / 8);
      const index = (file[at]! >> (8 - bits - ((x * bits) % 8))) & (2 ** bits - 1);
      const blue = bits > 8 ? at : FILE_HEADER + header + 4 * index;
      for (let channel = 0; channel < 3; channel++) pixels[3 * (y * width + x) + channel] = file[blue + 2 - channel]!;
    }
  }
  return { width, height, channels: 3, pixels };
}
