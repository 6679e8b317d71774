import { asOption, type Spelling, spell } from "../../checker/base/index.js";
import { Refusal, refuse } from "../base/errors.js";
import { isRecord } from "../base/json.js";
import type { LoadedModel } from "../model/importer.js";
import type { ImportOptions } from "../options/calls.js";
import { IMPORT } from "../options/table.js";
import type { GivenModel, ImportedModel } from "../pipeline/import.js";
import type { Model, ModelSource } from "./types.js";

/** Keeps the program out of the public type, so that it is no part of what we promise. */
const programs = new WeakMap<object, ImportedModel>();

export function publish(imported: ImportedModel): Model {
  const model = describeImport(imported, asOption);
  programs.set(model, imported);
  return model;
}

export function describeImport(loaded: LoadedModel, spelling: Spelling): Model {
  const { record, program, ledger, draft } = loaded;
  return {
    ok: true,
    format: record.format,
    inputs: program.inputs.flatMap(({ operation }) => {
      if (operation.op !== "input") return [];
      const { name, type, shape, axes = shape.map(() => null) } = operation;
      return [{ name, type, shape: [...shape], axes: [...axes] }];
    }),
    dims: { ...record.options.dims },
    outputs: program.outputs.map(({ name, node }) => ({ name, shape: [...node.facts.shape] })),
    ledger: ledger.map((entry) => ({ ...entry, why: spell(entry.why, spelling) })),
    notes: [...draft.notes].map((note) => spell(note, spelling)),
  };
}

/** What the pipeline takes, for what a caller gave. */
export function givenModel(source: ModelSource, options: ImportOptions): GivenModel {
  if (typeof source === "string" || source instanceof Uint8Array) return source;
  if (source?.ok === false && Array.isArray(source.errors)) throw new Refusal(source.errors);
  const loaded =
    programs.get(source) ?? refuse("usage", "A model is a path, bytes, or what importModel or build gave.", "model");
  const late = Object.keys(IMPORT).find((name) => options[name as keyof ImportOptions] !== undefined);
  if (late) refuse("usage", `The model is already imported, so \`${late}\` must go to importModel or build.`, late);
  return loaded;
}

function finiteOnly(key: string, value: unknown): unknown {
  if (typeof value === "number" && !Number.isFinite(value))
    throw new Error(`${key} is ${value}; for no bound, write null`);
  return value;
}

/** `build` reads the file that its argument spells, so the two can't differ. */
export function architectureBytes(architecture: unknown): Uint8Array {
  if (!isRecord(architecture) || !("tamecert" in architecture)) {
    refuse("usage", 'An architecture is an object with tamecert: "architecture/1", inputs and nodes.', "architecture");
  }
  try {
    return new TextEncoder().encode(JSON.stringify(architecture, finiteOnly));
  } catch (error) {
    return refuse(
      "usage",
      `The architecture is not plain JSON: ${(error as Error).message.split("\n")[0]}.`,
      "architecture",
    );
  }
}
