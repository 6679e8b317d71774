import { describe, expect, it } from "vitest";
import { claiming, expectRejected, expectValid, network } from "./harness.js";

const votingForest = (features, trees, depth, classes) => (s) => {
  const leaves = s.route([s.input([features])], { trees, depth });
  const table = s.parameter([trees * 2 ** depth], { type: `choice:${classes}` });
  const votes = s.add("gather", [table, leaves], { axis: 0, is: { shape: [trees] } });
  const ones = s.add("broadcast", [s.constant("1")], { shape: [trees] });
  s.add("scatter-add", [ones, votes], { length: classes, is: { shape: [classes] } });
  return { kind: "multiclass", axis: 0 };
};

// The best stages for K (and for N, if others), then the parameters, K, N and N as stored at ε = δ = 0.05. The figures
// were computed apart from this code, from the formulas of docs/reference/theory.md.
// biome-ignore format: a table
const CASES = [
  ["relu-10-1", network("relu", [10, 1]), [[1]], "vc", "11", "52", "41964", "49536"],
  ["relu-64-32-16-1", network("relu", [64, 32, 16, 1]), [[1, 2, 3], [1, 3]], "vc", "2625", "82574", "24657503", "11645611"],
  ["sigmoid-64-32-16-1", network("sigmoid", [64, 32, 16, 1]), [[1]], "vc", "2625", "7941036074", "1173093774238", "11645611"],
  ["gelu-64-32-16-1", network("gelu", [64, 32, 16, 1]), [[1]], "vc", "2625", "31757567702", "4691271730676", "11645611"],
  ["relu-64-32-16-10", network("relu", [64, 32, 16, 10]), [[1, 2, 3], [1, 3]], "graph", "2778", "94393", "25888910", "12324341"],
  ["sigmoid-64-32-16-10", network("sigmoid", [64, 32, 16, 10]), [[1]], "graph", "2778", "8893536559", "1313798494110", "12324341"],
  ["gelu-64-32-16-10", network("gelu", [64, 32, 16, 10]), [[1]], "graph", "2778", "35567168143", "5254023616519", "12324341"],
  ["relu-784-256-128-1", network("relu", [784, 256, 128, 1]), [[1, 2, 3]], "vc", "233985", "9054744", "2643374423", "1037991414"],
  ["sigmoid-784-256-128-1", network("sigmoid", [784, 256, 128, 1]), [[1]], "vc", "233985", "4036535782931869", "596267122224486486", "1037991414"],
  ["gelu-784-256-128-1", network("gelu", [784, 256, 128, 1]), [[1]], "vc", "233985", "16146136879665132", "2385067480196752214", "1037991414"],
  ["forest-1x3", votingForest(10, 1, 3, 3), [[1]], "graph", "15", "80", "35630"],
  ["forest-100x7", votingForest(64, 100, 7, 10), [[1]], "graph", "25500", "352760", "76523300"],
];

const lessOne = (count) => `${BigInt(count) - 1n}`;

describe.each(CASES)("%s", (_name, write, [stages, later = stages], kind, parameters, K, N, stored = "1000000000") => {
  const stating = (bound, real, bits) =>
    claiming(write, { parameters, dimension: { kind, bound, stages }, samples: { real, stages: later, stored: bits } });

  it("passes with the reference values", async () => {
    const summary = await expectValid(stating(K, N, stored));
    expect(summary).toMatchObject({ dimension: { kind, bound: K }, samples: { real: N, stored } });
  });

  it("fails with one less", async () => {
    await expectRejected(stating(lessOne(K), N, stored), "claims.dimension.bound", "H(K + 1) < K + 1 doesn't hold");
    await expectRejected(stating(K, lessOne(N), stored), "claims.samples.real", "not shown to be at most 0.05");
    if (stored !== "1000000000") await expectRejected(stating(K, N, lessOne(stored)), "claims.samples.stored", "gap");
  });
});
