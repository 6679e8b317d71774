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

const columnsOf = (inputs: readonly Input[]): Float64Array[] =>
  (inputs as readonly Numbers[]).map(({ values }) =>
    values instanceof Float64Array ? values : Float64Array.from(values),
  );

export function boosterRunner(booster: Booster, file: Source, { output = OUTPUT }: RunOptions): Runner {
  if (output !== OUTPUT)
    refuse("usage", `The model has no output ${quoted(output)}. It has "${OUTPUT}".`, option("output"));
  const { library, features, task, width, threshold } = booster;
  const slots = features.map(
    ({ name, categories }): Slot => ({
      name,
      kind: "numbers",
      size: 1,
      categories: categories && { names: categories, unseenIsMissing: booster.unseenCategory === "missing" },
    }),
  );
  const session: Session = {
    files: [],
    dims: {},
    hasOneShape: true,
    start: async () => ({ name: `tamecert (${library})`, version: manifest.version }),
    score: async (inputs, rows) => ({ shape: [1, width], values: booster.predict(columnsOf(inputs), rows) }),
    async witness(inputs) {
      const columns = columnsOf(inputs);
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
    threshold: { value: threshold, isCertain: true },
    notes: booster.notes,
    open: async () => session,
  };
}
