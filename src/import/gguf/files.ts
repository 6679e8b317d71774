/** One GGUF file, or the parts that llama-gguf-split made of one. */
import { refuse } from "../../base/errors.js";
import type { Folder, Source } from "../../base/source.js";
import { quoted } from "../../base/wording.js";
import type { Entry } from "../../model/importer.js";
import { indices } from "../../program/shape.js";
import { type Gguf, readGguf } from "../../weights/gguf.js";
import { refuseForeign } from "../foreign.js";

const PART = /-(\d{5})-of-(\d{5})\.gguf$/;

/** The one model in a folder, by its first file; undefined if there are none or several. */
export function onlyModelIn(folder: Folder): string | undefined {
  const firsts = folder.list().filter((name) => name.endsWith(".gguf") && Number(PART.exec(name)?.[1] ?? 1) === 1);
  return firsts.length === 1 ? firsts[0] : undefined;
}

function readPart(source: Source): Gguf {
  refuseForeign(source);
  return readGguf(source);
}

/** The first part holds the metadata. Any part stands for all of them. */
export function openGguf({ file, folder }: Entry): Gguf & { files: Source[] } {
  const named = file ?? folder!.open(onlyModelIn(folder!)!);
  const own = readPart(named);
  const count = Number(own.metadata.get("split.count") ?? 1);
  if (count <= 1) return { ...own, files: [named] };
  if (!folder || Number(PART.exec(named.name)?.[2]) !== count) {
    const message = `${quoted(named.name)} is one of ${count} parts, which are found by their names, as in "NAME-00001-of-00003.gguf". Give the path of one, under the name that it was written with.`;
    refuse("unreadable", message, named.name);
  }
  const files = indices(count).map((index) => {
    const name = named.name.replace(PART, `-${String(index + 1).padStart(5, "0")}-of-$2.gguf`);
    return name === named.name ? named : folder.open(name);
  });
  const parts = files.map((source) => (source === named ? own : readPart(source)));
  const tensors = parts.flatMap((part) => part.tensors);
  const fits = ({ metadata }: Gguf, index: number): boolean =>
    metadata.get("split.no") === index &&
    metadata.get("split.count") === count &&
    metadata.get("split.tensors.count") === tensors.length;
  const stray = files.find((_, index) => !fits(parts[index]!, index));
  if (stray)
    refuse(
      "unreadable",
      `${quoted(stray.name)} doesn't belong in that place among the parts. Download them again.`,
      stray.name,
    );
  return { metadata: parts[0]!.metadata, tensors, files };
}
