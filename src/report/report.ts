/** What the three formats share. */

import { plural } from "../../checker/base/index.js";
import { clipped } from "../../checker/text/index.js";
import type { Examined, Summary } from "../../checker/verdict/index.js";
import { listed } from "../base/wording.js";

/** A certificate that passed, with the names under which the user gave its files. */
export interface Report extends Examined {
  given: {
    /** The certificate's file name, without its folder. */
    certificate: string;
    keys: readonly string[];
    ignore: readonly string[];
  };
}

/** A folder's main file is always config.json, so the certificate's own name usually says more. */
export function modelName({ given, summary }: Report): string {
  const main = summary.subjects[0]!.name;
  const stem = /^(.+)\.tamecert\.json$/s.exec(given.certificate)?.[1];
  return clipped(main.endsWith("config.json") ? (stem ?? main) : main);
}

export const HEADLINE = "The proof holds: this architecture's capacity is finite.";

/** What was left unchecked, so that a reader can't take a replayed proof for more than it is. */
export function caveatOf({ checked }: Summary): string {
  const skipped = [
    ...(checked.signature ? [] : [{ what: "signature", so: "anyone could have written this certificate" }]),
    ...(checked.files ? [] : [{ what: "model's files", so: "it may be about another model" }]),
  ];
  if (skipped.length === 0) return "";
  const subject = listed(skipped.map(({ what }) => `the ${what}`));
  const consequences = skipped.map(({ so }) => so).join(", and ");
  return `The proof was replayed, but ${subject} ${checked.files ? "was" : "were"} not checked: ${consequences}.`;
}

function sufficient({ samples, epsilon, delta }: Summary): string {
  return (
    `For the model as stored, ${plural(samples.stored, "independent example")} are enough for the loss measured on ` +
    `them to be within ${epsilon} of the expected loss on new ones, except with probability ${delta}.`
  );
}

function atSample({ gap }: Summary): string[] {
  if (!gap) return [];
  const at = `At ${plural(gap.samples, "example")}`;
  if (gap.stored < 1) return [`${at}, the measured and the expected loss differ by at most ${gap.stored}.`];
  if (gap.real !== null && gap.real < 1)
    return [`${at}, the measured and the expected loss differ by at most ${gap.real} in exact arithmetic.`];
  return [`${at} the bounds are vacuous: they guarantee nothing at that size.`];
}

function heldOut({ holdout }: Summary): string[] {
  if (!holdout || holdout.bound >= 1) return [];
  return [`If the signer's held-out test is as they say, the expected loss is at most ${holdout.bound}.`];
}

function assumed(summary: Summary): string[] {
  const kinds = kindsToAllow(summary);
  return kinds.length === 0
    ? []
    : [`This rests on conditions that are assumed and not proved, listed below under ${listed(kinds)}.`];
}

/** The kinds of condition that verifying refuses unless told otherwise. */
export const kindsToAllow = ({ conditions }: Pick<Summary, "conditions">): string[] =>
  [...new Set(conditions.map(({ kind }) => kind))].filter((kind) => kind !== "literal").sort();

/** The verdict in a few plain sentences. */
export const gistOf = (summary: Summary): string[] => [
  sufficient(summary),
  ...atSample(summary),
  ...heldOut(summary),
  ...assumed(summary),
];
