import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { globMatcher } from "../../../checker/files/glob.js";
import { hashFiles } from "../../../checker/node/index.js";
import { edited, MODEL, sha256, subjects } from "../../../scripts/vectors/sample.js";
import { checked, folderOf, outcome, refusal } from "../support.js";

const against = async (certificate, model, options = {}) => outcome(await checked(certificate, { model, ...options }));

describe("--model FILE", () => {
  const files = { "m.onnx": "graph", "weights/w": "values" };
  const certificate = edited(subjects(files));
  const at = (present, name = "m.onnx") => join(folderOf(present), name);

  it("matches by digest under any name, finds the rest beside it, and minds no other model", async () => {
    const model = at({ "renamed.onnx": "graph", "weights/w": "values", "m.onnx": "another" }, "renamed.onnx");
    expect(await checked(certificate, { model })).toMatchObject({ ok: true, checked: { files: true } });
  });

  it.each([
    [{ ...files, "m.onnx": "grapH" }, "digest m.onnx"],
    [{ ...files, "m.onnx": "graph\0" }, "digest m.onnx"],
    [{ ...files, "weights/w": "valueS" }, "digest weights/w"],
    [{ "m.onnx": "graph" }, "digest weights/w"],
    [{ ...files, "m.onnx.data": "" }, "digest m.onnx.data"],
  ])("%j gives %s", async (present, expected) => expect(await against(certificate, at(present))).toBe(expected));

  it("rejects a false size beside a true digest", async () => {
    const understated = edited(({ subject }) => Object.assign(subject[0].annotations, { size: "1" }));
    expect(await against(understated, Buffer.from(MODEL))).toBe("digest model.txt");
  });

  it("may be bytes", async () => {
    expect(await against(edited(), Buffer.from(MODEL))).toBe("valid");
    expect(await against(edited(), Buffer.from(MODEL.replace("2", "3")))).toBe("digest model.txt");
  });

  it("is unreadable, not rejected, if it isn't there", async () => {
    expect(await checked(certificate, { model: at({}) })).toMatchObject(refusal("unreadable", "no such file"));
  });
});

describe("--model FOLDER", () => {
  const files = { "config.json": "{}", "model.safetensors": "weights" };
  const certificate = edited(subjects(files, "huggingface"));

  it("passes over what no loader uses", async () => {
    const harmless = ["README.md", "tokenizer.json", "tokenizer.model", "training_args.bin", ".git/lfs/x.bin"];
    expect(
      await against(certificate, folderOf({ ...files, ...Object.fromEntries(harmless.map((name) => [name, ""])) })),
    ).toBe("valid");
  });

  it.each([
    "pytorch_model.bin",
    "adapter_config.json",
    "modeling.py",
    "model.safetensors.index.json",
    "onnx/Model.ONNX",
  ])("rejects an unlisted %s unless it is ignored", async (name) => {
    const folder = folderOf({ ...files, [name]: "" });
    expect(await against(certificate, folder)).toBe(`digest ${name}`);
    expect(await against(certificate, join(folder, "config.json"))).toBe(`digest ${name}`);
    expect(await against(certificate, folder, { ignore: [name] })).toBe("valid");
  });

  it("is also named by its file of weights", async () => {
    const byWeights = (present) => against(certificate, join(folderOf(present), "model.safetensors"));
    expect(await byWeights(files)).toBe("valid");
    expect(await byWeights({ ...files, "config.json": "[]" })).toBe("digest config.json");
    expect(await byWeights({ ...files, "model.safetensors": "Weights" })).toBe("digest model.safetensors");
    expect(await byWeights({ ...files, "x.py": "" })).toBe("digest x.py");
  });

  it("never ignores a listed file, nor takes a glob that matches nothing", async () => {
    const folder = folderOf({ ...files, "model.safetensors": "Weights" });
    expect(await against(certificate, folder, { ignore: ["*"] })).toBe("digest model.safetensors");
    expect(await against(certificate, folder, { ignore: ["*.py"] })).toBe("usage --ignore");
  });

  it("follows links as in a Hugging Face cache, and survives a loop", async () => {
    const cache = folderOf({ "blobs/1": "{}", "blobs/2": "weights", "code/x.py": "" });
    const snapshot = join(cache, "snapshot");
    mkdirSync(snapshot);
    symlinkSync("../blobs/1", join(snapshot, "config.json"));
    symlinkSync("../blobs/2", join(snapshot, "model.safetensors"));
    symlinkSync(".", join(snapshot, "loop"));
    expect(await against(certificate, snapshot)).toBe("valid");
    expect(await against(certificate, join(snapshot, "config.json"))).toBe("valid");
    symlinkSync("../code", join(snapshot, "linked"));
    expect(await against(certificate, snapshot)).toBe("digest linked/x.py");
  });

  describe("forgery: a subject list without the weights", () => {
    const folder = folderOf({ ...files, "decoy.bin": "" });
    const config = join(folder, "config.json");
    const ignore = ["decoy.bin"];

    it("is rejected even with no model at hand", async () => {
      expect(await against(edited(subjects({ "config.json": "{}" }, "huggingface")))).toBe("digest statement.subject");
    });

    it.each([
      ["a decoy", subjects({ "config.json": "{}", "decoy.bin": "" }, "huggingface")],
      ["another format", subjects({ "config.json": "{}" }, "onnx")],
      ["another format and name", subjects({ "m.onnx": "{}" }, "onnx")],
    ])("is not saved by %s", async (_, edit) => {
      expect(await against(edited(edit), config, { ignore })).toBe("digest model.safetensors");
      expect(await against(edited(edit), folder, { ignore })).toContain("digest model.safetensors");
    });

    it("is honest if it claims no weights, and then covers only the configuration", async () => {
      const architecture = edited(subjects({ "config.json": "{}" }, "huggingface", false));
      expect(await checked(architecture, { model: config })).toMatchObject({ ok: true, weights: false });
      expect(await against(architecture, folder, { ignore })).toBe("digest model.safetensors");
    });
  });

  describe("an adapter's base", () => {
    const adapter = { "adapter_config.json": "{ }", "adapter_model.safetensors": "delta" };
    const under = (prefix) =>
      Object.fromEntries(Object.entries(files).map(([name, content]) => [prefix + name, content]));
    const lora = edited(subjects({ ...adapter, ...under("base/") }, "huggingface"));

    it("is found in base/, or by --base even within the adapter's folder", async () => {
      expect(await against(lora, folderOf({ ...adapter, ...under("base/") }))).toBe("valid");
      expect(await against(lora, folderOf(adapter), { base: folderOf(files) })).toBe("valid");
      const nested = folderOf({ ...adapter, ...under("llama/") });
      expect(await against(lora, nested, { base: join(nested, "llama") })).toBe("valid");
    });

    it("is held to the same rules", async () => {
      expect((await checked(lora, { model: folderOf(adapter) })).errors[0].message).toContain("`base`");
      expect(await against(lora, folderOf(adapter), { base: folderOf({ ...files, "x.py": "" }) })).toBe(
        "digest base/x.py",
      );
      const baseless = edited(subjects(adapter, "huggingface"));
      expect(await against(baseless, folderOf(adapter), { base: folderOf() })).toBe("digest --base");
    });
  });
});

it.each([
  ["*.py", ["a.py", "d/a.py"], ["a.pyc", "apy"]],
  ["onnx/", ["onnx/a", "d/onnx/a"], ["onnx.a"]],
  ["d/*.bin", ["d/a.bin"], ["e/d/a.bin", "d/e/a.bin"]],
  ["./a.bin", ["a.bin"], ["d/a.bin"]],
  ["**/a-?.{pt,bin}", ["a-1.pt", "d/e/a-2.bin"], ["a-12.pt", "a-1.h5"]],
  ["(a)+[!0-4]", ["(a)+5"], ["(a)+4", "aa5"]],
])("the glob %s", (glob, matched, unmatched) => {
  expect([...matched, ...unmatched].filter(globMatcher(glob))).toEqual(matched);
});

describe("hashFiles", () => {
  const contents = {
    small: "abc",
    large: Buffer.alloc(2 ** 25 + 3, "xyz"),
    empty: "",
    larger: Buffer.alloc(2 ** 25 + 9, "pq"),
  };
  const folder = folderOf(contents);
  const files = Object.entries(contents).map(([name, { length }]) => ({ path: join(folder, name), size: length }));

  it("keeps the files' order across threads, and reports every byte", async () => {
    const reports = [];
    const digests = await hashFiles(files, { onProgress: (progress) => reports.push(progress) });
    expect(digests).toEqual(Object.values(contents).map(sha256));
    expect(reports.at(-1)).toEqual({ done: 2 ** 26 + 15, total: 2 ** 26 + 15 });
  });

  it("stops when asked", async () => {
    const controller = new AbortController();
    const hashing = hashFiles(files, { signal: controller.signal, onProgress: () => controller.abort() });
    await expect(hashing).rejects.toMatchObject({ code: "aborted" });
  });

  it.each([1, 2 ** 30])("names a file of %i bytes that has gone", async (size) => {
    const path = join(folder, "gone");
    await expect(hashFiles([{ path, size }])).rejects.toMatchObject({ code: "unreadable", at: path });
  });
});
