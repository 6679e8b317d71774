import sharp from "sharp";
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

  it("leaves RoBERTa two positions fewer than it stores, and says that it was cut", async () => {
    const config = { model_type: "roberta", max_position_embeddings: 6 };
    const { encode } = await openTokenizer(
      settingsOf({ "tokenizer.json": recorded.tokenizer }),
      config,
      undefined,
      false,
    );
    expect(await encode(["good bad film"])).toMatchObject({ ids: [2, 4, 5, 3], positions: [2, 3, 4, 5], isCut: true });
    expect((await encode(["good bad"])).isCut).toBe(false);
  });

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

  const shades = (...pixels) => sharp(Uint8Array.from(pixels.flat()), { raw: { width: 2, height: 1, channels: 4 } });

  it("one that is stored sideways is turned", async () => {
    // Orientation 6 shows the stored left column at the top.
    const file = await shades([9, 9, 9, 255], [200, 200, 200, 255]).withMetadata({ orientation: 6 }).png().toBuffer();
    expect(await decodePicture(file, 1, 0)).toMatchObject({ width: 1, height: 2, pixels: Uint8Array.of(9, 200) });
  });

  it("a transparent colour is refused where libraries differ on it", async () => {
    const image = shades([9, 9, 9, 255], [200, 200, 200, 0]);
    const png = await image.clone().png({ palette: true }).toBuffer();
    await expect(decodePicture(await image.gif().toBuffer(), 3, 0)).rejects.toThrow(/transparent/);
    await expect(decodePicture(png, 3, 0, true)).rejects.toThrow(/transparent/);
    expect((await decodePicture(png, 3, 0)).width).toBe(2);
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
