import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll } from "vitest";
import { floats, model } from "../import/onnx/write.js";

const scratch = mkdtempSync(join(tmpdir(), "tamecert-rows-"));
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

/** Writes files into a new folder. Gives a function from a name to its path. */
export function saved(files) {
  const folder = mkdtempSync(join(scratch, "case-"));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    const isJson = typeof content === "object" && !(content instanceof Uint8Array);
    writeFileSync(join(folder, name), isJson ? JSON.stringify(content) : content);
  }
  return (name = "") => join(folder, name);
}

export const csv = (...rows) => rows.map((row) => `${row}\n`).join("");

/** A model whose scores are its inputs, times 1.5, so that a test can write down the answers. */
export const echo = (width, last = "Identity") =>
  model({
    inputs: { x: ["batch", width] },
    stored: { w: floats(new Array(width).fill(1.5)) },
    nodes: ["s = Mul(x, w)", `y = ${last}(s)`],
  });

/** The result, or an error that holds every code and message. */
export async function succeeding(pending) {
  const result = await pending;
  if (!result.ok) throw new Error(result.errors.map(({ code, message }) => `[${code}] ${message}`).join("\n"));
  return result;
}
