import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { beforeAll, describe, expect, it } from "vitest";
import { certify, compress } from "../../src/index.js";
import { saved, succeeding } from "../support/rows.js";
import { root } from "../support/shared.js";

const python = process.env.TAMECERT_PYTHON;
if (!python) process.stderr.write("skipped: compressing a Hugging Face folder needs TAMECERT_PYTHON\n");

describe.skipIf(!python)("compress, in transformers", { timeout: 300_000 }, () => {
  const at = saved({});
  beforeAll(
    () => void execFileSync(python, [join(root, "test/compress/folders.py"), at()], { stdio: "pipe" }),
    300_000,
  );

  it.each([
    ["head", undefined, /^classifier/],
    ["adapter", "base", /lora_|classifier/],
  ])("rounds a trained %s alone, and states what certify then does", async (name, base, trained) => {
    const options = { train: at("train.npz"), reference: at("base"), base: base && at(base), python };
    const { before, after, changed, files, notes } = await succeeding(compress(at(name), options));
    expect(changed.filter((tensor) => trained.test(tensor))).toEqual(changed);
    expect(Number(before.describedBits) - Number(after.describedBits)).toBeGreaterThan(base ? 2000 : 700);
    expect([...files.keys(), ...notes].join()).not.toMatch(/base\/|most of it/);
    const { summary } = await succeeding(certify(saved(Object.fromEntries(files))(), { ...options, unsigned: true }));
    expect(summary.train).toMatchObject({
      errors: after.errors,
      describedBits: after.describedBits,
      bound: after.bound,
    });
  });
});
