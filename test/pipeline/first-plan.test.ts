/** A first plan runs as it was written. */
import { expect, it } from "vitest";
import { evaluate, plan as firstPlan } from "../../src/index.js";
import { csv, echo, saved, succeeding } from "../support/rows.js";

const table = (header, rowOf) => csv(header, ...Array.from({ length: 40 }, (_, id) => rowOf(id)));

// The model answers with the place of the greater column, which is wrong on row 0 alone.
it.each([
  ["a subgroup that the model takes by its place", table("a,sex,y", (id) => [id ? 0.5 : -1, id % 2, id % 2])],
  ["labels from 1", table("a,b,y", (id) => [id ? 0.5 : -1, id % 2, 1 + (id % 2)])],
  ["labels of −1 and 1", table("a,b,y", (id) => [id ? 0.5 : -1, id % 2, id % 2 ? 1 : -1])],
  ["patients with both classes", table("patient_id,a,b,y", (id) => [id >> 1, id ? 0.5 : -1, id % 2, id % 2])],
])("for %s", async (_, rows) => {
  const at = saved({ "m.onnx": echo(2, "Softmax"), "d.csv": rows });
  const { plan } = await succeeding(firstPlan(at("m.onnx"), { data: at("d.csv") }));
  expect((await succeeding(evaluate(at("m.onnx"), { data: at("d.csv"), plan }))).errors).toBe("1");
});
