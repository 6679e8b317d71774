import { expect, it } from "vitest";
import { asOption, spell } from "../../checker/base/index.js";
import { planTask } from "../../src/model/task.js";
import { fixture, load } from "../import/huggingface/support.js";

it.each([
  ["embedder-old", {}, "regression", /no task of its own.*regression on "sentence_embedding"/],
  ["bert", {}, "multiclass", /taken to be multiclass, since "last_hidden_state" has shape/],
  ["embedder-old", { task: "multiclass" }, "multiclass", /^$/],
  ["embedder-old", { loss: "absolute" }, "regression", /^$/],
  ["llama", {}, "multiclass", /^$/],
])("says whether the task of %s with %j is a guess", (name, choice, kind, reason) => {
  const { task, guess, notes } = planTask(load(fixture(name)), choice);
  expect([task.kind, spell(guess ?? "", asOption)]).toEqual([kind, expect.stringMatching(reason)]);
  expect(notes.includes(guess)).toBe(guess !== undefined);
});
