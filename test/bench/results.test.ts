import { expect, it } from "vitest";
import { LLAMA_8GB, weightBytes, writeFolder } from "../../bench/inputs/llama.js";
import { writeNetwork } from "../../bench/inputs/onnx.js";
import { runOnce } from "../../bench/measure.js";
import { isMissed, table } from "../../bench/results.js";
import { certified } from "../support/certified.js";
import { workspace } from "../support/cli.js";

it("the benchmark's made-up models are ones that tamecert reads", async () => {
  const { at } = workspace();
  writeNetwork(at("network.onnx"), 3, 4);
  expect((await certified(at("network.onnx"))).summary.parameters).toBe(String(3 * (4 * 4 + 4)));
  const small = { ...LLAMA_8GB, vocab_size: 10, num_hidden_layers: 2, hidden_size: 64, intermediate_size: 8 };
  writeFolder(at("llama"), small);
  expect((await certified(at("llama"))).summary).toMatchObject({ bits: String(8 * weightBytes(small)), weights: true });
  expect(weightBytes(LLAMA_8GB)).toBeGreaterThan(8e9);
});

it.each([
  [{ seconds: 2, megabytes: 250 }, false, "2.00× the time | 2× the time, 250 MB | met"],
  [{ seconds: 2.1, megabytes: 90 }, true, "**missed**"],
  [{ seconds: 1, megabytes: 251 }, true, "**missed**"],
  [{ seconds: 1 }, false, "memory not measured"],
])("the benchmark holds %j against its targets", (usage, missed, words) => {
  const baseline = { name: "hashing", usage: { seconds: 1 } };
  const result = { work: "certify", usage, baseline, targets: { timeRatio: 2, megabytes: 250 } };
  expect(isMissed(result)).toBe(missed);
  expect(table([result])).toContain(words);
});

it("the benchmark times no command that ends wrongly", () => {
  const node = (code) => [process.execPath, "-e", code];
  expect(() => runOnce({ command: node("process.exit(1)") })).toThrow("status 1");
  expect(() => runOnce({ command: node("console.log('other')"), prints: /VALID/ })).toThrow("other");
});
