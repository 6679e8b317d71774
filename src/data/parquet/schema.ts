/** What each column of a Parquet file holds. */
import type { FileMetaData, SchemaTree } from "hyparquet";
import * as t from "io-ts";
import { isIndexName } from "../part.js";
import type { ColumnInfo } from "../types.js";
import type { Library } from "./library.js";

export interface Field {
  info: ColumnInfo;
  /** From the schema's root to the one leaf that is read. Absent for a map, or a struct that is no image. */
  path?: SchemaTree[];
  isList: boolean;
}

const DATASETS_KEY = /^huggingface$/;
const Features = t.type({ info: t.type({ features: t.UnknownRecord }) });
const ClassLabel = t.type({ _type: t.literal("ClassLabel"), names: t.array(t.string) });

/** What the `datasets` library recorded. It only adds names, so a record that can't be read is passed over. */
function featuresOf({ key_value_metadata: pairs = [] }: FileMetaData): Record<string, unknown> {
  try {
    const record: unknown = JSON.parse(pairs.find(({ key }) => DATASETS_KEY.test(key))?.value ?? "{}");
    return Features.is(record) ? record.info.features : {};
  } catch {
    return {};
  }
}

function kindOf({ element }: SchemaTree): ColumnInfo["kind"] {
  const type = `${element.logical_type?.type ?? element.converted_type ?? element.type}`;
  if (/^(STRING|UTF8|ENUM|UUID|DATE|TIMESTAMP.*|INT96)$/.test(type)) return "texts";
  if (/^(U?INT.*|BOOLEAN|FLOAT(16)?|DOUBLE|DECIMAL)$/.test(type) && type !== "INTERVAL") return "numbers";
  return undefined;
}

function fieldOf(root: SchemaTree, column: SchemaTree, feature: unknown, library: Library): Field {
  const name = column.element.name.trim();
  const bytes = column.children.find(({ element }) => element.name === "bytes" && element.type === "BYTE_ARRAY");
  if (bytes) return { info: { name, kind: "images" }, path: [root, column, bytes], isList: false };
  const path = [root, column];
  for (let node = column; node.children.length > 0; path.push(node)) {
    const wrapsItems = library.isListLike(node) || node.element.repetition_type === "REPEATED";
    if (node.children.length > 1 || !wrapsItems) return { info: { name }, isList: false };
    node = node.children[0]!;
  }
  const kind = kindOf(path.at(-1)!);
  const info = { name, ...(kind && { kind }), ...(ClassLabel.is(feature) && { classNames: feature.names }) };
  return { info, path, isList: path.some(({ element }, depth) => depth > 0 && element.repetition_type === "REPEATED") };
}

export function fieldsOf(metadata: FileMetaData, library: Library): Field[] {
  const root = library.parquetSchema(metadata);
  const features = featuresOf(metadata);
  return root.children
    .filter(({ element }) => element.name.trim() && !isIndexName(element.name))
    .map((column) => fieldOf(root, column, features[column.element.name], library));
}
