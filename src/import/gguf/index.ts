/** GGUF files of the decoder families, read as llama.cpp reads them (docs/reference/quantised.md). */

import * as t from "io-ts";
import { phrase } from "../../../checker/base/index.js";
import { refuse } from "../../base/errors.js";
import { listed, quoted } from "../../base/wording.js";
import { Draft } from "../../model/draft.js";
import type { Entry, Imported, Importer } from "../../model/importer.js";
import type { Request } from "../../model/request.js";
import { NetworkInputs } from "../../networks/blocks/inputs.js";
import { buildNetwork } from "../../networks/build.js";
import { Config } from "../../networks/config.js";
import { type GgufTensor, isGguf } from "../../weights/gguf.js";
import { ARCHITECTURES } from "./architectures.js";
import { takeDivisors } from "./divisors.js";
import { onlyModelIn, openGguf } from "./files.js";
import { rotaryOf } from "./rope.js";
import { GgufWeights } from "./weights.js";

/** Outside an architecture's own keys, llama.cpp computes with these. */
const ALSO_READ = /^(prism|xielu|adapter|lilicorr)\./;

/** The keys under the architecture's name. */
function ownKeys(file: string, metadata: ReadonlyMap<string, unknown>): { name: string; keys: Config } {
  const all = new Config(file, Object.fromEntries(metadata));
  const [name, type] = [all.get("general.architecture", t.string), all.optional("general.type", t.string) ?? "model"];
  const wayOut = "Certify the Hugging Face folder that it was made from.";
  if (type !== "model") all.refuse("general.type", `is ${quoted(type)}, and only a whole model is read. ${wayOut}`);
  if (!ARCHITECTURES.has(name)) {
    const known = listed([...ARCHITECTURES.keys()], ARCHITECTURES.size);
    all.refuse(
      "general.architecture",
      phrase`is ${quoted(name)}, which is not supported. Those that are read are ${known}. ${wayOut}`,
    );
  }
  const stray = [...metadata.keys()].find((key) => ALSO_READ.test(key));
  if (stray) all.refuse(stray, "changes what llama.cpp computes, and is not supported.");
  const own = [...metadata].flatMap(([key, value]) =>
    key.startsWith(`${name}.`) ? [[key.slice(name.length + 1), value]] : [],
  );
  return { name, keys: new Config(file, Object.fromEntries(own), {}, `${name}.`) };
}

function byName(tensors: readonly GgufTensor[]): Map<string, GgufTensor> {
  const all = new Map<string, GgufTensor>();
  for (const tensor of tensors) {
    if (all.has(tensor.name))
      refuse("unreadable", `Tensor ${quoted(tensor.name)} is stored twice. Convert the model again.`, tensor.name);
    all.set(tensor.name, tensor);
  }
  return all;
}

function read(entry: Entry, request: Request): Imported {
  const { metadata, files, tensors: all } = openGguf(entry);
  const { name, keys } = ownKeys(files[0]!.name, metadata);
  const [draft, tensors] = [new Draft(request), byName(all)];
  const divisors = takeDivisors(draft, name, keys, tensors);
  const { family, layout, fields } = ARCHITECTURES.get(name)!({
    keys,
    holds: (tensor) => tensors.has(tensor),
    rotary: (width) => rotaryOf(keys, width, divisors.scaling),
  });
  const words = tensors.get("token_embd.weight")?.shape[0] ?? 1;
  keys.demand("attention.causal", true);
  keys.demand("pooling_type", 0);
  keys.optional("vocab_size", t.number);
  const [unknown] = keys.unasked();
  if (unknown)
    keys.refuse(
      unknown[0],
      "may change the computation, and is not supported. Certify the Hugging Face folder that the file was made from.",
    );

  const config = new Config(files[0]!.name, { ...fields, vocab_size: words }, family);
  const weights = new GgufWeights(draft, tensors, {
    layout,
    width: Number(fields.head_dim ?? config.size("hidden_size") / config.size("num_attention_heads")),
    isTied: name === "gemma2" || (name !== "gptneox" && !tensors.has("output.weight")),
    rotaryDivisors: divisors.at,
  });
  const inputs = new NetworkInputs(draft);
  const { outputs, declared } = buildNetwork({ family, kind: "causalLm", config, inputs }, weights);
  weights.close();
  return { draft, outputs, declared, files, weights: true, prepare: (feeds) => inputs.prepare(feeds) };
}

export const gguf: Importer = {
  format: "gguf",
  version: "1",
  matches: ({ file, folder, head }) => (file ? isGguf(head) : onlyModelIn(folder!) !== undefined),
  read,
};
