/** The small JSON files that Hugging Face's tools keep beside a model. */
import * as t from "io-ts";
import { decode } from "../../base/codecs.js";
import { readJson } from "../../base/json.js";
import type { Folder, Source } from "../../base/source.js";
import { quoted } from "../../base/wording.js";
import { PREPROCESSOR, SETTINGS_FILES, TOKENIZER } from "../../model/settings-files.js";

type Name = (typeof SETTINGS_FILES)[number];

/** Reads files from a folder, and remembers which, since each becomes a subject. */
export class Settings {
  readonly files: Source[] = [];

  constructor(private readonly folder: Folder | undefined) {}

  has(name: Name): boolean {
    return this.folder?.list().includes(name) ?? false;
  }

  /** All that a model of texts or images may be run with. A model of anything else reads none. */
  all(): Source[] {
    if (!this.has(TOKENIZER) && !this.has(PREPROCESSOR)) return [];
    return SETTINGS_FILES.filter((name) => this.has(name)).map((name) => this.folder!.open(name));
  }

  read<A>(name: Name, codec: t.Type<A, unknown>): A | undefined {
    if (!this.has(name)) return undefined;
    const file = this.folder!.open(name);
    this.files.push(file);
    return decode(codec, readJson(file), { what: quoted(name) });
  }
}

export const orNull = <C extends t.Mixed>(codec: C): t.UnionC<[C, t.NullC]> => t.union([codec, t.null]);

export const ModelConfig = t.partial({
  id2label: orNull(t.record(t.string, t.union([t.string, t.number]))),
  problem_type: orNull(t.string),
  num_labels: orNull(t.number),
  model_type: orNull(t.string),
  max_position_embeddings: orNull(t.number),
  n_positions: orNull(t.number),
  position_biased_input: orNull(t.boolean),
  pad_token_id: t.unknown,
  auto_map: t.unknown,
  architectures: orNull(t.array(t.string)),
});
export type ModelConfig = t.TypeOf<typeof ModelConfig>;

/** The names in order, unless they are only the placeholders that transformers makes up. */
export function classesIn({ id2label }: ModelConfig = {}): string[] | undefined {
  const names = Object.keys(id2label ?? {}).map((_, id) => id2label![id]);
  if (names.length < 2 || names.includes(undefined) || names.every((name, id) => name === `LABEL_${id}`))
    return undefined;
  return names.map(String);
}
