/** Decodes an image to the pixels that transformers' pipelines get from Pillow. */
import type { Sharp } from "sharp";
import { RowFault } from "../rows.js";
import { decodeBitmap, isBitmap } from "./bitmap.js";
import type { Picture } from "./resize.js";

const MOST_PIXELS = 64_000_000;
/** This byte is 0 for plain grey, and below 4 where there is no alpha channel, even if some colours are transparent. */
const PNG_COLOUR_TYPE = 25;

/** Pillow's weights for grey, in 16 bits. */
const greyOf = (red: number, green: number, blue: number): number =>
  (19595 * red + 38470 * green + 7471 * blue + 0x8000) >> 16;

/** `rgbOf` gives one channel of a pixel from the place of its first sample. */
async function converted(
  decoding: Sharp,
  depth: "uchar" | "ushort",
  rgbOf: (samples: Uint8Array | Uint16Array, first: number, channel: number) => number,
): Promise<Picture> {
  const { data, info } = await decoding.raw({ depth }).toBuffer({ resolveWithObject: true });
  const samples = depth === "uchar" ? data : new Uint16Array(Uint8Array.from(data).buffer);
  const { width, height } = info;
  const stride = samples.length / (width * height);
  const pixels = new Uint8Array(3 * width * height).map((_, at) => rgbOf(samples, Math.floor(at / 3) * stride, at % 3));
  return { width, height, channels: 3, pixels };
}

function withoutInk(inks: Uint8Array | Uint16Array, first: number, channel: number): number {
  const light = 255 - inks[first + 3]!;
  return light - Math.round((inks[first + channel]! * light) / 255);
}

async function decodeColour(bytes: Uint8Array, mayWhiten: boolean): Promise<Picture> {
  if (isBitmap(bytes)) return decodeBitmap(bytes, MOST_PIXELS);
  const { default: sharp } = await import("sharp");
  const image = sharp(bytes, { ignoreIcc: true, limitInputPixels: MOST_PIXELS, autoOrient: true });
  const { format, space, depth, hasAlpha, channels } = await image.metadata();
  const hasClearColour = format === "gif" || (mayWhiten && format === "png" && bytes[PNG_COLOUR_TYPE]! < 4);
  if (hasClearColour && hasAlpha && !(await image.clone().stats()).isOpaque)
    throw new Error("one of its colours is transparent, and libraries differ on what to put there");
  if (space === "cmyk" && depth === "uchar")
    return converted(image.pipelineColourspace("cmyk").toColourspace("cmyk"), "uchar", withoutInk);
  // Pillow clips 16 bits of plain grey, and takes the high byte of anything else.
  if (space === "grey16" && (format === "png" ? bytes[PNG_COLOUR_TYPE] === 0 : channels === 1))
    return converted(image.toColourspace("grey16"), "ushort", (grey, first) => Math.min(grey[first]!, 255));
  if (space === "grey16" || space === "rgb16")
    return converted(image.toColourspace("rgb16"), "ushort", (rgb, first, channel) => rgb[first + channel]! >> 8);
  if (depth !== "uchar" || !["srgb", "b-w"].includes(space) || format === "svg")
    throw new Error(`Pillow's colours for ${format} in ${space}, of ${depth} samples, aren't known here`);
  const { data, info } = await image.removeAlpha().toColourspace("srgb").raw().toBuffer({ resolveWithObject: true });
  return { width: info.width, height: info.height, channels: 3, pixels: data };
}

/** Turned by its EXIF orientation, and then as `convert("RGB")` or `convert("L")` gives it, with no transparency or profile. */
export async function decodePicture(
  bytes: Uint8Array,
  channels: 1 | 3,
  row: number,
  mayWhiten = false,
): Promise<Picture> {
  const colour = await decodeColour(bytes, mayWhiten).catch((error: Error) => {
    throw new RowFault(row, `the image can't be decoded (${error.message.split("\n")[0]}). Save it as an RGB PNG`);
  });
  if (channels === 3) return colour;
  const { width, height, pixels: rgb } = colour;
  const pixels = new Uint8Array(width * height).map((_, at) =>
    greyOf(rgb[3 * at]!, rgb[3 * at + 1]!, rgb[3 * at + 2]!),
  );
  return { width, height, channels, pixels };
}
