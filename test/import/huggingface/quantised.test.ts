import { cpSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { NO_OPTIONS } from "../../../src/import/index.js";
import { runModel } from "../../../src/pipeline/run.js";
import { certified } from "../../support/certified.js";
import {
  audit,
  change,
  copyOf,
  countOf,
  editTensors,
  emptyFolder,
  expectOutputs,
  expectRefusal,
  fixture,
  load,
  readJson,
  withRole,
  writeTensors,
  zeros,
} from "./support.js";

/** See make_quantised.py. */
const cases = readJson(fixture("quantised-cases.json"));
const LAYER = "model.layers.0.self_attn.q_proj";

function withSettings(name, changes = {}) {
  const folder = emptyFolder();
  cpSync(fixture(name), folder, { recursive: true });
  const config = join(folder, "config.json");
  if (changes) change(config, { quantization_config: { ...readJson(config).quantization_config, ...changes } });
  return folder;
}

const edited = (name, edit) => editTensors(withSettings(name), (tensors) => void edit(tensors));

describe("a quantised folder", () => {
  it.each(cases)("$name has the outputs of its unpacked weights, and counts its codes and scales", async (example) => {
    expectOutputs(runModel(fixture(example.name), example.inputs), example.outputs);
    const { summary } = await certified(fixture(example.name));
    expect(summary).toMatchObject({ parameters: String(example.parameters), bits: String(example.bits) });
    expect(summary.conditions.filter(({ kind }) => kind !== "literal")).toEqual([]);
  });

  it("binds the settings beside its config, and is audited", async () => {
    const model = fixture("gptq-beside");
    const { certificate, summary } = await certified(model);
    expect(summary.subjects.map(({ name }) => name)).toContain("quantize_config.json");
    expect(audit(certificate, { model }).ok).toBe(true);
  });

  it("freezes all of a layer's tensors by its weight's name", () => {
    const frozen = withRole(load(fixture("awq"), { frozen: [`${LAYER}.weight`] }), "frozen");
    expect(frozen.map(({ name }) => name).sort()).toEqual(
      ["qweight", "qzeros", "scales"].map((end) => `${LAYER}.${end}`),
    );
  });

  it("may hold a bias of zeros for a layer that has none, and no other", () => {
    const withBias = (bias) => edited("gptq", (tensors) => tensors.set(`${LAYER}.bias`, bias));
    expect(countOf(load(withBias(zeros(32))))).toBe(cases[0].parameters);
    expectRefusal(withBias({ ...zeros(32), bytes: Buffer.alloc(128, 1) }), "unsupported", /has no place/);
  });

  it("is a base for an adapter", () => {
    const adapter = copyOf("lora", { target_modules: ["q_proj"], layers_to_transform: null });
    const factors = [
      ["A", zeros(2, 16)],
      ["B", zeros(32, 2)],
    ];
    writeTensors(
      join(adapter, "adapter_model.safetensors"),
      new Map(factors.map(([name, tensor]) => [`base_model.model.${LAYER}.lora_${name}.weight`, tensor])),
    );
    const [base, { inputs, outputs }] = [fixture("bnb-nf4"), cases.find(({ name }) => name === "bnb-nf4")];
    expect(countOf(load(adapter, { base }))).toBe(96);
    expectOutputs(runModel(adapter, inputs, { options: NO_OPTIONS, base }), outputs);
  });

  it.each([
    ["gptq", { quant_method: "compressed-tensors" }, /"compressed-tensors", which is not read/],
    ["gptq", { bits: 3 }, /2, 4 or 8 bits/],
    ["gptq", { bits: 8 }, /qweight" has the shape/],
    ["gptq", { group_size: 4 }, /g_idx" reorders the inputs/],
    ["gptq", { checkpoint_format: "marlin" }, /marlin/],
    ["gptq", { dynamic: { ".*mlp.*": { bits: 8 } } }, /dynamic/],
    ["gptq-beside", { quant_method: "gptq", bits: 8, checkpoint_format: "gptq_v2" }, /differ in checkpoint_format/],
    ["awq", { version: "gemv" }, /gemv/],
    ["awq", { modules_to_not_convert: ["q_proj"] }, /leave "q_proj" unquantised/],
    ["fp8", { weight_block_size: [4, 8] }, /weight_scale_inv" has the shape/],
  ])("is refused in one error: %s with %j", (name, changes, message) => {
    expectRefusal(withSettings(name, changes), "unsupported", message);
  });

  it("is refused in one error where nothing names its scheme", () => {
    const folder = withSettings("awq-beside", null);
    rmSync(join(folder, "quant_config.json"));
    expectRefusal(folder, "unsupported", /a scheme that no config names/);
    writeFileSync(join(folder, "hf_quant_config.json"), "{}");
    expectRefusal(folder, "unsupported", /"modelopt"/);
  });

  it("is refused with a table of its own, or without its weights", () => {
    expectRefusal(
      edited("bnb-nf4", (tensors) => tensors.set(`${LAYER}.weight.quant_map`, zeros(16))),
      "unsupported",
      /not the table of nf4/,
    );
    expectRefusal(fixture("gptq", "config.json"), "unsupported", /Name the model's folder/);
  });
});
