import { readFileSync, writeFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { changed, evidenceOnly, test, testAlone } from "../../scripts/vectors/evidence.js";
import { halfPlanes, signed } from "../../scripts/vectors/sample.js";
import { certify, diff } from "../../src/index.js";
import { workspace } from "../support/cli.js";
import { csv, echo, saved, succeeding } from "../support/rows.js";

const worseIn = async (old, now) =>
  (await succeeding(diff(signed(old), signed(now)))).changes.filter(({ worse }) => worse).map(({ what }) => what);
const weakerPart = ({ test: { parts } }) => Object.assign(parts[1], { bound: "0.1" });

describe("diff", () => {
  it.each([
    [[], changed(), changed()],
    [[], halfPlanes(), changed(testAlone)],
    [[], changed(test({ bound: "0.2" })), changed()],
    [["from the test set"], changed(), changed(test({ bound: "0.2" }))],
    [['where y is "1"'], changed(), changed(weakerPart)],
    [['where y is "0"', 'where y is "1"'], changed(), changed(test({ parts: [] }))],
    [["from the training set"], changed(), changed(testAlone)],
    [["label"], changed(), changed(test({ label: "z" }))],
    [
      ["chance of failure"],
      changed(),
      changed((_, { predicate }) => Object.assign(predicate.claims, { delta: "0.5" })),
    ],
    [["reference"], changed(testAlone), changed()],
    [["evidence-only"], changed(testAlone), changed(testAlone, evidenceOnly())],
  ])("finds %j worse", async (expected, old, now) => expect(await worseIn(old, now)).toEqual(expected));

  it("compares capacity, parameters, architecture and files where nothing was measured", async () => {
    const [old, now] = await Promise.all([2, 3].map((width) => succeeding(certify(echo(width), { unsigned: true }))));
    const { changes, worse } = await succeeding(diff(old.text, now.text));
    expect(worse).toBe(true);
    expect(changes).toContainEqual({ topic: "parameters", what: "trainable", old: "2", new: "3", worse: false });
    expect([...new Set(changes.map(({ topic }) => topic))]).toEqual([
      "guarantees",
      "parameters",
      "architecture",
      "files",
    ]);
  });

  it("prints three forms, and exits 1 only when asked to", () => {
    const { at, tamecert } = workspace();
    writeFileSync(at("a.json"), JSON.stringify(signed(changed())));
    writeFileSync(at("b.json"), JSON.stringify(signed(changed(weakerPart))));
    expect(tamecert("diff a.json b.json")).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('WORSE  where y is "1": at most 9.8% → at most 10%'),
    });
    expect(tamecert("diff a.json b.json --format markdown --fail-if-worse")).toMatchObject({
      status: 1,
      stdout: expect.stringContaining("| **worse** |"),
    });
    const { status, stdout } = tamecert("diff b.json a.json --json --fail-if-worse");
    expect([status, JSON.parse(stdout)]).toMatchObject([0, { worse: false, changes: [{ old: 0.1, new: 0.09765 }] }]);
  });
});

describe("like", () => {
  const at = saved({ "m.onnx": echo(2), "d.csv": csv("a,b,g,answer", "1,0,x,no", "0,1,z,yes") });

  it.each([
    [
      {
        frozen: ["w"],
        ranges: { x: [0, Infinity] },
        epsilon: 0.1,
        samples: 100,
        task: "regression",
        loss: "absolute",
        scale: 3,
      },
      {},
    ],
    [
      { label: "answer", by: ["g"], classes: ["no", "yes"], threshold: 0.2, tries: 3, delta: 0.01 },
      { test: at("d.csv") },
    ],
    [{ label: "answer", drop: ["g"], classes: ["no", "yes"], evidenceOnly: true }, { train: at("d.csv") }],
  ])("gives the same certificate as %j did", async (options, data) => {
    writeFileSync(
      at("old.json"),
      (await succeeding(certify(at("m.onnx"), { ...options, ...data, unsigned: true }))).text,
    );
    const again = await succeeding(certify(at("m.onnx"), { like: at("old.json"), ...data, unsigned: true }));
    expect(again.text).toBe(readFileSync(at("old.json"), "utf8"));
  });

  it("yields to what is given, and says that no data was", async () => {
    const options = {
      label: "answer",
      by: ["g"],
      classes: ["no", "yes"],
      test: at("d.csv"),
      delta: 0.01,
      unsigned: true,
    };
    writeFileSync(at("old.json"), (await succeeding(certify(at("m.onnx"), options))).text);
    const { summary, notes } = await succeeding(
      certify(at("m.onnx"), { like: at("old.json"), epsilon: 0.2, unsigned: true }),
    );
    expect([summary.delta, summary.epsilon, notes[0]]).toEqual([
      "0.01",
      "0.2",
      expect.stringContaining("this one has none"),
    ]);
  });
});
