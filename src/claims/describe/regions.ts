/** Cuts a text into tensors and the bytes between them. A wrong cut only makes a description longer, never false. */
import { posix } from "node:path";
import type { Pool } from "../../../checker/format/index.js";
import { Refusal, refuse } from "../../base/errors.js";
import type { Source } from "../../base/source.js";
import { quoted } from "../../base/wording.js";
import { type Attribute, readModel } from "../../import/onnx/proto/model.js";
import type { StoredTensor } from "../../import/onnx/proto/tensor.js";
import type { Extent } from "../../import/onnx/proto/wire.js";
import { Vocabulary } from "../../import/onnx/vocabulary.js";
import { allNodes } from "../../runtime/onnx/graph.js";
import { byteLengthOf, type Span } from "../../weights/encodings.js";
import { isSafetensors, readSafetensors } from "../../weights/safetensors.js";
import type { PlacedFile, Stretch } from "./text.js";

export interface Region extends Stretch {
  width: Pool["width"];
  isTensor: boolean;
  /** Regions of one kind hold like values: each tensor is a kind, and so are all of a file's other bytes. */
  kind: object;
}

interface Found extends Extent {
  source: Source;
  width: Pool["width"];
}

const foundAt = ({ source, offset, count, encoding }: Span): Found => ({
  source,
  start: offset,
  end: offset + byteLengthOf(encoding, count),
  width: Math.ceil(encoding.bits / 8) as Pool["width"],
});

function inOnnx(source: Source, files: readonly Source[]): Found[] {
  const external = (location: string): Source => {
    const name = posix.normalize(location.replaceAll("\\", "/"));
    return files.find((file) => file.name === name) ?? refuse("unreadable", `${quoted(name)} is missing.`);
  };
  const model = readModel(source, { vocabulary: new Vocabulary(), external });
  const inTensor = ({ span, varints = [], parts = [] }: StoredTensor): Found[] => [
    ...(span ? [foundAt(span)] : []),
    ...(varints.length > 0 ? [{ source, start: varints[0]!.start, end: varints.at(-1)!.end, width: 1 as const }] : []),
    ...parts.flatMap(inTensor),
  ];
  const inAttribute = ({ tensor, graph, floats, floatsAt }: Attribute): Found[] => [
    ...[tensor ?? [], graph?.initializers ?? []].flat().flatMap(inTensor),
    ...(floatsAt
      ? [
          {
            source,
            ...floatsAt,
            width: floatsAt.end - floatsAt.start === 4 * floats.length ? (4 as const) : (1 as const),
          },
        ]
      : []),
  ];
  const attributes = allNodes(model).flatMap((node) => [...node.attributes.values()]);
  return [...model.graph.initializers.flatMap(inTensor), ...attributes.flatMap(inAttribute)];
}

function tensorsIn(file: Source, files: readonly Source[]): Found[] {
  try {
    if (isSafetensors(file.read(0, Math.min(file.size, 16)))) return readSafetensors(file).map(foundAt);
    return file === files[0] ? inOnnx(file, files) : [];
  } catch (error) {
    if (error instanceof Refusal) return [];
    throw error;
  }
}

/** They cover the files' text, in order. */
export function regionsOf(placed: readonly PlacedFile[]): Region[] {
  const files = placed.map(({ file }) => file);
  const tensors = new Map(files.map((file) => [file, [] as Found[]]));
  for (const found of files.flatMap((file) => tensorsIn(file, files))) tensors.get(found.source)!.push(found);
  return placed.flatMap(({ file, headerAt, at }) => {
    const regions: Region[] = [];
    let next = headerAt;
    const fillTo = (end: number): void => {
      if (end > next) regions.push({ at: next, length: end - next, width: 1, isTensor: false, kind: file });
    };
    for (const { start, end, width } of tensors.get(file)!.sort((a, b) => a.start - b.start)) {
      if (end === start || at + start < next) continue;
      fillTo(at + start);
      regions.push({ at: at + start, length: end - start, width, isTensor: true, kind: {} });
      next = at + end;
    }
    fillTo(at + file.size);
    return regions;
  });
}
