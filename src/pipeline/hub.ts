/** Puts local paths in the place of any hub names. */
import type { Watch } from "../../checker/base/index.js";
import type { Sources } from "../../checker/format/index.js";
import { fetchFromHub } from "../hub/index.js";
import { isHubName } from "../hub/name.js";
import { type Stage, stage } from "./stage.js";

export interface Localised<Model, Options> {
  model: Model;
  options: Options;
  /** Each name that was fetched, at its commit. */
  sources: Sources;
  notes: string[];
}

export function localise<Model, Options extends Watch & { base?: string; reference?: string; champion?: string }>(
  model: Model,
  options: Options,
): Stage<Localised<Model, Options>> {
  return stage(options, async () => {
    const [sources, notes]: [Sources, string[]] = [{}, []];
    const paths: Sources & { champion?: string } = {};
    for (const [role, given] of [
      ["model", model],
      ["base", options.base],
      ["reference", options.reference],
      ["champion", options.champion],
    ] as const) {
      if (!isHubName(given)) continue;
      const fetched = await fetchFromHub(given, options);
      paths[role] = fetched.path;
      if (role !== "champion") sources[role] = fetched.source;
      notes.push(...fetched.notes);
    }
    const { model: path = model, ...others } = paths;
    return { model: path as Model, options: { ...options, ...others }, sources, notes };
  });
}
