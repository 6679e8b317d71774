import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { argmax, drawn, linear, rowsOf } from "../compress/problems.js";
import { message, model, Stored } from "../import/onnx/write.js";
import { workspace } from "../support/cli.js";

const weight = drawn([3, 8]);
const classifier = (w) =>
  model({ inputs: { x: ["batch", 8] }, stored: { w }, nodes: [["y = Gemm(x, w)", { transB: 1 }]] });

function prepared() {
  const space = workspace();
  writeFileSync(space.at("m.onnx"), classifier(weight));
  writeFileSync(space.at("old.onnx"), classifier(drawn([3, 8])));
  writeFileSync(
    space.at("train.csv"),
    rowsOf(1000, 8, (x) => argmax(linear(x, weight))),
  );
  return space;
}

describe("tamecert compress", { timeout: 120_000 }, () => {
  it("writes a model, and prints how it stood before and after", () => {
    const { tamecert, folder } = prepared();
    const before = readdirSync(folder);
    const { status, stdout } = tamecert("compress m.onnx --train train.csv --reference old.onnx --out small.onnx");
    expect([status, stdout]).toEqual([
      0,
      expect.stringMatching(/before +after\n +training error .*%.*%\n +bits .*\n +guarantee .*%.*%/),
    ]);
    expect(readdirSync(folder)).toEqual([...before, "small.onnx"].sort());
    expect(stdout.replace(/\s+/g, " ")).toMatch(
      /Assumed: .*independent draws.*columns' names.*The reference was fixed/,
    );
  });

  it("says that the architecture is assumed only if the bound rests on it", () => {
    const { tamecert } = prepared();
    const run = (flags) => tamecert(`compress m.onnx --train train.csv ${flags}`).stdout;
    // Without a reference the whole file is described, which costs more than its 24 weights at 32 bits.
    const { routes } = JSON.parse(run("--out a.onnx --json")).after;
    expect(routes.stored).toBeLessThan(routes.described);
    expect(run("--out b.onnx").replace(/\s+/g, " ")).toContain("The architecture, and every value held fixed");
    expect(run("--out c.onnx --reference old.onnx")).not.toContain("architecture");
  });

  it("refuses, before any work, to write over what it reads", () => {
    const { tamecert, at } = prepared();
    symlinkSync(at("m.onnx"), at("link.onnx"));
    for (const out of ["m.onnx", "old.onnx", "train.csv", "link.onnx"]) {
      const { status, stderr } = tamecert(`compress m.onnx --train train.csv --reference old.onnx --out ${out}`);
      expect([status, stderr]).toEqual([2, expect.stringContaining("would overwrite the input")]);
    }
    expect(readFileSync(at("m.onnx"))).toEqual(Buffer.from(classifier(weight)));
  });

  it("writes a data file beside the new model, and never in place of the old one", () => {
    const { tamecert, at } = prepared();
    writeFileSync(
      at("m.onnx"),
      classifier(
        new Stored(
          "float32",
          [3, 8],
          [],
          [
            [13, message([1, "location"], [2, "m.data"])],
            [14, 1],
          ],
        ),
      ),
    );
    writeFileSync(at("m.data"), Float32Array.from(weight.data));
    expect(tamecert("compress m.onnx --train train.csv --out small.onnx").stderr).toMatch(
      /"m.data" beside it.*another folder/,
    );
    mkdirSync(at("new"));
    const { after } = JSON.parse(tamecert("compress m.onnx --train train.csv --out new/small.onnx --json").stdout);
    expect(readdirSync(at("new"))).toEqual(["m.data", "small.onnx"]);
    expect(JSON.parse(tamecert("evaluate new/small.onnx --data train.csv --json").stdout).errors).toBe(after.errors);
  });
});
