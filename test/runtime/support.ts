import { openData } from "../../src/data/index.js";
import { chooseFeatures } from "../../src/measure/features.js";
import { InputFiller } from "../../src/measure/inputs.js";
import { findColumn } from "../../src/measure/names.js";
import { openRunner } from "../../src/runtime/index.js";
import { rowOf } from "../../src/runtime/rows.js";

/** What a model's session gives for each row of a file, before anything is counted. */
export async function scored(model, path, { reading = {}, aside = [], missing = undefined, ...options } = {}) {
  const runner = openRunner(model, options);
  const data = await openData(path);
  const label = findColumn(data, "label") ?? -1;
  const features = await chooseFeatures(data, runner, { reading, label, aside });
  const names = features.wanted.map(({ index }) => data.columns[index].name);
  const filler = new InputFiller(features, names, missing);
  const session = await runner.open(features.form);
  const rows = [];
  const answers = [];
  try {
    for await (const batch of data.batches(features.wanted)) {
      const scores = await session.score(filler.inputsOf(batch.columns, batch.rows), batch.rows);
      for (let row = 0; row < batch.rows; row++) rows.push([...rowOf(scores, row)]);
      answers.push(...(scores.answers ?? []));
    }
  } finally {
    await session.close();
  }
  const cautions = [...(runner.cautions ?? []), ...filler.cautions, ...(session.takeCautions?.() ?? [])];
  return { runner, session, features, names, rows, answers, cautions };
}
