/** What a preprocessor_config.json does to an image: resize, crop, rescale and normalise. */
import * as t from "io-ts";
import { PositiveInteger } from "../../base/codecs.js";
import { refuse } from "../../base/errors.js";
import { PREPROCESSOR } from "../../model/settings-files.js";
import { cropped, FILTERS, type Picture, resized } from "./resize.js";
import { orNull, type Settings } from "./settings.js";

const Size = orNull(
  t.union([
    PositiveInteger,
    t.partial({
      height: orNull(PositiveInteger),
      width: orNull(PositiveInteger),
      shortest_edge: orNull(PositiveInteger),
      longest_edge: orNull(PositiveInteger),
    }),
  ]),
);
const PerChannel = orNull(t.union([t.number, t.array(t.number)]));
const Switch = orNull(t.boolean);
const Config = t.partial({
  ...{ image_processor_type: t.string, feature_extractor_type: t.string },
  ...{ do_resize: Switch, do_center_crop: Switch, do_rescale: Switch, do_normalize: Switch },
  ...{ size: Size, crop_size: Size, crop_pct: orNull(t.number), resample: t.number, rescale_factor: t.number },
  ...{ image_mean: PerChannel, image_std: PerChannel },
});
type Config = t.TypeOf<typeof Config>;

/** The processors whose steps are known, each with whether a bare size is the shortest edge, and its usual filter. */
const KNOWN: Readonly<Record<string, { isEdge: boolean; resample: number; crops: boolean }>> = {
  ViT: { isEdge: false, resample: 2, crops: false },
  DeiT: { isEdge: false, resample: 3, crops: true },
  Beit: { isEdge: false, resample: 3, crops: true },
  Siglip: { isEdge: false, resample: 3, crops: false },
  Bit: { isEdge: true, resample: 3, crops: true },
  CLIP: { isEdge: true, resample: 3, crops: true },
  MobileNetV1: { isEdge: true, resample: 2, crops: true },
  MobileNetV2: { isEdge: true, resample: 2, crops: true },
  ConvNext: { isEdge: true, resample: 3, crops: false },
};

/** From this size on, ConvNeXt's processor squeezes an image and doesn't crop it. */
const CONVNEXT_WARPS_FROM = 384;

function unknown(why: string): never {
  const wayOut = "Give the inputs themselves, already prepared, in an .npz file.";
  return refuse("unsupported", `"${PREPROCESSOR}" can't be followed: ${why}. ${wayOut}`, PREPROCESSOR);
}

function boxOf(size: Config["size"]): [width: number, height: number] {
  if (typeof size === "number") return [size, size];
  return size?.width && size.height ? [size.width, size.height] : unknown("it gives no height and width");
}

function toEdge({ width, height }: Picture, edge: number): [width: number, height: number] {
  return width <= height ? [edge, Math.trunc((edge * height) / width)] : [Math.trunc((edge * width) / height), edge];
}

function geometryOf(config: Config): (picture: Picture) => Picture {
  const name = (config.image_processor_type ?? config.feature_extractor_type ?? "ViT").replace(
    /(ImageProcessor|FeatureExtractor).*/,
    "",
  );
  const known = Object.hasOwn(KNOWN, name) ? KNOWN[name]! : unknown(`the steps of "${name}" are not known here`);
  const filter = FILTERS[config.resample ?? known.resample] ?? unknown(`its resample is ${config.resample}`);
  const { size } = config;
  if (typeof size === "object" && size?.longest_edge) unknown("it has a longest_edge");
  const edge = typeof size === "number" ? (known.isEdge ? size : undefined) : size?.shortest_edge;
  const resize = (picture: Picture): Picture => {
    if (!edge) return resized(picture, ...boxOf(size), filter);
    if (name !== "ConvNext") return resized(picture, ...toEdge(picture, edge), filter);
    if (edge >= CONVNEXT_WARPS_FROM) return resized(picture, edge, edge, filter);
    return cropped(
      resized(picture, ...toEdge(picture, Math.trunc(edge / (config.crop_pct ?? 224 / 256))), filter),
      edge,
      edge,
    );
  };
  return (picture) => {
    const sized = config.do_resize === false ? picture : resize(picture);
    return (config.do_center_crop ?? known.crops) ? cropped(sized, ...boxOf(config.crop_size)) : sized;
  };
}

export interface ImageSteps {
  reshape(picture: Picture): Picture;
  inputOf(pixel: number, channel: number): number;
}

/** With no preprocessor, pixels are numbers like any other, and are never scaled. */
export function imageStepsOf(settings: Settings): ImageSteps {
  const config = settings.read(PREPROCESSOR, Config);
  if (!config) return { reshape: (picture) => picture, inputOf: (pixel) => pixel };
  const factor = config.do_rescale === false ? 1 : (config.rescale_factor ?? 1 / 255);
  const perChannel = (values: Config["image_mean"], channel: number): number =>
    (typeof values === "number" ? values : values?.[channel]) ??
    unknown("it gives no image_mean and image_std for each channel");
  return {
    reshape: geometryOf(config),
    inputOf: (pixel, channel) =>
      config.do_normalize === false
        ? pixel * factor
        : (pixel * factor - perChannel(config.image_mean, channel)) / perChannel(config.image_std, channel),
  };
}
