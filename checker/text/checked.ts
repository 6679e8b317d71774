/** The questions that an auditor can ask, and which of them were. */
import type { Spelling } from "../base/phrase.js";
import { type OptionName, option } from "../options/table.js";
import type { Demanded, Summary } from "../verdict/types.js";
import { goalsIn } from "./results.js";
import type { Row, Section } from "./rows.js";

const row = (done: boolean | undefined, question: string, otherwise: string): Row =>
  done ? ["yes", question] : ["NOT CHECKED", `${question} ${otherwise}`];

export const pinsPlan = (demanded: readonly Demanded[]): boolean => demanded.some(({ option }) => option === "plan");

function checkedSection(summary: Summary, demanded: readonly Demanded[], spelling: Spelling): Section {
  const { checked, keyid, train } = summary;
  const needs = (what: string, ...names: OptionName[]): string =>
    `That needs ${what} (${names.map((name) => spelling(option(name))).join(", ")}).`;
  const isProved = summary.structure !== null;
  const rows: Row[] = [
    row(
      checked.signature,
      `Did this key sign it?${keyid ? `\n${keyid}` : ""}`,
      needs("the signer's public key", "keys"),
    ),
    [
      "yes",
      isProved
        ? "Do the claims follow for the program in the certificate?"
        : "Do the bounds follow from the stated counts?",
    ],
    row(checked.files, "Is it about these files?", needs("the model", "model")),
  ];
  if (isProved) rows.push(row(checked.import, "Is the program what the files compute?", "That needs tamecert audit."));
  if (summary.unopened)
    rows.push(row(false, "Are the scores this model's?", "It was never opened, so no score was checked."));
  for (const [name, set] of [
    ["test", "test"],
    ["train", "training"],
  ] as const) {
    const sample = summary[name];
    if (!sample) continue;
    rows.push(
      row(sample.checked.data, `Is it about this ${set} set?`, needs("the data", name)),
      row(
        sample.checked.recount,
        `Is the count on the ${set} set true?`,
        "It is the signer's word until tamecert audit counts again.",
      ),
    );
  }
  if (goalsIn(summary.test?.results).length > 0) {
    const otherwise = `The goals are the signer's own choice. ${needs("your copy", "plan")}`;
    rows.push(row(pinsPlan(demanded), "Is it for your plan?", otherwise));
  }
  const champion = summary.test?.champion;
  if (champion) rows.push(row(champion.checked.files, "Is it about this champion?", needs("the champion", "champion")));
  if (train?.describedBits) {
    const otherwise =
      train.reference.length > 0
        ? needs("the model and its reference, with no file ignored", "model", "reference")
        : needs("the model, with no file ignored", "model");
    rows.push(
      row(checked.description, "Does the description give these files, in the bits that it states?", otherwise),
    );
  }
  return { title: "What was checked", rows };
}

/** What was checked, and then each demand that the verifier made and the certificate met. */
export function checkedSections(summary: Summary, demanded: readonly Demanded[], spelling: Spelling): Section[] {
  const rows = demanded.map(({ option: name, met }): Row => ["passed", `${met} (${spelling(option(name))})`]);
  return [checkedSection(summary, demanded, spelling), ...(rows.length > 0 ? [{ title: "Your demands", rows }] : [])];
}
