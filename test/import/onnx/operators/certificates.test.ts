import { describe, expect, it } from "vitest";
import { certify } from "../../../../src/index.js";
import { certified } from "../../../support/certified.js";
import { cases, modelOf } from "./fixtures.js";

const claimsOf = async (name, options) => {
  const model = modelOf(cases.find((one) => one.name.startsWith(name)));
  const { certificate } = await certified(model, { task: "binary", output: "y0", ...options });
  const { parameters, bits, structure, conditions } = certificate.statement.predicate.claims;
  return [Number(parameters), Number(bits), structure, conditions.filter((kind) => kind !== "literal")];
};

describe("an operator's certificate", () => {
  // The counts are worked out from the shapes in fixtures/*.py.
  it.each([
    ["Conv-21 group=2 strides=[2]", 36 + 6, 32 * 42, "R_alg", []],
    ["ConvTranspose-21 group=2", 36 + 6, 32 * 42, "R_alg", []],
    ["DeformConv", 8 + 2, 32 * 10, "R_alg", []],
    ["MaxPool-21 after a Pad", 0, 0, "R_alg", []],
    ["AveragePool-21 kernel_shape=[3, 2]", 0, 0, "R_alg", []],
    ["BatchNormalization-21 epsilon", 4 * 3, 32 * 12, "R_alg", []],
    ["InstanceNormalization", 2 + 2, 32 * 4, "R_alg", []],
    ["LRN", 0, 0, "R_exp", []],
    ["LpNormalization", 0, 0, "R_alg", ["partial"]],
    ["ImageScaler", 1 + 2, 32 * 3, "R_alg", []],
    ["LSTM-21 hidden_size=2 direction=bidirectional", 32 + 32 + 32 + 12, 32 * 108, "R_exp", []],
    ["STFT", 4, 32 * 4, "R_alg", []],
    ["QuantizeLinear-21 axis=0", 2 + 2, 2 * 32 + 2 * 8, "R_alg", ["partial"]],
    ["DequantizeLinear-21 of float8_e4m3fn", 1 + 1, 32 + 8, "R_alg", ["partial"]],
    ["QLinearConv", 16 + 4 + 3 + 2, 16 * 8 + 4 * 32 + 3 * 8 + 2 * 32, "R_alg", ["partial"]],
    ["MatMulNBits-1 with zero points K=40 N=2 bits=4", 96 + 6 + 8 + 2, 96 * 4 + 6 * 32 + 8 * 4 + 2 * 32, "R_alg", []],
    ["Attention-23 with a mask of -inf", 9, 32 * 9, "R_exp", []],
    ["Attention-1 masked by keys", 24 + 12, 32 * 36, "R_exp", []],
    ["BiasGelu", 3, 32 * 3, "R_Pfaff", []],
    ["EmbedLayerNormalization", 20 + 24 + 8 + 4 + 4, 32 * 60, "R_alg", []],
  ])("%s counts every weight", async (name, ...wanted) => {
    expect(await claimsOf(name)).toEqual(wanted);
  });

  it("counts the factor that the optimiser folded into a product", async () => {
    expect(await claimsOf("FusedMatMul-1 transA=1 transB=1 alpha=0.5", { frozen: ["x1"] })).toEqual([
      1,
      32,
      "R_alg",
      ["frozen"],
    ]);
  });

  it("needs no partial condition for a quantiser whose scale is declared positive", async () => {
    const claims = await claimsOf("QuantizeLinear-21 axis=0", { ranges: { x1: [0.001, 1] } });
    expect(claims.at(-1)).toEqual(["range"]);
  });

  it("exists for every recorded case but reflection at unbounded coordinates", async () => {
    const unproved = [];
    for (const one of cases.filter(({ outputs }) => outputs)) {
      // A product of inputs stores no weights, so it must be told that its second operand is one.
      const named = /^(FusedMatMul-1 trans(A|BatchA)=1 trans|Einsum-21 equation=\S*,)/.test(one.name) && {
        trainable: ["x?"],
      };
      const result = await certify(modelOf(one), { unsigned: true, task: "binary", output: "y0", ...named });
      if (!result.ok) unproved.push([one.name.match(/reflection/)?.[0] ?? one.name, result.errors[0].code]);
    }
    expect(unproved).toEqual(Array(3).fill(["reflection", "unprovable"]));
  });
});
