import { isRecord, readJson } from "../../../base/json.js";
import type { Folder } from "../../../base/source.js";
import { PREPROCESSOR } from "../../../model/settings-files.js";
import type { Pair } from "../../../networks/blocks/inputs.js";
import { Size } from "../../../networks/config.js";

function pairOf(size: unknown): Pair | undefined {
  const {
    height,
    width,
    shortest_edge: edge,
    longest_edge: longest,
  } = isRecord(size) ? size : ({ shortest_edge: size } as Record<string, unknown>);
  const pair = [height ?? edge, width ?? longest ?? edge];
  return pair.every(Size.is) ? [pair[0]!, pair[1]!] : undefined;
}

/** The size of the images that a folder's preprocessor gives. It is only a default, so a file that doesn't say is passed over. */
export function usualImageIn(folder: Folder | undefined): Pair | undefined {
  const settings = folder?.list().includes(PREPROCESSOR) ? readJson(folder.open(PREPROCESSOR)) : undefined;
  if (!isRecord(settings)) return undefined;
  const { size, crop_size: crop, max_size: longest, do_center_crop: isCropped } = settings;
  const resized = pairOf(typeof size === "number" ? { shortest_edge: size, longest_edge: longest } : size);
  return (isCropped === false ? undefined : pairOf(crop)) ?? resized;
}
