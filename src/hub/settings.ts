/** The variables that the hub's Python client reads, read as it does (huggingface_hub/constants.py). */
import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";

const isSet = (name: string): boolean => /^(1|on|yes|true)$/i.test(process.env[name] ?? "");

/** No shell has expanded a `~` that comes from a Dockerfile, a .env file or a CI job's settings. */
function pathIn(name: string): string | undefined {
  const path = process.env[name];
  return path ? resolve(path.replace(/^~(?=$|[/\\])/, homedir)) : undefined;
}

const home = (): string =>
  pathIn("HF_HOME") ?? join(pathIn("XDG_CACHE_HOME") ?? join(homedir(), ".cache"), "huggingface");

export const cacheFolder = (): string =>
  pathIn("HF_HUB_CACHE") ?? pathIn("HUGGINGFACE_HUB_CACHE") ?? join(home(), "hub");

export const endpoint = (): string => (process.env.HF_ENDPOINT || "https://huggingface.co").replace(/\/+$/, "");

export const isOffline = (): boolean => isSet("HF_HUB_OFFLINE") || isSet("TRANSFORMERS_OFFLINE");

export function token(): string | undefined {
  if (isSet("HF_HUB_DISABLE_IMPLICIT_TOKEN")) return undefined;
  const saved = pathIn("HF_TOKEN_PATH") ?? join(home(), "token");
  const given = process.env.HF_TOKEN || process.env.HUGGING_FACE_HUB_TOKEN;
  return (given || (existsSync(saved) ? readFileSync(saved, "utf8") : "")).trim() || undefined;
}
