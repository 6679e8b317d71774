/** A name for a model whose main file is a config.json, as every Hugging Face model's is. */
import { createHash } from "node:crypto";
import { readFileSync, statSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import type { FileSummary } from "../../checker/verdict/index.js";

interface Config {
  architectures?: unknown[];
  model_type?: unknown;
}

const MOST_BYTES = 2 ** 24;

/** Only the certified file may name the model. */
function certifiedConfig(path: string, { size, sha256 }: FileSummary): Config | undefined {
  try {
    if (Number(size) > MOST_BYTES || statSync(path).size !== Number(size)) return undefined;
    const bytes = readFileSync(path);
    return createHash("sha256").update(bytes).digest("hex") === sha256 ? JSON.parse(bytes.toString()) : undefined;
  } catch {
    return undefined;
  }
}

/** Its folder's name, and the architecture that it states. `_name_or_path` names the model that it was tuned from, so it isn't used. */
export function nameInConfig(path: string, certified: FileSummary): string | undefined {
  const config = certifiedConfig(path, certified);
  if (!config) return undefined;
  const architecture = config.architectures?.[0] ?? config.model_type;
  const folder = basename(dirname(resolve(path)));
  return typeof architecture === "string" ? `${folder} (${architecture})` : folder;
}
