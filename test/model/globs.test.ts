import { expect, it } from "vitest";
import { Glob } from "../../src/model/globs.js";

it.each([
  ["*", ["a", ".a", "/a/b.c"], [""]],
  ["*.weight", ["a/b.0.weight", ".weight"], ["a.weights", "a_weight"]],
  ["layer.?.*", ["layer.1.bias"], ["layer.10.bias", "layer..bias"]],
  ["h.[0-46].w", ["h.0.w", "h.4.w", "h.6.w"], ["h.5.w", "h.-.w", "h..w"]],
  ["h.[!0-4]", ["h.5"], ["h.4", "h."]],
  ["*.{q,k*,}_proj", ["a.q_proj", "a.key_proj", "a._proj"], ["a.v_proj"]],
  ["layers[0].*", ["layers[0].bias", "layers0.bias"], ["layers[1].bias"]],
  ["Parameter(1)+*", ["Parameter(1)+b"], ["Parameter1", "Parameter11"]],
  ["!head*", ["!head"], ["body", "head"]],
  ["a\\*[", ["a*["], ["ab["]],
  [`${"*?".repeat(40)}!`, [`${"a".repeat(200)}!`], ["a".repeat(200)]],
])("the glob %s", (pattern, caught, passed) => {
  const glob = new Glob("frozen", pattern);
  expect([...caught, ...passed].filter((name) => glob.matches([name]))).toEqual(caught);
});
