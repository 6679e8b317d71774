/** Whether the rows were read as a certificate says. Each function gives the first difference. */
import canonicalize from "canonicalize";
import type { Answer, Caution, Evidence, Sample, Subject } from "../../checker/format/index.js";
import { cautionText } from "../../checker/text/index.js";
import { grouped, listed, quoted } from "../base/wording.js";
import type { ExampleSet } from "../measure/example-set.js";
import type { PassResult } from "../measure/model-pass.js";

/** What can be told before any row is run. */
export function readingMismatch(
  { data, model: { runner, run, reading } }: ExampleSet,
  stated: Sample,
  evidence: Evidence,
  subjects: readonly Subject[],
): string | undefined {
  const bound = new Set(subjects.slice(1).map(({ name }) => name));
  // Version 2 read no settings for a model that was fed numbers.
  const settings = evidence.countsAreCeilings && run?.features.form.kind === "slots" ? [] : (run?.session.files ?? []);
  const unbound = [...(runner?.files.slice(1) ?? []), ...settings].filter(({ name }) => !bound.has(name));
  if (unbound.length > 0)
    return `running the model reads ${listed(unbound.map(({ name }) => quoted(name)))}, which the certificate doesn't cover`;
  const names = data.files.map(({ name }) => name);
  const isSame =
    names.length === stated.data.length &&
    (names.length === 1 || stated.data.every(({ name }, index) => name === names[index]));
  if (!isSame) return "the rows are read from other files than it lists";
  if (canonicalize(reading) !== canonicalize(evidence.reading))
    return `it leaves out of its reading that ${listed(reading.drop!.map(quoted))} are no features`;
}

/** One side may have had predictions and the other the model, and the counts show whether that made a difference. */
export function answerMismatch(stated: Answer, { answer: own, runtime }: PassResult): string | undefined {
  if (stated.from === "answers" || own.from === "answers" || (stated.from !== own.from && !runtime)) return undefined;
  if (stated.from === "scores" && own.from === "label") return undefined;
  const field = (["from", "output", "link", "threshold"] as const).find((name) => stated[name] !== own[name]);
  if (field)
    return `it states ${stated[field] ?? "none"} for the answer's "${field}", and it is ${own[field] ?? "none"}`;
  const [theirs, ours] = [stated, own].map(({ programThreshold }) => Number(programThreshold ?? 0)) as [number, number];
  if (Math.abs(theirs - ours) > 1e-9 * Math.max(1, Math.abs(ours)))
    return `the task's threshold is ${ours}, not ${theirs}`;
}

/** Whether rows had to run alone can depend on their order, and predictions show nothing of how texts were cut. */
export function cautionMismatch(
  stated: Pick<Sample, "cautions" | "predictions">,
  own: readonly Caution[],
): string | undefined {
  const known = new Set(stated.cautions.map((caution) => canonicalize(caution)));
  const isExcused = ({ kind }: Caution): boolean =>
    kind === "ran-alone" || (kind === "cut-texts" && stated.predictions !== undefined);
  const missing = own.find((caution) => !known.has(canonicalize(caution)) && !isExcused(caution));
  return missing && `it doesn't state this: ${cautionText(missing).replace(/\.$/, "")}`;
}

/** What follows from the data alone, so that no near tie can explain a difference. */
export function sampleMismatch(stated: Sample, own: Sample, { cautions }: PassResult): string | undefined {
  const field = (["label", "unit"] as const).find((name) => stated[name] !== own[name]);
  const shown = (column: string | undefined): string => (column === undefined ? "none" : quoted(column));
  if (field) return `it states ${shown(stated[field])} for the ${field}'s column, and it is ${shown(own[field])}`;
  const count = (["examples", "units", "duplicates", "copies"] as const).find((name) => stated[name] !== own[name]);
  if (count)
    return `it states ${grouped(stated[count] ?? "no")} ${count} in all, and there are ${grouped(own[count] ?? "none")}`;
  return cautionMismatch(stated, cautions);
}
