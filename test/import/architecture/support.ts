import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { certify } from "../../../src/index.js";
import { certified } from "../../support/certified.js";
import { root } from "../../support/shared.js";

export const bytesOf = (file) => new TextEncoder().encode(typeof file === "string" ? file : JSON.stringify(file));
export const readJson = (...path) => JSON.parse(readFileSync(join(root, ...path), "utf8"));

/** A file with these nodes, by default on one input `x` of four numbers. */
export const network = (nodes, more = {}) => ({
  tamecert: "architecture/1",
  inputs: { x: { shape: [4] } },
  nodes,
  ...more,
});

export const linear = (units, more = {}) => ({ gate: "linear", units, ...more });

export const certifiedFile = (file, options = {}) => certified(bytesOf(file), options);
export const summaryOf = async (file, options = {}) => (await certifiedFile(file, options)).summary;

export async function errorsOf(file, options = {}) {
  const result = await certify(bytesOf(file), { unsigned: true, ...options });
  if (result.ok) throw new Error("the file was certified");
  return result.errors;
}

export const exampleNames = readdirSync(join(root, "examples")).filter((name) => /^[\w-]+\.json$/.test(name));
