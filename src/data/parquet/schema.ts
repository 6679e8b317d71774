/** What each column of a Parquet file holds. */
import type { FileMetaData, SchemaTree } from "hyparquet";
import * as t from "io-ts";
import { parseJson } from "../../base/json.js";
import { isIndexName } from "../table.js";
import type { ColumnInfo } from "../types.js";
import type { Library } from "./library.js";

export interface Field {
  info: ColumnInfo;
  /** From the schema's root to the one leaf that is read. Absent for a map, or a struct that is no image. */
  path?: SchemaTree[];
  isList: boolean;
  /** For an index that pandas stored as a rule, with no column. */
  range?: { start: number; step: number };
}

const Features = t.type({ info: t.type({ features: t.UnknownRecord }) });
const ClassLabel = t.type({ _type: t.literal("ClassLabel"), names: t.array(t.string) });
const Pandas = t.type({ index_columns: t.UnknownArray });
const NamedRange = t.type({
  kind: t.literal("range"),
  name: t.string,
  start: t.number,
  stop: t.number,
  step: t.number,
});

/** What pandas or `datasets` recorded. Any writer may use these keys, so a record that can't be read is passed over. */
function recordOf({ key_value_metadata: pairs = [] }: FileMetaData, name: RegExp): unknown {
  try {
    return parseJson(pairs.find(({ key }) => name.test(key))?.value ?? "{}", name.source);
  } catch {
    return undefined;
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
  const datasets = recordOf(metadata, /^huggingface$/);
  const features = Features.is(datasets) ? datasets.info.features : {};
  const pandas = recordOf(metadata, /^pandas$/);
  const index = Pandas.is(pandas) ? pandas.index_columns : [];
  const stored = root.children
    .filter(({ element }) => element.name.trim() && !isIndexName(element.name))
    .map((column): Field => {
      const field = fieldOf(root, column, features[column.element.name], library);
      return index.includes(column.element.name) ? { ...field, info: { ...field.info, isIndex: true } } : field;
    });
  // As in pyarrow, a range of another length is left over from before the table was filtered.
  const ranges = index
    .filter(NamedRange.is)
    .filter(({ start, stop, step }) => Math.ceil((stop - start) / step) === Number(metadata.num_rows))
    .filter(({ name }) => name.trim() && !stored.some(({ info }) => info.name === name.trim()))
    .map(
      (range): Field => ({ info: { name: range.name.trim(), kind: "numbers", isIndex: true }, isList: false, range }),
    );
  return [...stored, ...ranges];
}
