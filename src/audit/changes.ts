/** What changed between two certificates, and which changes are for the worse. */
import canonicalize from "canonicalize";
import { showCount } from "../../checker/base/index.js";
import { labelKey } from "../../checker/kernel/index.js";
import { hasProof, leastSample, shownParts } from "../../checker/text/index.js";
import type { PartSummary, Summary } from "../../checker/verdict/index.js";
import { statedBound } from "../claims/routes.js";
import { type Compared, questionsOf } from "./comparable.js";
import { resultChanges } from "./result-changes.js";

export type Topic =
  "not comparable" | "guarantees" | "results" | "data" | "conditions" | "parameters" | "architecture" | "files";

export interface Change {
  topic: Topic;
  what: string;
  /** `null` where that certificate has no such thing. A bound or a loss is a number. */
  old: string | number | null;
  new: string | number | null;
  worse: boolean;
}

type Value = Change["old"] | undefined;
type Worsens = (old: Change["old"], now: Change["new"]) => boolean;

const never: Worsens = () => false;
/** A guarantee that is gone is worse, and a new one is not. */
const risesOrGoes: Worsens = (old, now) => old !== null && (now === null || now > old);

/** What each certificate says of one topic, by name. */
function compare(topic: Topic, [old, now]: readonly Record<string, Value>[], worsens: Worsens = never): Change[] {
  const [before, after] = [new Map(Object.entries(old!)), new Map(Object.entries(now!))];
  return [...new Set([...before.keys(), ...after.keys()])].flatMap((what) => {
    const [was, is] = [before.get(what) ?? null, after.get(what) ?? null];
    return was === is ? [] : [{ topic, what, old: was, new: is, worse: worsens(was, is) }];
  });
}

const byName = <T>(items: readonly T[], entry: (item: T) => [string, Value]): Record<string, Value> =>
  Object.fromEntries(items.map(entry));
const filesOf = (prefix: string, files: Summary["subjects"] = []): Record<string, Value> =>
  byName(files, ({ name, sha256, size }) => [prefix + name, `${showCount(size)} bytes, SHA-256 ${sha256}`]);
/** In the certificate's order, without those so small that a figure would tell of a person. */
function partsOf(summary: Summary): PartSummary[] {
  const shown = new Set(summary.test && shownParts(summary, summary.test));
  return summary.test?.parts.filter((part) => shown.has(part)) ?? [];
}

const partName = ({ by, value }: PartSummary): string =>
  `where ${by.toLowerCase()} is ${value === null ? "too rare to be named" : `"${value}"`}`;

/** No files are at hand, so a description counts as it is stated. */
function bounds({ summary, evidence }: Compared): Record<string, Value> {
  const { test } = summary;
  return {
    "from the test set": test?.bound,
    "from the training set": evidence?.train && statedBound(evidence.train),
    ...byName(partsOf(summary), (part) => [partName(part), part.bound]),
  };
}

const losses = ({ summary }: Compared): Record<string, Value> => ({
  "loss on the test set": summary.test?.loss,
  "loss on the training set": summary.train?.loss,
  ...byName(partsOf(summary), (part) => [`loss ${partName(part)}`, part.loss]),
});

/** On the same rows, a class's error rises just if its guarantee does. */
function classErrors({ summary: { test } }: Compared): Record<string, Value> {
  const { classes = [], counts = [] } = test?.confusion ?? {};
  return byName([...classes.entries()], ([place, name]) => {
    const rows = counts[place]!.reduce((sum, count) => sum + Number(count), 0);
    return [
      `error on the class "${labelKey(name)}"`,
      rows === 0 ? null : (rows - Number(counts[place]![place])) / rows,
    ];
  });
}

const data = ({ summary: { test, train, reading, runtime } }: Compared): Record<string, Value> => ({
  ...filesOf("test set: ", test?.data),
  ...filesOf("training set: ", train?.data),
  ...filesOf("reference: ", train?.reference),
  "test examples": test && showCount(test.examples),
  "training examples": train && showCount(train.examples),
  tries: test?.tries,
  reading: reading && canonicalize(reading),
  runtime: runtime && `${runtime.name} ${runtime.version}`.trim(),
});

function conditions({ summary }: Compared): Record<string, Value> {
  const kinds = [...new Set(summary.conditions.map(({ kind }) => kind))].filter((kind) => kind !== "literal");
  const placesOf = (kind: string): string[] =>
    summary.conditions.filter((each) => each.kind === kind).map(({ at }) => at);
  return byName(kinds, (kind) => [
    kind,
    placesOf(kind).length > 3 ? `${showCount(placesOf(kind).length)} places` : placesOf(kind).join(", "),
  ]);
}

const shown = (count: string | null | undefined): Value => (count ? showCount(count) : null);

const parameters = ({ summary }: Compared): Record<string, Value> => ({
  trainable: shown(summary.parameters),
  "held fixed": shown(summary.fixedScalars),
  "bits as stored": shown(summary.bits),
  "bits as described": shown(summary.train?.describedBits),
});

const architecture = ({ summary, program }: Compared): Record<string, Value> => ({
  program: program && `digest ${program.slice(0, 16)}`,
  structure: summary.structure,
  output: summary.output,
  ...byName(Object.entries(summary.inputs ?? {}), ([name, shape]) => [`input ${name}`, `[${shape.join(", ")}]`]),
  "capacity K": shown(summary.dimension?.bound),
});

/** With no measured guarantee before, the bound on capacity is all that could get worse. */
function capacity(both: readonly Compared[], isAll: boolean): Change[] {
  const [old, now] = both.map(({ summary }) => (hasProof(summary) ? BigInt(leastSample(summary).count) : undefined));
  const counts = [old, now].map((count) => ({ "examples N that suffice": shown(count?.toString()) }));
  const gaps = both.map(({ summary }) => ({ "gap that N is for": summary.epsilon }));
  return [
    ...compare("guarantees", counts, () => isAll && old !== undefined && (now === undefined || now > old)),
    ...compare("guarantees", gaps, (was, is) => isAll && Number(is) > Number(was)),
  ];
}

export function changesBetween(old: Compared, now: Compared): Change[] {
  const both = [old, now];
  return [
    ...compare("not comparable", questionsOf(both), (was, is) => was !== null && is !== null).filter(
      ({ worse }) => worse,
    ),
    ...compare("guarantees", both.map(bounds), risesOrGoes),
    ...resultChanges(old.summary.test?.results, now.summary.test?.results).map(
      (change): Change => ({ topic: "results", ...change }),
    ),
    ...compare("data", both.map(classErrors), (was, is) => was !== null && is !== null && is > was),
    ...compare(
      "guarantees",
      both.map(({ summary }) => ({ "chance of failure": summary.delta })),
      (was, is) => Number(is) > Number(was),
    ),
    ...capacity(both, old.evidence === undefined && now.evidence === undefined),
    ...compare("data", both.map(losses)),
    ...compare("data", both.map(data)),
    ...compare("conditions", both.map(conditions), (was) => was === null),
    ...compare("parameters", both.map(parameters)),
    ...compare("architecture", both.map(architecture)),
    ...compare(
      "files",
      both.map(({ summary }) => ({
        ...filesOf("", summary.subjects),
        ...byName(Object.entries(summary.sources ?? {}), ([role, name]) => [`${role} from`, name]),
      })),
    ),
  ];
}
