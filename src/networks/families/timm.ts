/** ResNet as timm and torchvision have it. Its config names an architecture, and gives only what departs from that. */

import * as t from "io-ts";
import { phrase } from "../../../checker/base/index.js";
import { Natural } from "../../base/codecs.js";
import { listed, quoted } from "../../base/wording.js";
import { indices } from "../../program/shape.js";
import { gate } from "../blocks/activations.js";
import { batchNormalisation, type Convolution, convolution, maxPooling } from "../blocks/convolution.js";
import { type Block, definition, dense, identity, sequence } from "../blocks/core.js";
import * as heads from "../blocks/heads.js";
import { Config, type Fields, Size, sizeUpTo } from "../config.js";
import { isOff, refuseUnasked, words } from "../config-keys.js";
import type { Encoded, Family, Network } from "../family.js";
import { WAYS_OUT } from "../ways-out.js";
import { flattened, MOST_DEPTH, MOST_STAGES, pooled, residualBlock } from "./resnet.js";

const [LAYERS_50, LAYERS_101] = [
  [3, 4, 6, 3],
  [3, 4, 23, 3],
];

/** By timm's name: whether its blocks are bottlenecks, and the arguments that it sets. */
const ARCHITECTURES = new Map<string, [isBottleneck: boolean, Fields]>([
  ["resnet18", [false, { layers: [2, 2, 2, 2] }]],
  ["resnet34", [false, { layers: LAYERS_50 }]],
  ["resnet26", [true, { layers: [2, 2, 2, 2] }]],
  ["resnet50", [true, { layers: LAYERS_50 }]],
  ["resnet101", [true, { layers: LAYERS_101 }]],
  ["resnet152", [true, { layers: [3, 8, 36, 3] }]],
  ["wide_resnet50_2", [true, { layers: LAYERS_50, base_width: 128 }]],
  ["wide_resnet101_2", [true, { layers: LAYERS_101, base_width: 128 }]],
  ["resnext50_32x4d", [true, { layers: LAYERS_50, cardinality: 32, base_width: 4 }]],
  ["resnext101_32x8d", [true, { layers: LAYERS_101, cardinality: 32, base_width: 8 }]],
]);

const STEM = 64;
const ARGUMENTS = { channels: [64, 128, 256, 512], cardinality: 1, base_width: 64 };

/** The architecture that a key names, with `given` over its own arguments. */
function architectureOf(config: Config, key: string, given: Fields = {}): { isBottleneck: boolean; settings: Config } {
  const name = config.get(key, t.string);
  const known = listed([...ARCHITECTURES.keys()], ARCHITECTURES.size);
  const [isBottleneck, own] =
    ARCHITECTURES.get(name.replace(/\..*/, "")) ??
    config.refuse(
      key,
      phrase`${quoted(name)} is not supported. Of timm's, those that are read are ${known}. ${WAYS_OUT}`,
    );
  return {
    isBottleneck,
    settings: new Config(config.file, given, { defaults: { ...ARGUMENTS, ...own } }, "model_args."),
  };
}

const normed = (paths: readonly [string, string], outputs: number, table: Convolution): Block => {
  const padding = Math.floor(table.kernel / 2) * (table.dilation ?? 1);
  return sequence(convolution(paths[0], outputs, { ...table, padding, bias: false }), batchNormalisation(paths[1]));
};
const numbered = (index: number, outputs: number, table: Convolution): Block =>
  normed([`conv${index}`, `bn${index}`], outputs, table);

function bodyOf({ isBottleneck, settings }: ReturnType<typeof architectureOf>, isDilated: boolean): Block {
  const [channels, depths] = [
    settings.sizes("channels", MOST_STAGES),
    settings.sizes("layers", MOST_STAGES, sizeUpTo(MOST_DEPTH)),
  ];
  if (channels.length !== depths.length) settings.refuse("layers", "has another length than channels.");
  const [relu, groups, base] = [gate("relu"), settings.size("cardinality"), settings.size("base_width")];
  const widths = channels.map((planes) => planes * (isBottleneck ? 4 : 1));
  const blocks = channels.flatMap((planes, stage) =>
    indices(depths[stage]!).map((index) => {
      // The last stage of a dilated network keeps its resolution, and spreads its taps after the first convolution.
      const spread = isDilated && stage === 3 ? 2 : 1;
      const main = { kernel: 3, stride: index === 0 && stage > 0 ? 2 / spread : 1, dilation: index === 0 ? 1 : spread };
      const inner =
        Math.floor((planes * base) / 64) * groups || settings.refuse("base_width", "leaves a block no width.");
      const branch = isBottleneck
        ? [
            numbered(1, inner, { kernel: 1 }),
            relu,
            numbered(2, inner, { ...main, groups }),
            relu,
            numbered(3, 4 * planes, { kernel: 1 }),
          ]
        : [numbered(1, planes, main), relu, numbered(2, planes, { kernel: 3, dilation: spread })];
      const isReshaped = main.stride > 1 || (index === 0 && widths[stage] !== (widths[stage - 1] ?? STEM));
      const shortcut = isReshaped
        ? normed(["downsample.0", "downsample.1"], widths[stage]!, { kernel: 1, stride: main.stride })
        : identity;
      return residualBlock(`layer${stage + 1}.${index}`, sequence(...branch), shortcut, relu);
    }),
  );
  return sequence(
    definition("stem", "", numbered(1, STEM, { kernel: 7, stride: 2 }), relu, maxPooling(3, 2, 1)),
    ...blocks,
  );
}

/** The body of the architecture that a key names, as another model's backbone. */
export const timmBackbone = (config: Config, key: string, isDilated: boolean): Block =>
  bodyOf(architectureOf(config, key), isDilated);

/** Of `pretrained_cfg`, these describe the data, the preprocessing or where the weights came from. */
const DESCRIPTIVE = words(`
  architecture classifier crop_mode crop_pct description file first_conv fixed_input_size hf_hub_id interpolation
  label_descriptions label_names license mean min_input_size notes num_classes origin_url paper_ids paper_name pool_size
  source std tag test_crop_pct test_input_size url`);

const classCountOf = (config: Config): number =>
  config.optional("num_classes", Natural) ??
  config.optional("pretrained_cfg", t.partial({ num_classes: Natural }))?.num_classes ??
  1000;

function encode({ config, inputs, body }: Network): Encoded {
  const architecture = architectureOf(config, "architecture", config.fieldsOf("model_args"));
  const trained = new Config(
    config.file,
    config.fieldsOf("pretrained_cfg"),
    { defaults: { input_size: [3, 224, 224] } },
    "pretrained_cfg.",
  );
  const [channels, ...size] = trained.get("input_size", t.tuple([Size, Size, Size]));
  const input = inputs.image(architecture.settings.optional("in_chans", Size) ?? channels, size);
  const hidden = bodyOf(architecture, false)(body, input);
  for (const part of [config, trained]) part.demand("global_pool", "avg");
  config.demand("do_pooling", true);
  refuseUnasked(trained, (key, value) => isOff(value) || DESCRIPTIVE.includes(key));
  architecture.settings.demand("num_classes", classCountOf(config));
  architecture.settings.demand("global_pool", "avg");
  refuseUnasked(architecture.settings, (key) => /^(drop_|zero_init_last$)/.test(key));
  return { input, hidden };
}

export const timm: Family = {
  classes: /^TimmWrapper/,
  prefix: "timm_model",
  unprefixed: ["classifier"],
  usualKind: "classifier",
  ignored: ["num_features", "label_names", "label_descriptions"],
  unused: () => [[/^fc\./, "it belongs to a head that this class doesn't have"]],
  encode,
  heads: {
    bare: heads.summarised(sequence(pooled, flattened)),
    classifier: heads.classifier(({ config }) => {
      const classes = classCountOf(config);
      return sequence(pooled, flattened, classes === 0 ? identity : dense("fc", classes));
    }),
  },
};
