/** Whether the files that an importer reads are the certificate's subjects. */
import { isCompanion } from "../../checker/files/index.js";
import type { Predicate, Subject } from "../../checker/format/index.js";
import { listed, quoted } from "../base/wording.js";
import { digestOf } from "../certificate/subjects.js";
import type { LoadedModel } from "../model/importer.js";

/** `hashed` is the path that the checker took for the main file; absent for bytes. Gives the first difference. */
export function fileMismatch(
  { files, record }: Pick<LoadedModel, "files"> & { record: Pick<Predicate["import"], "format" | "weights"> },
  subjects: readonly Subject[],
  stated: Predicate["import"],
  hashed: string | undefined,
): string | undefined {
  if (record.format !== stated.format) return `the model's format is ${record.format}, not ${stated.format}`;
  if (record.weights !== stated.weights) return `the model ${record.weights ? "holds" : "holds no"} weights`;
  const sizes = new Map(subjects.slice(1).map(({ name, annotations }) => [name, annotations.size]));
  const [main, ...others] = files;
  // The checker has ruled on each unlisted companion: it rejected, was ignored, or is named as not covered.
  const unlisted = others.filter(({ name, size }) => sizes.get(name) !== String(size) && !isCompanion(name));
  // The checker matches the main file under any name, and in a folder an importer may pick its own.
  if (main!.path !== hashed && digestOf(main!) !== subjects[0]!.digest.sha256) unlisted.unshift(main!);
  if (unlisted.length > 0)
    return `the model reads ${listed(unlisted.map(({ name }) => quoted(name)))}, which the certificate doesn't cover`;
  // Listing a file gets it past the checker's search for unlisted weights and code, so each must be accounted for.
  const read = new Set(others.map(({ name }) => name));
  const unread = [...sizes.keys()].filter((name) => !read.has(name) && !isCompanion(name));
  return unread.length > 0
    ? `the certificate lists ${listed(unread.map(quoted))}, which the model doesn't read`
    : undefined;
}
