/** Runs an XGBoost or LightGBM model in our own code. */
import manifest from "../../package.json" with { type: "json" };
import { refuse } from "../base/errors.js";
import type { Source } from "../base/source.js";
import { quoted } from "../base/wording.js";
import type { Numbers } from "../data/types.js";
import { option } from "../options/table.js";
import type { Booster } from "./boosters/types.js";
import type { Input, Runner, RunOptions, Session, Slot } from "./types.js";

const OUTPUT = "margin";

/** One array for each feature. Those that the model ignores may have been left out. */
function columnsOf(slots: readonly Slot[], inputs: readonly Input[], rows: number): Float64Array[] {
  const given = (inputs as readonly Numbers[]).map(({ values }) =>
    values instanceof Float64Array ? values : new Float64Array(values),
  );
  if (given.length === slots.length) return given;
  const absent = new Float64Array(rows).fill(NaN);
  let next = 0;
  return slots.map(({ isIgnored }) => (isIgnored ? absent : given[next++]!));
}

export function boosterRunner(booster: Booster, file: Source, { output = OUTPUT }: RunOptions): Runner {
  if (output !== OUTPUT)
    refuse("usage", `The model has no output ${quoted(output)}. It has "${OUTPUT}".`, option("output"));
  const { library, features, task, width, threshold, thresholdInVersion2, unusedRounds } = booster;
  const slots = features.map(
    ({ name, categories, recover, isIgnored }): Slot => ({
      name,
      kind: "numbers",
      size: 1,
      isIgnored,
      categories: categories && { names: categories, unseenIsMissing: booster.unseenCategory === "missing", recover },
    }),
  );
  const session: Session = {
    files: [],
    dims: {},
    hasOneShape: true,
    start: async () => ({ name: `tamecert (${library})`, version: manifest.version }),
    score: async (inputs, rows) => ({
      shape: [1, width],
      values: booster.predict(columnsOf(slots, inputs, rows), rows),
    }),
    async witness(inputs) {
      const columns = columnsOf(slots, inputs, 1);
      const data = columns.map(([value]) => (Number.isNaN(value) ? null : value!));
      return { feeds: { X: { shape: [1, data.length], data } }, expected: booster.margins(columns, 1) };
    },
    close: async () => {},
  };
  return {
    format: library,
    isBooster: true,
    files: [file],
    slots,
    namesFeatures: features.some(({ name }) => name !== undefined),
    takesTexts: false,
    output,
    task,
    threshold: {
      value: threshold,
      isCertain: true,
      ...(thresholdInVersion2 !== threshold && { inVersion2: thresholdInVersion2 }),
    },
    programThreshold: booster.marginAt,
    link: booster.link,
    cautions: unusedRounds > 0 ? [{ kind: "unused-rounds", count: String(unusedRounds) }] : [],
    notes: booster.notes,
    open: async () => session,
  };
}
