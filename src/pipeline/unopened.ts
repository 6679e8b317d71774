/** The files of a model that is hashed and never loaded. */
import { realpathSync } from "node:fs";
import { basename, join } from "node:path";
import { isHidden } from "../../checker/files/index.js";
import { inputLimits, type Predicate } from "../../checker/format/index.js";
import { refuse } from "../base/errors.js";
import { bytesSource, Folder, fileSource, isFolderAt, reading, type Source } from "../base/source.js";
import { grouped, quoted } from "../base/wording.js";

export const UNOPENED: Pick<Predicate["import"], "format" | "version"> = { format: "unopened", version: "1" };

/** Nothing says which of a folder's files a loader reads, so all are taken, but for hidden ones such as `.git`. */
function filesUnder(root: string): Source[] {
  const files: Source[] = [];
  const visit = (prefix: string, above: readonly string[]): void => {
    const folder = join(root, prefix);
    const real = reading(folder, () => realpathSync(folder));
    if (above.includes(real))
      refuse("unreadable", `${quoted(folder)} is a link to a folder around it. Remove the link.`, folder);
    for (const entry of new Folder(folder).list().filter((name) => !isHidden(name))) {
      if (isFolderAt(join(folder, entry))) visit(`${prefix}${entry}/`, [...above, real]);
      else files.push(fileSource(join(folder, entry), prefix + entry));
      if (files.length > inputLimits.subjects)
        refuse(
          "limit",
          `${quoted(root)} has over ${grouped(inputLimits.subjects)} files. Pack them into an archive.`,
          root,
        );
    }
  };
  visit("", []);
  return files;
}

export function unopenedFiles(model: string | Uint8Array, name = "model"): Source[] {
  if (typeof model !== "string") return [bytesSource(model, name)];
  const files = isFolderAt(model) ? filesUnder(model) : [fileSource(model, basename(model))];
  if (files.every(({ size }) => size === 0))
    refuse(
      "unreadable",
      `${quoted(model)} is empty, so nothing would bind the results to a model. Name its files.`,
      model,
    );
  return files;
}
