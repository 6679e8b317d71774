/** The questions that an auditor can ask, and which of them were. */
import type { Spelling } from "../base/phrase.js";
import { type OptionName, option } from "../options/table.js";
import type { AnySummary } from "../verdict/types.js";
import type { Row, Section } from "./rows.js";

const row = (done: boolean | undefined, question: string, otherwise: string): Row =>
  done ? ["yes", question] : ["NOT CHECKED", `${question} ${otherwise}`];

export function checkedSection(summary: AnySummary, spelling: Spelling): Section {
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
