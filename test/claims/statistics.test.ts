/**
 * A guarantee from the training data, on a distribution where the true error is known: x is one of CELLS cells, each as
 * likely, and the label is x's parity but for NOISE of the time. The model is a table that learns its sample by heart.
 */
import { describe, expect, it } from "vitest";
import { leastBound } from "../../src/claims/guarantees.js";
import { seeded } from "../import/onnx/mutation.js";
import { bitsOf, safetensors } from "./describe/support.js";

const [NOISE, DELTA, TRIALS] = [0.3, 0.2, 60];
const confidence = { delta: String(DELTA), reading: {} };
const random = seeded(3);

/** The reference already knows the rule, so a model pays only for the noise that it learns, which is the tightest case. */
async function overfitted(cells, examples) {
  const rule = Float32Array.from({ length: cells }, (_, x) => x % 2);
  const sample = Array.from({ length: examples }, () => ({
    x: Math.floor(random() * cells),
    isFlipped: random() < NOISE,
  }));
  const votes = new Int32Array(cells);
  for (const { x, isFlipped } of sample) votes[x] += isFlipped ? 1 : -1;
  const table = rule.map((label, x) => (votes[x] > 0 ? 1 - label : label));
  const errors = sample.filter(({ x, isFlipped }) => votes[x] > 0 !== isFlipped).length;
  const wrongCells = votes.filter((vote) => vote > 0).length / cells;
  return {
    score: { examples: String(examples), copies: String(examples), errors: String(errors) },
    bits: BigInt(await bitsOf({ main: safetensors({ table }) }, { main: safetensors({ table: rule }) })),
    truth: NOISE + wrongCells * (1 - 2 * NOISE),
  };
}

const boundAt = (score, bits) =>
  Number(leastBound(confidence, (guarantees, bound) => guarantees.described(score, bound, bits)));
const shareOf = (trials, holds) => trials.filter(holds).length / trials.length;

describe("models that overfit on purpose", { timeout: 120_000 }, () => {
  it.each([
    [300, 300],
    [100, 400],
  ])("break their guarantee in at most delta of the trials, with %i cells and %i examples", async (cells, examples) => {
    const trials = [];
    for (let trial = 0; trial < TRIALS; trial++) trials.push(await overfitted(cells, examples));
    const bounds = trials.map(({ score, bits, truth }) => ({
      truth,
      paid: boundAt(score, bits),
      unpaid: boundAt(score, 0n),
    }));
    expect(shareOf(bounds, ({ truth, paid }) => truth > paid)).toBeLessThanOrEqual(DELTA);
    expect(shareOf(bounds, ({ paid }) => paid < 0.95)).toBe(1);
    // With the bits left out, the same trials do fail.
    expect(shareOf(bounds, ({ truth, unpaid }) => truth > unpaid)).toBeGreaterThan(3 * DELTA);
  });

  it("break it sometimes, and no more than they may, when they pick the best of many coins", () => {
    const [examples, bits, trials] = [100, 5, 1000];
    const bounds = Array.from({ length: 51 }, (_, errors) =>
      boundAt({ examples: String(examples), copies: String(examples), errors: String(errors) }, BigInt(bits)),
    );
    const tossed = () => Array.from({ length: examples }, random).filter((draw) => draw < 0.5).length;
    // Every model errs half of the time. One bit more pays for the empty reading.
    const fewest = Array.from({ length: trials }, () =>
      Math.min(50, ...Array.from({ length: 2 ** (bits + 1) }, tossed)),
    );
    const broken = shareOf(fewest, (errors) => bounds[errors] < 0.5);
    expect(broken).toBeGreaterThan(DELTA / 12);
    expect(broken).toBeLessThan(DELTA / 3 + 0.015);
  });
});
