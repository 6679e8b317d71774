import { describe, expect, it } from "vitest";
import { Folder } from "../../src/base/source.js";
import { imageFeeder } from "../../src/runtime/onnx/feeders.js";
import { decodePicture } from "../../src/runtime/preprocess/picture.js";
import { Settings } from "../../src/runtime/preprocess/settings.js";
import { openTokenizer } from "../../src/runtime/preprocess/tokenizer.js";
import { saved } from "../support/rows.js";
import recorded from "./recorded.json";

const settingsOf = (files) => new Settings(new Folder(saved(files)()));
const bytes = (base64) => Buffer.from(base64, "base64");

describe("text", () => {
  it.each(recorded.encodings)(
    "$texts is cut to $longest on the $side as tokenizers does",
    async ({ longest, side, texts, ids, types }) => {
      const config = { model_max_length: longest, truncation_side: side };
      const { encode } = await openTokenizer(
        settingsOf({ "tokenizer.json": recorded.tokenizer, "tokenizer_config.json": config }),
        {},
        undefined,
        false,
      );
      expect(await encode(texts)).toMatchObject({ ids, types });
    },
  );

  it("is padded and masked for a model of a fixed length", async () => {
    const { encode } = await openTokenizer(settingsOf({ "tokenizer.json": recorded.tokenizer }), {}, 5, true);
    expect(await encode(["good"])).toMatchObject({
      ids: [2, 4, 3, 0, 0],
      types: [0, 0, 0, 0, 0],
      mask: [1, 1, 1, 0, 0],
    });
  });
});

describe("images", () => {
  it.each(recorded.pictures)("a $name has Pillow's pixels", async ({ file, RGB, L }) => {
    expect([...(await decodePicture(bytes(file), 3, 0)).pixels]).toEqual([...bytes(RGB)]);
    expect([...(await decodePicture(bytes(file), 1, 0)).pixels]).toEqual([...bytes(L)]);
  });

  const input = { name: "pixel_values", type: "float32", dimensions: ["batch", 3, "height", "width"], batch: "any" };

  it.each(recorded.processed)(
    "$config.image_processor_type gives transformers' values",
    async ({ config, shape, values }) => {
      const feeder = imageFeeder([input], settingsOf({ "preprocessor_config.json": config }));
      const [row] = await feeder.valuesOf([{ kind: "images", values: [bytes(recorded.noise)] }], 0);
      expect(row.shape).toEqual(shape);
      expect([...row.values]).toEqual(values.map((value) => expect.closeTo(value, 4)));
    },
  );

  it("an unknown processor is refused, and not guessed at", () => {
    const settings = settingsOf({ "preprocessor_config.json": { image_processor_type: "DetrImageProcessor" } });
    expect(() => imageFeeder([input], settings)).toThrow(/"Detr" are not known.*npz/);
  });
});
