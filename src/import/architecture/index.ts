/** The architecture file: a network written down as a DAG of gates (docs/reference/architecture.md). */

import { isRecord, parseJson, peekText, readText } from "../../base/json.js";
import { listed, quoted } from "../../base/wording.js";
import type { Dimension } from "../../model/dimensions.js";
import { Draft } from "../../model/draft.js";
import type { Entry, Imported, Importer, Output } from "../../model/importer.js";
import type { Request } from "../../model/request.js";
import { nodesOf } from "../../program/node.js";
import type { Tensor } from "../../program/tensor.js";
import { readFields, type Values } from "./fields.js";
import { fileFields, VERSION } from "./file.js";
import type { Body, Gate } from "./gate.js";
import { keyOf } from "./names.js";
import { OwnGate } from "./own.js";
import { mapAll, Place } from "./place.js";
import { FileReader } from "./reader.js";
import { demandUnambiguous } from "./scan.js";
import { Site } from "./site.js";
import { declaredTask } from "./task.js";

export type { Architecture, ArchitectureNode } from "./types.js";

type File = Values<typeof fileFields>;

const MOST_BYTES = 4 * 2 ** 20;

/** Ours, but for a comment or a code fence at the top. Claiming it gets the user the line of the mistake. */
const COMMENTED = /^\s*[/#`].*"tamecert"\s*:/s;

const BATCH_NOTE =
  'The "batch" axis is part of one example here, and a gate that takes channels first reads it as the channels. Leave it out unless you mean that.';

function readFile(entry: Entry, root: Place): File {
  if (entry.file!.size > MOST_BYTES) root.fail("is over 4 MiB. Write equal layers once, with repeat.", "limit");
  const text = readText(entry.file!);
  const json = parseJson(text, entry.file!.name);
  demandUnambiguous(text, root);
  const { tamecert } = json as Record<string, unknown>;
  if (typeof tamecert === "string" && tamecert !== VERSION && /^architecture\/\d{1,6}$/.test(tamecert)) {
    root.at("tamecert").fail(`is ${quoted(tamecert)}, and this release reads only ${quoted(VERSION)}.`, "unsupported");
  }
  return readFields(fileFields, json, root, new FileReader());
}

/** Pins every named dimension, and makes the inputs. */
function makeInputs({ inputs, dimensions }: File, draft: Draft, root: Place): Map<string, Tensor> {
  if (inputs.size === 0) root.at("inputs").fail("must hold at least one input.");
  const dimensionOf = (size: number | string, axis?: number): Dimension => {
    if (typeof size === "number") return size;
    return { name: size, default: dimensions?.get(size) ?? (axis === 0 && size === "batch" ? 1 : undefined) };
  };
  const wanted = new Map([...inputs].map(([name, { shape }]) => [name, shape.map(dimensionOf)]));
  // No input has the empty name, so it can carry the dimensions that only nodes use.
  wanted.set(
    "",
    [...(dimensions?.keys() ?? [])].map((name) => dimensionOf(name)),
  );
  const shapes = draft.dimensions.resolve(wanted);
  if ([...inputs.values()].some(({ shape }) => shape[0] === "batch")) draft.notes.add(BATCH_NOTE);
  const entries = [...inputs].map(([name, { shape, type, range }]) => {
    const axes = shape.map((size) => (typeof size === "string" ? size : null));
    return [name, draft.input(name, type, shapes.get(name)!, { axes, range })] as const;
  });
  return new Map(entries);
}

function readGraph(file: File, draft: Draft, root: Place): { body: Body; gates: Map<string, Gate> } {
  const own = new Map<string, OwnGate>();
  const keys = new Set<string>();
  for (const [name, written] of file.gates ?? []) {
    const place = root.at("gates").at(name);
    if (keys.has(keyOf(name))) place.fail("differs from an earlier gate's name only in case or punctuation.");
    keys.add(keyOf(name));
    own.set(name, new OwnGate(name, written, place));
  }
  const gates = new Map([...own].map(([name, { gate }]) => [name, gate]));
  const reader = new FileReader(draft.dimensions.pinned, gates);
  mapAll([...own.values()], (gate) => gate.read(reader));
  return { body: reader.body(file.nodes, root.at("nodes")), gates };
}

function outputsOf(names: readonly string[], site: Site): Output[] {
  const seen = new Set<string>();
  return mapAll(names, (name, index) => {
    const place = site.place.at("outputs").at(index);
    if (seen.has(name)) place.fail(`names ${quoted(name)} a second time.`);
    seen.add(name);
    return { name, tensor: site.scope.read(name, place), floating: true };
  });
}

/** In a file written by hand, a node that leads nowhere is usually a slip. */
function noteIdle(body: Body, outputs: readonly Output[], site: Site, draft: Draft): void {
  const roots = outputs.map(({ name, tensor }) => ({ name, node: tensor.node }));
  const live = new Set(nodesOf({ inputs: [], outputs: roots, definitions: draft.builder.definitions }));
  const idle = body.filter(({ name, place }) => !live.has(site.scope.read(name, place).node));
  if (idle.length === 0) return;
  draft.notes.add(`Left out, since no output reads them: ${listed(idle.map(({ name }) => `node ${quoted(name)}`))}.`);
}

function read(entry: Entry, request: Request): Imported {
  const root = new Place(entry.file!.name);
  const file = readFile(entry, root);
  const draft = new Draft(request);
  const inputs = makeInputs(file, draft, root);
  const { body, gates } = readGraph(file, draft, root);
  const site = Site.root(draft, root, { type: file.type }, request.feeds).seeing(inputs);
  site.run(body, inputs.size === 1 ? [...inputs.values()][0] : undefined);
  const names = file.outputs ?? [body.at(-1)!.name];
  const outputs = outputsOf(names, site);
  noteIdle(body, outputs, site, draft);
  return { draft, outputs, files: [entry.file!], weights: false, declared: declaredTask(file, names, gates, site) };
}

export const importer: Importer = {
  format: "architecture",
  version: "1",
  matches(entry) {
    const json = entry.json();
    if (json === undefined) return COMMENTED.test(peekText(entry.head));
    return isRecord(json) && ("tamecert" in json || ("nodes" in json && "inputs" in json));
  },
  read,
};
