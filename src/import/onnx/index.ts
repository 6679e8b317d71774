import { refuse } from "../../base/errors.js";
import type { Source } from "../../base/source.js";
import { quoted } from "../../base/wording.js";
import type { Entry, Imported, Importer } from "../../model/importer.js";
import type { Request } from "../../model/request.js";
import { demandKnownOpsets } from "./operators/index.js";
import { lowerModel } from "./passes.js";
import { readModel } from "./proto/model.js";
import { Vocabulary } from "./vocabulary.js";

/** A ModelProto has no magic number, but starts with field 1, its IR version. */
const matches = ({ head: [tag, version = 0] }: Entry): boolean => tag === 0x08 && version < 0x80;

/** Opens each data file once, and keeps it among the subjects. */
function externalFiles({ file, folder }: Entry, files: Map<string, Source>): (location: string) => Source {
  const byLocation = new Map<string, Source>();
  return (location) => {
    if (!folder) {
      const message = `The model keeps its weights in ${quoted(location)}, so it can't be read from bytes alone. Give its path.`;
      refuse("usage", message, file!.name);
    }
    const opened = byLocation.get(location) ?? folder.open(location);
    if (!files.has(opened.name)) files.set(opened.name, opened);
    byLocation.set(location, opened);
    return files.get(opened.name)!;
  };
}

function read(entry: Entry, request: Request): Imported {
  const file = entry.file!;
  const [files, vocabulary] = [new Map([[file.name, file]]), new Vocabulary()];
  const model = readModel(file, { vocabulary, external: externalFiles(entry, files) });
  if (model.graph.outputs.length === 0)
    refuse("unreadable", `The graph of ${quoted(file.name)} has no outputs.`, file.name);
  demandKnownOpsets(model, file.name);
  return { ...lowerModel(model, vocabulary, request), files: [...files.values()] };
}

export const onnx: Importer = { format: "onnx", version: "2", matches, read };
