/** Matches data, or a reference, with the list that a certificate gives. */
import type { Mention } from "../base/phrase.js";
import { phrase } from "../base/phrase.js";
import type { Objection } from "../base/rejection.js";
import type { Subject } from "../format/types.js";
import type { ModelFiles } from "./compare.js";
import { isLoadable } from "./loadable.js";

/** One file, which then stands for the first that is listed whatever its name; or a folder. */
export type NamedFiles<File extends { size: number }> = Pick<ModelFiles<File>, "main" | "folder" | "hash">;

/** By operating systems, Hadoop and Spark. Not every name with an underscore: a camera's have one too. */
const LEFT_BY_TOOLS =
  /^(\..*|.*\.crc|_SUCCESS|_(common_)?metadata|_(started|committed)_.*|__MACOSX|Thumbs\.db|desktop\.ini|~\$.*)$/i;
const DOCUMENT = /^((readme|licen[cs]e)(\.(md|txt|rst))?|dataset_infos?\.json)$/i;

/** lm-evaluation-harness writes its totals beside each log, and Inspect an index of its logs. */
const BESIDE_A_LOG = /(^|\/)(results_\d{4}-\d\d-\d\dT[\d.-]+|logs|listing)\.json$/;

/** What tools and people leave in a folder of data, and no reader takes rows from. */
export function holdsNoRows(name: string): boolean {
  return DOCUMENT.test(name) || name.split("/").some((part) => LEFT_BY_TOOLS.test(part));
}

function unlisted<File extends { size: number }>(
  listed: readonly Subject[],
  { main, folder }: NamedFiles<File>,
  whose: string,
  matters: (name: string) => boolean,
): Objection[] {
  const names = new Set(listed.map(({ name }) => name));
  return (main ? [] : folder.list())
    .filter((name) => !names.has(name) && matters(name))
    .map((name) => ({
      code: "digest",
      message: `${whose} has "${name}", which the certificate doesn't list.`,
      at: name,
    }));
}

/** Rows that the signer left out could be the bad ones. */
export const unlistedRows = <File extends { size: number }>(
  listed: readonly Subject[],
  given: NamedFiles<File>,
): Objection[] =>
  unlisted(
    listed,
    given,
    "The data",
    (name) => !holdsNoRows(name) && !(listed.length === 1 && BESIDE_A_LOG.test(name)),
  );

/** With other weights in it, the folder could be another champion. */
export const unlistedWeights = <File extends { size: number }>(
  listed: readonly Subject[],
  given: NamedFiles<File>,
): Objection[] => unlisted(listed, given, "The champion", isLoadable);

/** The files in the list's order, or what differs. Nothing is hashed unless all names and sizes agree. */
export async function matchListed<File extends { size: number }>(
  listed: readonly Subject[],
  { main, folder, hash }: NamedFiles<File>,
  given: Mention,
): Promise<{ errors: Objection[]; files: File[] }> {
  const found = listed.map(({ name }, index) => (index === 0 && main ? main.file : folder.find(name)));
  const differences = (fault: (subject: Subject, index: number) => string | false): Objection[] =>
    listed.flatMap((subject, index) => {
      const why = fault(subject, index);
      const message = phrase`${given} doesn't give the certified file "${subject.name}": ${why || ""}.`;
      return why ? [{ code: "digest", message, at: subject.name }] : [];
    });

  const evident = differences(({ annotations: { size } }, index) => {
    const file = found[index];
    if (!file) return "it is missing";
    return String(file.size) !== size && `it has ${file.size} bytes, and the certificate says ${size}`;
  });
  if (evident.length > 0) return { errors: evident, files: [] };
  const files = found as File[];
  const digests = await hash(files);
  const errors = differences(
    ({ digest: { sha256 } }, index) =>
      digests[index] !== sha256 && `its SHA-256 is ${digests[index]}, and the certificate says ${sha256}`,
  );
  return { errors, files };
}
