/** A sentence-transformers modules.json: the steps that turn a transformer's states into one vector. */
import { join, posix } from "node:path";
import * as t from "io-ts";
import { decode } from "../../../base/codecs.js";
import { refuse } from "../../../base/errors.js";
import { readJson } from "../../../base/json.js";
import { Folder, type Source } from "../../../base/source.js";
import { quoted } from "../../../base/wording.js";
import { refuseForeign } from "../../foreign.js";
import { namesUnder } from "./listing.js";
import { findWeights, type WeightFiles } from "./weight-files.js";

export const MODULES = "modules.json";

export interface ModuleFiles {
  name: string;
  /** Its Python class. */
  type: string;
  /** Its subfolder, or "" for the model's own folder. */
  path: string;
  config?: Source;
  weights?: WeightFiles;
}

export interface Modules {
  source: Source;
  steps: ModuleFiles[];
}

const Listed = t.array(t.type({ name: t.string, type: t.string, path: t.string }));

/** The checker doesn't look into `.git`, so a file added there would go unseen. */
const isHidden = (path: string): boolean => /^([A-Za-z]:)?\/|\\|(^|\/)(\.\.|\.git)(\/|$)/i.test(path);

function filesOfStep(folder: Folder, { name, type, path: given }: t.TypeOf<typeof Listed>[number]): ModuleFiles {
  if (isHidden(given)) {
    const message = `${quoted(MODULES)} puts a module in ${quoted(given)}, which is not a plain subfolder of the model. Move it into one.`;
    refuse("unsupported", message, MODULES);
  }
  const path = posix.normalize(given).replace(/^\.?\/?$|\/$/, "");
  const own = new Folder(join(folder.path, path), `${path}/`);
  // A step with no settings has an empty folder, which Git doesn't keep.
  const names = path ? namesUnder(own.path) : [];
  if (names.length === 0) return { name, type, path };
  const config = names.includes("config.json") ? own.open("config.json") : undefined;
  return { name, type, path, config, weights: findWeights(own, "model") };
}

export function readModules(folder: Folder): Modules | undefined {
  if (!folder.list().includes(MODULES)) return undefined;
  const source = folder.open(MODULES);
  refuseForeign(source);
  const steps = decode(Listed, readJson(source), { what: quoted(MODULES) });
  return { source, steps: steps.map((step) => filesOfStep(folder, step)) };
}
