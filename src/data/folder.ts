/** The files of a folder that hold examples. */

import { realpathSync } from "node:fs";
import { join } from "node:path";
import { holdsNoRows } from "../../checker/files/index.js";
import { Folder, fileSource, isFolderAt, reading, type Source } from "../base/source.js";
import { quoted } from "../base/wording.js";
import { type Note, unreadable } from "./table.js";

const UNSAFE = new Map([
  ["_temporary", "the job that writes here has not finished. Let it finish, or run it again."],
  ["_delta_log", "a Delta table keeps deleted rows in its files. Export it as plain Parquet."],
]);

/** In the order of their names, a folder at a time. Symbolic links are followed, as a Hugging Face cache needs. */
export function filesIn(root: string, note: Note): Source[] {
  const files: Source[] = [];
  const visited = new Set<string>();
  const visit = (folder: string, prefix: string): void => {
    const real = reading(folder, () => realpathSync(folder));
    if (visited.has(real)) unreadable(quoted(folder), "a symbolic link leads to this folder twice. Remove the link.");
    visited.add(real);
    for (const entry of new Folder(folder).list()) {
      // As a folder, a name such as "license" may be a class.
      if (holdsNoRows(`${entry}/`)) continue;
      const [path, name] = [join(folder, entry), prefix + entry];
      if (UNSAFE.has(entry)) unreadable(quoted(path), UNSAFE.get(entry)!);
      if (isFolderAt(path)) visit(path, `${name}/`);
      else if (holdsNoRows(name)) note(`${quoted(name)} was passed over.`);
      else files.push(fileSource(path, name));
    }
  };
  visit(root, "");
  return files;
}

/** The columns that Hive-style folders such as `sex=Female/` hold in place of the files. */
export function partitionsOf({ name }: Source): Map<string, string | null> {
  const unescaped = (text: string): string =>
    text.replace(/(%[\da-f]{2})+/gi, (run) => Buffer.from(run.replaceAll("%", ""), "hex").toString());
  const partitions = new Map<string, string | null>();
  for (const folder of name.split("/").slice(0, -1)) {
    const [, key, value] = /^([^=]+)=(.*)$/s.exec(folder) ?? [];
    if (key) partitions.set(unescaped(key).trim(), value === "__HIVE_DEFAULT_PARTITION__" ? null : unescaped(value!));
  }
  return partitions;
}
