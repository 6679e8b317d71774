/** Where digests alone show that a guarantee's assumption is false. */
import { holdsWeights, isCompanion, isFolderConfig } from "../files/loadable.js";
import type { FileSummary } from "./types.js";

type Files = readonly FileSummary[];

interface Listed {
  subjects: Files;
  test?: { data: Files };
  train?: { data: Files; reference: Files };
}

function isAmong(files: Files, others: Files): boolean {
  const digests = new Set(others.map(({ sha256 }) => sha256));
  return files.every(({ sha256 }) => digests.has(sha256));
}

/** What voids each set's guarantee. Two folders of images may share a few files by chance, so one must hold all the other's. */
export function leaksIn({ subjects, test, train }: Listed): { test?: string; train?: string } {
  if (!train) return {};
  // A model's external data may have any name, but in a folder only weights have theirs.
  const isFolder = isFolderConfig(subjects[0]!.name);
  const weights = subjects.filter(({ name }) => (isFolder ? holdsWeights(name) : !isCompanion(name)));
  const isRetested = test && (isAmong(test.data, train.data) || isAmong(train.data, test.data));
  const isOwnReference = isAmong(weights.length > 0 ? weights : subjects, train.reference);
  return {
    ...(isRetested && {
      test: "The test set is the training set, or holds it or lies in it: their files have equal digests.",
    }),
    ...(isOwnReference && {
      train: "The reference holds the model's own weights, so it was not fixed before training.",
    }),
  };
}
