/** Hugging Face folders: a config.json, safetensors, and perhaps a LoRA adapter (docs/reference/huggingface.md). */

import * as t from "io-ts";
import { phrase } from "../../../checker/base/index.js";
import { isFolderConfig } from "../../../checker/files/index.js";
import type { Source } from "../../base/source.js";
import { quoted } from "../../base/wording.js";
import { Draft } from "../../model/draft.js";
import type { Declared, Entry, Imported, Importer } from "../../model/importer.js";
import type { Request } from "../../model/request.js";
import { features } from "../../networks/blocks/heads.js";
import { NetworkInputs } from "../../networks/blocks/inputs.js";
import { buildNetwork } from "../../networks/build.js";
import { Config } from "../../networks/config.js";
import { isOff, reviewKeys } from "../../networks/config-keys.js";
import { familyOf, headKindOf, withType } from "../../networks/families/index.js";
import type { Family, HeadKind } from "../../networks/family.js";
import { WAYS_OUT } from "../../networks/ways-out.js";
import { openEntry } from "../entry.js";
import { Embedder, isEmbedder, refuseModules } from "./embedder.js";
import { readFields } from "./files/fields.js";
import { MODULES } from "./files/modules.js";
import { usualImageIn } from "./files/preprocessor.js";
import { kindOf, openRelease, type Release } from "./files/release.js";
import { noteOnUnlisted, subjectsOf } from "./files/subjects.js";
import { AdapterConfig } from "./weights/adapter-config.js";
import { openWeights } from "./weights/index.js";
import { loadingType } from "./weights/precision.js";

function readConfig(source: Source): { family: Family; config: Config } {
  const fields = withType(readFields(source));
  const family = familyOf(new Config(source.name, fields));
  return { family, config: new Config(source.name, fields, family) };
}

/** An adapter's task or class comes before its base's own. */
function headOf(family: Family, config: Config, adapter: AdapterConfig | undefined): HeadKind {
  const classes = config.optional("architectures", t.array(t.string));
  const className = adapter?.baseClass ?? classes?.[0];
  const kind =
    adapter?.head ?? (className === undefined ? (family.usualKind ?? "bare") : headKindOf(family, className));
  if (kind && family.heads[kind]) return kind;
  const complaint = adapter?.head
    ? "has no head for the adapter's task_type."
    : `names ${quoted(className!)}, which is not a supported class of this model_type.`;
  return config.refuse("architectures", phrase`${complaint} ${WAYS_OUT}`);
}

/** sentence-transformers loads the bare model whatever class the config names, and of T5 only the encoder. */
function embeddingKindOf(family: Family): HeadKind {
  if (family.heads.encoder) return "encoder";
  return family.vocabulary && !family.heads.seq2seqLm
    ? "bare"
    : refuseModules("pools a model that is not one stack over text");
}

function notesOn({ model, adapter, modules }: Release, config: Config, kind: HeadKind): string[] {
  const type = quoted(config.get("model_type", t.string));
  const isClassless =
    kind === "bare" && !adapter && !modules && !config.optional("architectures", t.UnknownArray)?.length;
  const wayOut = model.folder ? "The folder holds none." : "Name the model's folder to bind them.";
  return [
    !model.weights && `Only the architecture is certified: no weights are bound. ${wayOut}`,
    isClassless && `The config names no class in "architectures", so the model is read with no head.`,
    !modules &&
      (adapter ?? model).folder?.list().includes(MODULES) === true &&
      `The program is the transformer alone, and has none of the later steps that ${quoted(MODULES)} may list.`,
    !isOff(config.fieldsOf("auto_map")) &&
      `The config names remote code (auto_map), which is not read. The certificate is for transformers' own ${type} model.`,
  ].filter((note) => note !== false);
}

const EMBEDDING: Declared = { task: "regression", hasNoTask: true, output: "sentence_embedding" };

function read(entry: Entry, request: Request): Imported {
  const found = openRelease(entry, request.base);
  const release = found.modules && isEmbedder(found.modules) ? found : { ...found, modules: undefined };
  const { folder, weights: files } = release.model;
  const { family, config } = readConfig(release.model.config);
  const adapter = release.adapter && new AdapterConfig(release.adapter.config, config.get("model_type", t.string));
  const embedder = release.modules && new Embedder(folder!, release.modules);
  const kind = embedder ? embeddingKindOf(family) : headOf(family, config, adapter);

  const draft = new Draft(request);
  const weights = openWeights(draft, { release, family, config, kind, adapter });
  const inputs = new NetworkInputs(
    draft,
    { sequence: embedder?.longest, image: () => usualImageIn(folder) },
    request.feeds,
  );
  const { encoded, ...built } = buildNetwork({ family, kind, config, inputs }, weights);
  const ignored = reviewKeys(config, encoded.isCausal);
  weights.close();
  if (embedder) {
    const mask = encoded.isCausal ? inputs.rightMask(encoded.input) : inputs.mask(encoded.input);
    const vector = embedder.embed(draft, encoded.hidden, mask, loadingType(config, files));
    Object.assign(built, { outputs: [features(EMBEDDING.output!, vector), ...built.outputs], declared: EMBEDDING });
  }

  const subjects = subjectsOf(release);
  const notes = [
    ...notesOn(release, config, kind),
    adapter?.noteOnBase(folder!),
    ignored,
    noteOnUnlisted(release, subjects),
  ];
  for (const note of notes) if (note) draft.notes.add(note);
  return { ...built, draft, files: subjects, weights: files !== undefined, prepare: (feeds) => inputs.prepare(feeds) };
}

/** The subjects of a folder of any family, the main file first. `base` is an adapter's base. Throws a Refusal. */
export const releaseFiles = (path: string, base?: string): Source[] => subjectsOf(openRelease(openEntry(path), base));

export const huggingface: Importer = {
  format: "huggingface",
  version: "2",
  matches: (entry) => kindOf(entry) !== undefined,
  read,
  takesBase: true,
  // A folder may hold several variants beside one config, so a checkpoint is named by its weights.
  entryAmong: ([main, weights]) => (isFolderConfig(main!.name) ? weights?.name : undefined),
};
