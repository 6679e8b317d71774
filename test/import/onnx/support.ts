import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { Refusal } from "../../../src/base/errors.js";
import { loadModel, NO_OPTIONS } from "../../../src/import/index.js";
import { runModel } from "../../../src/pipeline/run.js";
import { certified } from "../../support/certified.js";
import { workspace } from "../../support/cli.js";
import { root } from "../../support/shared.js";
import { problemsIn } from "../../support/worded.js";
import { type ModelSpec, model } from "./write.js";

export const fixture = (...parts) => join(root, "test", "fixtures", ...parts);
export const readJson = (...parts) => JSON.parse(readFileSync(join(...parts), "utf8"));

export const load = (spec: ModelSpec, options = {}) =>
  loadModel(model(spec), { options: { ...NO_OPTIONS, ...options } });

/** Each stored tensor's role, by name. */
export const rolesOf = (spec: ModelSpec, options = {}) =>
  Object.fromEntries(load(spec, options).ledger.map(({ name, role }) => [name, role]));

/** The parameter count, the structure, and the conditions that would need --allow. */
export async function verdictOf(source: ModelSpec | string, options = {}) {
  const { summary } = await certified(typeof source === "string" ? source : model(source), options);
  const allow = [...new Set(summary.conditions.map(({ kind }) => kind))].filter((kind) => kind !== "literal");
  return { parameters: Number(summary.parameters), structure: summary.structure, allow };
}

/** Runs the model on flat lists, which take their inputs' declared shapes. Gives the outputs. */
export function run(spec: ModelSpec, feeds) {
  const shapeOf = (given) => (Array.isArray(given) ? given : given.shape);
  const tensors = Object.entries(feeds).map(([name, data]) => [name, { shape: shapeOf(spec.inputs![name]), data }]);
  return runModel(model(spec), Object.fromEntries(tensors));
}

export function expectClose(actual, expected, tolerance = 1e-6) {
  expect(actual).toHaveLength(expected.length);
  const scale = expected.reduce((most, value) => Math.max(most, Math.abs(value)), 1);
  const error = expected.reduce((most, value, at) => Math.max(most, Math.abs(value - actual[at])), 0);
  expect(error / scale, `${actual.slice(0, 12)} against ${expected.slice(0, 12)}`).toBeLessThanOrEqual(tolerance);
}

export function problemsOf(attempt: () => unknown) {
  try {
    attempt();
  } catch (error) {
    if (error instanceof Refusal) return problemsIn(error);
    throw error;
  }
  throw new Error("nothing was refused");
}

export const problem = (code: string, message: RegExp) =>
  expect.objectContaining({ code, message: expect.stringMatching(message) });

/** What the built `tamecert audit` says of an unsigned certificate's file. */
export function auditOf(certificate: string, path: string) {
  const words = ["audit", certificate, "--no-signature", "--model", path, "--allow", "all", "--json"];
  return JSON.parse(workspace().node("dist/tamecert.mjs", words).stdout);
}

/** Certifies a model, and audits the certificate. */
export async function audited(spec: ModelSpec, options = {}) {
  const { at } = workspace();
  writeFileSync(at("model.onnx"), model(spec));
  writeFileSync(at("certificate.json"), (await certified(at("model.onnx"), options)).text);
  return auditOf(at("certificate.json"), at("model.onnx"));
}
