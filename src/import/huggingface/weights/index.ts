import { quoted } from "../../../base/wording.js";
import type { Draft } from "../../../model/draft.js";
import type { Config } from "../../../networks/config.js";
import type { Family, HeadKind } from "../../../networks/family.js";
import { bodyPathOf } from "../../../networks/family.js";
import type { Weights } from "../../../networks/weights.js";
import type { FileTensor } from "../../../weights/safetensors.js";
import type { Release } from "../files/release.js";
import { QuantisedLayers } from "../quantised/layers.js";
import { schemeOf } from "../quantised/settings.js";
import { AdaptedWeights } from "./adapted.js";
import type { AdapterConfig } from "./adapter-config.js";
import { Checkpoint } from "./checkpoint.js";
import { adapterNaming, checkpointNaming, loadedName, olderNameIn } from "./names.js";
import { ownWeights, weightsIn } from "./own.js";
import { demandUnrounded, loadingType } from "./precision.js";
import { whyUnusedInAdapter, whyUnusedInModel } from "./unused.js";

export interface WeightsRequest {
  release: Release;
  family: Family;
  config: Config;
  kind: HeadKind;
  adapter?: AdapterConfig;
}

const PREDICTS_WORDS: readonly HeadKind[] = ["causalLm", "maskedLm", "seq2seqLm", "pretraining"];

/** Makes the ties that the config asks for, and gives the names of the embedding's weight and the output layer's. */
function tieVocabulary(checkpoint: Checkpoint, request: WeightsRequest): string[] {
  const { family, config, kind } = request;
  const body = bodyPathOf(family, kind).replace(/.$/, "$&.");
  const isTied = config.flag("tie_word_embeddings");
  for (const names of family.ties?.(request, body, checkpoint.hasFiles) ?? []) checkpoint.tie(names, isTied);
  if (!family.vocabulary) return [];
  const { embedding, output, bias } = family.vocabulary;
  const words = `${body}${embedding}.weight`;
  if (!PREDICTS_WORDS.includes(kind)) return [words];
  if (isTied && !family.ties) checkpoint.tie([words, `${output}.weight`]);
  // An untied output layer has a bias of its own, and the head's never stands in for it.
  if (bias && (isTied || !checkpoint.lacks(`${output}.bias`))) checkpoint.tie([bias, `${output}.bias`]);
  return [words, `${output}.weight`];
}

/** An adapter that added tokens stores the whole larger embedding, and is loaded on a base that was resized to fit. */
function resizeVocabulary(draft: Draft, config: Config, embedding: FileTensor | undefined): void {
  const rows = embedding?.shape[0];
  if (!rows || rows === config.size("vocab_size")) return;
  config.override("vocab_size", rows);
  draft.notes.add(
    `${quoted(embedding.name)} has ${rows} rows, so the base is read as after resize_token_embeddings(${rows}).`,
  );
}

/** The family as it was named where the adapter was saved. */
function asSaved(draft: Draft, family: Family, tensors: readonly FileTensor[]): Family {
  const older = olderNameIn(
    family,
    tensors.map(({ name }) => name),
  );
  if (older === undefined) return family;
  draft.notes.add(
    `${quoted(older)} is a name of transformers 4, so the adapter is read as that loads it. Transformers 5 names its modules otherwise, and PEFT won't load it there.`,
  );
  return { ...family, renames: [] };
}

export function openWeights(draft: Draft, request: WeightsRequest): Weights {
  const { release, family, config, kind, adapter } = request;
  const scheme = schemeOf(release.model, config);
  const type = loadingType(config, release.model.weights);
  const base = new Checkpoint(draft, {
    what: adapter ? "the base model" : "the model",
    tensors: release.model.weights?.tensors,
    type,
    naming: checkpointNaming(family, kind),
    // A quantised model's type is its kernels' choice, whatever the config says.
    check: scheme ? undefined : (tensor) => demandUnrounded(tensor, type),
    whyUnused: (key) => whyUnusedInModel(key, family.unused?.(kind)),
  });
  const vocabulary = tieVocabulary(base, request);
  const nameOf = (name: string): string => loadedName(family, kind, name);
  const quantised = scheme && new QuantisedLayers(draft, base, scheme, nameOf);
  if (!adapter) return ownWeights(draft, base, quantised);
  const { tensors } = release.adapter!.weights;
  const saved = asSaved(draft, family, tensors);
  const own = new Checkpoint(draft, {
    what: "the adapter",
    tensors,
    type,
    naming: adapterNaming(saved, kind),
    whyUnused: whyUnusedInAdapter,
  });
  if (vocabulary[0]) resizeVocabulary(draft, config, own.find(vocabulary[0]));
  return new AdaptedWeights(draft, {
    config: adapter,
    adapter: own,
    base,
    frozen: weightsIn(base, (stored) => draft.frozen(stored, "it belongs to the adapter's base"), quantised),
    vocabulary,
    isTied: config.flag("tie_word_embeddings"),
    loadedName: (name) => loadedName(saved, kind, name),
  });
}
