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
  ...{
    do_resize: Switch,
    do_center_crop: Switch,
    do_rescale: Switch,
    do_normalize: Switch,
    do_pad: Switch,
    do_convert_rgb: Switch,
  },
  ...{ size: Size, crop_size: Size, crop_pct: orNull(t.number), resample: t.number, rescale_factor: t.number },
  ...{ image_mean: PerChannel, image_std: PerChannel },
});
type Config = t.TypeOf<typeof Config>;

const HALVES = { image_mean: 0.5, image_std: 0.5 };
const CLIP = {
  do_convert_rgb: true,
  image_mean: [0.48145466, 0.4578275, 0.40821073],
  image_std: [0.26862954, 0.26130258, 0.27577711],
};
const SQUARE = { size: { height: 224, width: 224 }, crop_size: 224, resample: 3, ...HALVES };
const CROPPED = { ...SQUARE, size: 224, do_center_crop: true };
const MOBILE = { ...CROPPED, size: 256, resample: 2 };

/** The processors whose steps are known: transformers' defaults, and whether a bare size is the shortest edge. */
const KNOWN: Readonly<Record<string, Config & { isEdge?: true }>> = {
  ViT: { ...SQUARE, resample: 2 },
  DeiT: { ...CROPPED, size: 256 },
  Beit: SQUARE,
  Siglip: { ...SQUARE, do_convert_rgb: true, isEdge: true },
  Bit: { ...CROPPED, ...CLIP, isEdge: true },
  CLIP: { ...CROPPED, ...CLIP, isEdge: true },
  MobileNetV1: { ...MOBILE, isEdge: true },
  MobileNetV2: { ...MOBILE, isEdge: true },
  ConvNext: { ...SQUARE, size: 384, isEdge: true },
};

/** For a file that names no processor: those of the model types that don't share their processor's name. */
const BY_MODEL_TYPE = new Map(
  Object.entries({
    resnet: "ConvNext",
    regnet: "ConvNext",
    cvt: "ConvNext",
    convnextv2: "ConvNext",
    swin: "ViT",
    swinv2: "ViT",
    dinov2: "Bit",
  }),
);

function nameOf(config: Config, modelType: string | null | undefined): string {
  const stated = config.image_processor_type ?? config.feature_extractor_type;
  if (stated || !modelType) return stated?.replace(/(ImageProcessor|FeatureExtractor).*/, "") ?? "ViT";
  const alike = Object.keys(KNOWN).find((name) => name.toLowerCase() === modelType.replace("_", ""));
  return alike ?? BY_MODEL_TYPE.get(modelType) ?? modelType;
}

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

function geometryOf(name: string, config: (typeof KNOWN)[string]): (picture: Picture) => Picture {
  const filter = FILTERS[config.resample!] ?? unknown(`its resample is ${config.resample}`);
  if (config.do_pad) unknown("it pads images");
  const { size } = config;
  if (typeof size === "object" && size?.longest_edge) unknown("it has a longest_edge");
  const edge = typeof size === "number" ? (config.isEdge ? size : undefined) : size?.shortest_edge;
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
    return config.do_center_crop ? cropped(sized, ...boxOf(config.crop_size)) : sized;
  };
}

export interface ImageSteps {
  /** Set if some releases of transformers would make a transparent colour white. */
  mayWhiten?: boolean;
  reshape(picture: Picture): Picture;
  inputOf(pixel: number, channel: number): number;
}

/** With no preprocessor, pixels are numbers like any other, and are never scaled. */
export function imageStepsOf(settings: Settings, modelType?: string | null): ImageSteps {
  const stated = settings.read(PREPROCESSOR, Config);
  if (!stated) return { reshape: (picture) => picture, inputOf: (pixel) => pixel };
  const name = nameOf(stated, modelType);
  const defaults = Object.hasOwn(KNOWN, name) ? KNOWN[name]! : unknown(`the steps of "${name}" are not known here`);
  const given = Object.entries(stated).filter(([, value]) => value !== null);
  const config: typeof defaults = { ...defaults, ...Object.fromEntries(given), isEdge: defaults.isEdge };
  const factor = config.do_rescale === false ? 1 : (config.rescale_factor ?? 1 / 255);
  const perChannel = (values: Config["image_mean"], channel: number): number =>
    (typeof values === "number" ? values : values?.[channel]) ??
    unknown("it gives no image_mean and image_std for each channel");
  return {
    mayWhiten: config.do_convert_rgb === true,
    reshape: geometryOf(name, config),
    inputOf: (pixel, channel) =>
      config.do_normalize === false
        ? pixel * factor
        : (pixel * factor - perChannel(config.image_mean, channel)) / perChannel(config.image_std, channel),
  };
}
