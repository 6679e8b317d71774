import { ChildProcess, execFileSync } from "node:child_process";
import { chmodSync, cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { beforeAll, describe, expect, it, vi } from "vitest";
import { audit, certify, evaluate } from "../../src/index.js";
import { openRunner } from "../../src/runtime/index.js";
import { headOf } from "../../src/runtime/preprocess/head.js";
import { editTensors, fixture } from "../import/huggingface/support.js";
import { csv, saved, succeeding } from "../support/rows.js";
import { root } from "../support/shared.js";
import { scored } from "./support.js";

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

describe.skipIf(process.platform === "win32")("a wrapper around Python", () => {
  const sessionOn = (script) => {
    const at = saved({ wrapper: `#!/bin/sh\n${script}\n` });
    chmodSync(at("wrapper"), 0o755);
    return openRunner(fixture("bert-classifier"), { python: at("wrapper") }).open({ kind: "texts", count: 1 });
  };
  const started = async (script) => {
    const session = await sessionOn(script);
    return session.start().finally(() => session.close());
  };

  it("may print lines of its own", async () => {
    const script = `echo Activating; echo '{"env": 1}'; read request; printf 'ready'; echo 'tamecert-reply:{"version":"9"}'`;
    expect(await started(script)).toEqual({ name: "transformers", version: "9" });
  });

  it("is quoted if it fails, and is out of memory only if it was killed", async () => {
    await expect(started("echo 'No such environment'; exit 1")).rejects.toThrow(/model: No such environment\.$/);
    await expect(started("kill -9 $$")).rejects.toThrow(/killed.*out of memory/);
  });

  it("can be closed while it starts, though it passes on no signal", async () => {
    const session = await sessionOn("cat > /dev/null; true");
    const starting = session.start();
    await session.close();
    // Vitest fails a run in which a rejection goes unhandled for this long.
    await setTimeout(20);
    await expect(starting).rejects.toThrow(/stopped while running/);
  });
});

describe("a config.json", () => {
  it.each([
    [{}, undefined, { link: "softmax" }],
    [{ id2label: { 0: "LABEL_0" } }, undefined, { link: "sigmoid", task: "regression" }],
    [{ id2label: { 0: "LABEL_0" }, problem_type: "regression" }, undefined, { task: "regression" }],
    [{ problem_type: "multi_label_classification" }, undefined, { link: "sigmoid", task: "binary" }],
    [{ architectures: ["BertForMaskedLM"] }, undefined, {}],
    [{ architectures: ["BertForMaskedLM"] }, 1, { link: "sigmoid", task: "regression" }],
  ])("%j, with an adapter's head of %s, has the pipeline's link", (config, own, head) =>
    expect(headOf(config, own)).toEqual(head),
  );

  it("that names remote code gives a caution", () => {
    const at = saved({});
    cpSync(fixture("bert-classifier"), at(), { recursive: true });
    expect(openRunner(at(), {}).cautions).toEqual([]);
    writeFileSync(at("tokenizer_config.json"), '{"auto_map": {"AutoTokenizer": ["own.Tokenizer", null]}}');
    expect(openRunner(at(), {}).cautions).toEqual([{ kind: "remote-code" }]);
  });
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

  it("counts the texts that it cuts", async () => {
    const data = saved({ "d.csv": csv("text", "good", "good good", "good good good") })("d.csv");
    const { cautions } = await scored(at("bert"), data, { python, dims: { sequence: 4 } });
    expect(cautions).toEqual([{ kind: "cut-texts", count: "1" }]);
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
