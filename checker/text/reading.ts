/** How rows became inputs and answers, and all that bears on what the figures mean. */
import { plural } from "../base/numbers.js";
import type { Answer, Caution, Reading } from "../format/types.js";
import type { ChampionSummary, Summary } from "../verdict/types.js";
import { dataName } from "./loss.js";
import { clipped, quoted, type Row, type Section, some } from "./rows.js";

export type Run = Pick<Summary, "output" | "runtime" | "reading" | "answer" | "renamed" | "plan" | "test" | "train">;

const CAUTIONS: Record<Caution["kind"], (column: string, count: string) => string> = {
  "unseen-category": (column, count) => `${column} has a category that the model never saw, in ${plural(count, "row")}`,
  "empty-feature": (column) => `the feature ${column} is always empty`,
  "cut-texts": (_, count) => `the text was cut to the model's length in ${plural(count, "row")}`,
  "unused-rounds": (_, count) => `${plural(count, "boosting round")} in the file went unused`,
  "remote-code": () => "the model names code of its own, which was not run",
  "ran-alone": () => "each row had to run alone, since a row's score depends on the others in its batch",
};

export const cautionText = ({ kind, column = "", count = "0" }: Caution): string =>
  CAUTIONS[kind](quoted(column), count);

/** Every caution of every set, as a sentence. */
export function cautionsOf({ test, train }: Pick<Summary, "test" | "train">): string[] {
  const sets = [
    ["In the test set", test],
    ["For the champion", test?.champion],
    ["In the training set", train],
  ] as const;
  return sets.flatMap(([where, set]) => (set?.cautions ?? []).map((caution) => `${where}, ${cautionText(caution)}.`));
}

function answerText({ from, output, link, threshold, programThreshold }: Answer): string {
  if (from === "grades") return "none was read: the rows hold grades that were given elsewhere";
  if (from === "answers") return "read from the predictions";
  const source = output === undefined ? "the predictions" : `the output ${quoted(output)}`;
  if (from === "label") return `the label in ${source}`;
  const inProgram = programThreshold === undefined ? "" : ` (${programThreshold} on the program's output)`;
  const cut = threshold === undefined ? "" : `; the second class above the threshold ${threshold}${inProgram}`;
  return `from ${source}${link ? `, after a ${link}` : ""}${cut}`;
}

/** All of it: a feature that was moved could be anywhere in a long list. */
function showSetting(value: NonNullable<Reading[keyof Reading]>): string {
  if (typeof value === "string") return quoted(value);
  const words = Array.isArray(value) ? value : Object.entries(value).map(([name, length]) => `${name}=${length}`);
  return words.map(quoted).join(", ");
}

function championRows({ files, answer, predictions }: ChampionSummary): Row[] {
  const names = files.length > 0 ? [some(files, ({ name }) => quoted(name)).join(", ")] : [];
  const scores = predictions ? [`its scores were computed elsewhere, and read from ${dataName(predictions)}`] : [];
  const read = answer.from === "grades" ? [] : [`answer: ${answerText(answer)}`];
  return [["Champion", [...names, ...read, ...scores].join("\n")]];
}

const BY_DEFAULT = ", so the columns were read as the model names or orders them";

export function runSection({ output, runtime, reading = {}, answer, renamed = [], plan, test }: Run): Section {
  const given = Object.entries(reading).flatMap(([name, value]) =>
    value === undefined ? [] : `${name}: ${showSetting(value)}`,
  );
  const weight = plan?.weight;
  const bands = Object.entries(plan?.bands ?? {}).map(
    ([column, cuts]) => `${quoted(column)} is cut at ${cuts.join(", ")}`,
  );
  const rows: (readonly [string, string | undefined])[] = [
    [
      "Runtime",
      runtime ? clipped(`${runtime.name} ${runtime.version}`.trim()) : "none: the scores were computed elsewhere",
    ],
    ["Answer", answerText(answer ?? { from: "scores", output })],
    ["Reading", given.join("\n") || `nothing was stated${runtime ? BY_DEFAULT : ""}`],
    ["Renamed", renamed.map(({ feature, column }) => `${quoted(feature)} is read from ${quoted(column)}`).join("\n")],
    [
      "Weights",
      weight &&
        `the column ${quoted(weight.column)}, at most ${weight.max}. They weigh the results, and not the guarantee on the loss`,
    ],
    ["Bands", bands.join("\n")],
  ];
  const shown = rows.filter((row): row is [string, string] => Boolean(row[1]));
  return { title: "How it was run", rows: [...shown, ...(test?.champion ? championRows(test.champion) : [])] };
}
