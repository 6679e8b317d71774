/** The names under which transformers and PEFT find a tensor. One under any other name is skipped when they load it. */
import type { Family, HeadKind, Renames } from "../../../networks/family.js";

const LEGACY: Renames = [
  [/LayerNorm\.gamma$/, "LayerNorm.weight"],
  [/LayerNorm\.beta$/, "LayerNorm.bias"],
  [/\.weight_g$/, ".parametrizations.weight.original0"],
  [/\.weight_v$/, ".parametrizations.weight.original1"],
];

const rewritten = (name: string, renames: Renames = []): string =>
  renames.reduce((text, [pattern, to]) => text.replace(pattern, to), name);

/** Gives the same key to a stored tensor and to the name that a network asks for, if the loader puts that tensor there. */
export interface Naming {
  ofStored(name: string): string;
  ofWanted(name: string): string;
}

const prefixOf = (family: Family, kind: HeadKind): string => `${family.otherPrefixes?.[kind] ?? family.prefix}.`;
const converted = (family: Family, name: string): string => rewritten(rewritten(name, family.renames), LEGACY);

/** The full name, in the loaded model, of a tensor or module that a network asks for. */
export function loadedName(family: Family, kind: HeadKind, name: string): string {
  const isInBody = name.startsWith(`${family.prefix}.`);
  const full = isInBody ? prefixOf(family, kind) + name.slice(family.prefix.length + 1) : name;
  return converted(family, rewritten(`${full}.`, family.spellings).slice(0, -1));
}

/** transformers adds or drops the prefix of the class's own body, and no other. */
export function checkpointNaming(family: Family, kind: HeadKind): Naming {
  const prefix = prefixOf(family, kind);
  const stripped = (name: string): string => (name.startsWith(prefix) ? name.slice(prefix.length) : name);
  return {
    ofStored: (name) => stripped(converted(family, name)),
    ofWanted: (name) => stripped(loadedName(family, kind, name)),
  };
}

const ADAPTED = "base_model.model.";
const WRAPPER = /\.(token_adapter\.base_layer|base_layer)(?=\.\w+$)/;
const SPARE = /\.(original_module|modules_to_save)(?=\.)/;

/** What PEFT puts between a module's name and its own tensors when it wraps the module; "" if nothing. */
export const wrapperOf = (name: string): string => WRAPPER.exec(name)?.[1] ?? "";

/** The name for the base's own tensor, which stays behind a module that is saved whole. */
export const originalOf = (name: string): string => `${name}#original_module`;

/** PEFT loads by exact name. Wrappers are left out of the key, and checked when the tensor is taken. */
export function adapterNaming(family: Family, kind: HeadKind): Naming {
  return {
    ofStored(name) {
      if (!name.startsWith(ADAPTED)) return `?${name}`;
      const inner = name.slice(ADAPTED.length).replace(WRAPPER, "");
      const spare = SPARE.exec(inner);
      if (spare) return `${inner.replace(SPARE, "")}#${spare[1]}`;
      return family.renamesFactors && inner.includes(".lora_") ? converted(family, inner) : inner;
    },
    ofWanted: (name) => loadedName(family, kind, name),
  };
}

/**
 * The first of an adapter's names that transformers 5 has changed. PEFT doesn't convert it, so the adapter loads in
 * transformers 4, where every module has its older name.
 */
export function olderNameIn(family: Family, names: readonly string[]): string | undefined {
  const isOlder = (inner: string): boolean => rewritten(inner, family.renames) !== inner;
  return family.renamesFactors ? undefined : names.find((name) => isOlder(name.slice(ADAPTED.length)));
}
