import { ChildProcess, execFileSync } from "node:child_process";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, it, vi } from "vitest";
import { audit, certify, evaluate } from "../../src/index.js";
import { editTensors, fixture } from "../import/huggingface/support.js";
import { csv, saved, succeeding } from "../support/rows.js";
import { root } from "../support/shared.js";

const python = process.env.TAMECERT_PYTHON;
if (!python && process.env.TAMECERT_REQUIRE_SHARED)
  throw new Error("TAMECERT_PYTHON must name a Python with transformers here");
if (!python) process.stderr.write("skipped: the transformers runtime needs TAMECERT_PYTHON\n");

it("says what to install where there is no Python", async () => {
  const at = saved({ "d.csv": csv("text,label", "good,0") });
  const evaluating = evaluate(fixture("bert-classifier"), { data: at("d.csv"), python: at("no-python") });
  await expect(succeeding(evaluating)).rejects.toThrow(
    /\[usage\].*can't be started.*pip install transformers torch.*`python`/,
  );
});

it("sends no signal for a Python that never started", async () => {
  const kill = vi.spyOn(ChildProcess.prototype, "kill").mockReturnValue(false);
  const at = saved({ "d.csv": "text,label\nhello,0\n" });
  const { errors } = await evaluate(fixture("bert-classifier"), { data: at("d.csv"), python: at("no-python") });
  const signals = kill.mock.calls.length;
  kill.mockRestore();
  expect(errors[0].message).toContain("can't be started");
  expect(signals).toBe(0);
});

describe.skipIf(!python)("the user's transformers", () => {
  const at = saved({});
  let expected = {};
  beforeAll(() => {
    const printed = execFileSync(python, [join(root, "test/runtime/classifiers.py"), at()], {
      encoding: "utf8",
      stdio: "pipe",
    });
    expected = JSON.parse(printed.trim().split("\n").at(-1));
  });

  it.each([
    ["pairs", "bert", "pairs.csv"],
    ["images", "vit", "images"],
    ["adapter", "adapter", "texts.csv", "bert"],
  ])("counts %s as its pipeline does", async (name, model, data, base) => {
    const { errors } = await succeeding(evaluate(at(model), { data: at(data), base: base && at(base), python }));
    expect(Number(errors)).toBe(expected[name]);
  });

  it("certifies texts, and an audit counts again and has the program agree", async () => {
    const { certificate, summary } = await succeeding(
      certify(at("bert"), { test: at("texts.csv"), python, unsigned: true }),
    );
    expect(summary).toMatchObject({ runtime: { name: "transformers" }, test: { errors: String(expected.texts) } });
    expect(summary.subjects.map(({ name }) => name)).toContain("tokenizer.json");
    const verdict = await succeeding(
      audit(certificate, { noSignature: true, model: at("bert"), test: at("texts.csv"), python }),
    );
    expect([verdict.checked.recount, verdict.notes.at(-1)]).toEqual([
      true,
      expect.stringContaining("agrees with the runtime on 8"),
    ]);
  });

  it("refuses an adapter whose factors PEFT would skip", async () => {
    cpSync(at("adapter"), at("skipped"), { recursive: true });
    const misnamed = (tensors) =>
      new Map([...tensors].map(([name, tensor]) => [name.replace(".layer.0.", ".layers.0."), tensor]));
    editTensors(at("skipped"), misnamed, "adapter_model.safetensors");
    const evaluating = evaluate(at("skipped"), { data: at("texts.csv"), base: at("bert"), python });
    await expect(succeeding(evaluating)).rejects.toThrow(/doesn't find all of the adapter's tensors/);
  });

  it("refuses weights that it would make up", async () => {
    cpSync(at("bert"), at("headless"), { recursive: true });
    cpSync(at("vit/model.safetensors"), at("headless/model.safetensors"));
    await expect(succeeding(evaluate(at("headless"), { data: at("texts.csv"), python }))).rejects.toThrow(
      /fill at random/,
    );
  });
});
