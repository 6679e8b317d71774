import { createHash } from "node:crypto";
import { hashFiles, type Predicate, type Statement, type Subject, type VerifyOptions } from "../../checker/engine.js";
import { refuse } from "../errors.js";
import type { Source } from "../import/source.js";
import { quoted } from "../wording.js";

/** For a file that is small, or already in memory. */
export const digestOf = (file: Source): string => createHash("sha256").update(file.read(0, file.size)).digest("hex");

export async function subjectsOf(
  files: readonly Source[],
  watch: Pick<VerifyOptions, "onProgress" | "signal">,
): Promise<Subject[]> {
  const onDisk = files.filter((file) => file.path !== undefined);
  const digests = await hashFiles(
    onDisk.map(({ path, size }) => ({ path: path!, size })),
    watch,
  );
  return files.map((file) => {
    if (!file.isUnchanged())
      refuse("unreadable", `${quoted(file.name)} changed while it was being read. Try again.`, file.name);
    const sha256 = digests[onDisk.indexOf(file)] ?? digestOf(file);
    return { name: file.name, digest: { sha256 }, annotations: { size: String(file.size) } };
  });
}

export function statementOf(subject: readonly Subject[], predicate: Predicate): Statement {
  return { _type: "https://in-toto.io/Statement/v1", subject, predicateType: "urn:tamecert:certificate:v1", predicate };
}
