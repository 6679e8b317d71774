import { describe, expect, it } from "vitest";
import { outcomeOf } from "../../src/runtime/onnx/batches.js";

const job = { fetched: "y", files: { main: { name: "model.onnx" } } };
const data = Float32Array.of(1, 2, 3, 4, 5, 6);
const giving = (dims) => Promise.resolve({ y: { dims, data } });
const failing = () => Promise.reject(new Error("bad shape"));

describe("the outcome of a run", () => {
  it("has the shape of one row, and the values of all", async () => {
    expect((await outcomeOf(job, 2, giving([2, 3]))).scores).toEqual({ shape: [1, 3], values: data });
    expect((await outcomeOf(job, 1, giving([6]))).scores).toEqual({ shape: [6], values: data });
  });

  it("is nothing for a batch whose first axis is not its rows", async () => {
    expect(await outcomeOf(job, 2, giving([3, 2]))).toBeUndefined();
  });

  it("is nothing for a batch that fails, and a refusal for one row that does", async () => {
    expect(await outcomeOf(job, 2, failing())).toBeUndefined();
    await expect(outcomeOf(job, 1, failing())).rejects.toThrow("onnxruntime failed on a row");
  });
});
