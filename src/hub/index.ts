/** Fetches a model by its name on the Hugging Face hub (docs/hub.md). */
import { existsSync, mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { showBytes, type Watch } from "../../checker/base/index.js";
import { Refusal, refuse, stopIfAborted } from "../base/errors.js";
import { linkInto, removedOnExit } from "../base/scratch.js";
import { listed, quoted } from "../base/wording.js";
import { type RemoteFile, RepositoryCache } from "./cache.js";
import { HubClient, isOffline } from "./client.js";
import { type HubName, parseHubName, showHubName } from "./name.js";
import { type Selection, select } from "./selection.js";

export interface Fetched {
  /** A folder, or a file in one, that holds just what the model needs. It lasts as long as the process. */
  path: string;
  /** The name, at its commit. */
  source: string;
  notes: string[];
}

interface Snapshot {
  commit: string;
  selection: Selection;
}

async function download(
  client: HubClient,
  cache: RepositoryCache,
  name: HubName,
  { onProgress }: Watch,
): Promise<Snapshot> {
  const commit = await client.commit();
  const all = await client.files(commit);
  const selection = select(
    name,
    all.map(({ path }) => path),
  );
  const wanted = new Set(selection.files.values());
  const missing = all.filter(({ path }) => wanted.has(path) && !existsSync(cache.pathOf(commit, path)));
  const total = missing.reduce((sum, { size }) => sum + size, 0);
  let done = 0;
  async function* watched(file: RemoteFile): AsyncIterable<Uint8Array> {
    for await (const chunk of client.download(commit, file)) {
      done += chunk.length;
      onProgress?.({
        done,
        total,
        activity: `${showBytes(BigInt(done))} of ${showBytes(BigInt(total))} from ${name.repository}`,
      });
      yield chunk;
    }
  }
  for (const file of missing) await cache.hold(commit, file, () => watched(file));
  cache.remember(name.revision, commit);
  return { commit, selection };
}

function cached(cache: RepositoryCache, name: HubName, why: string): Snapshot {
  const commit =
    cache.commitOf(name.revision) ??
    refuse("unreadable", `${quoted(showHubName(name))} is not in the cache, and ${why}.`, showHubName(name));
  return { commit, selection: select(name, cache.pathsIn(commit)) };
}

function causeOf(error: unknown): string {
  const { cause, message = String(error) } = error as Error;
  return (cause instanceof Error ? cause.message : message).replace(/\.? URL: .*/s, "");
}

/** The cache may hold more of a repository than this model needs, and a verdict must not depend on that. */
function viewOf(cache: RepositoryCache, { commit, selection: { files, main } }: Snapshot): string {
  const folder = mkdtempSync(join(tmpdir(), "tamecert-"));
  removedOnExit(folder);
  for (const [name, path] of files) linkInto(folder, name, cache.pathOf(commit, path));
  return join(folder, main ?? "");
}

export async function fetchFromHub(text: string, watch: Watch): Promise<Fetched> {
  const name = parseHubName(text);
  const hub = await import("@huggingface/hub");
  const cache = new RepositoryCache(
    join(hub.getHFHubCachePath(), hub.getRepoFolderName({ name: name.repository, type: "model" })),
  );
  const client = new HubClient(hub, name, watch.signal);
  const notes: string[] = [];

  const unreachable = (error: unknown): Snapshot => {
    if (error instanceof Refusal) throw error;
    stopIfAborted(watch.signal);
    if (error instanceof hub.HubApiError && error.statusCode < 500 && error.statusCode !== 429) {
      const message = `The hub has no ${quoted(showHubName(name))} for you (status ${error.statusCode}). Check the name and the revision. For a private or gated model, set HF_TOKEN.`;
      refuse("unreadable", message, text);
    }
    // Only the asking may fall back on the cache: after a download that failed, that could hold a part of the model.
    const why = `${client.endpoint} failed: ${causeOf(error)}`;
    if (client.hasAnswered)
      refuse("unreadable", `Can't fetch ${quoted(text)}, since ${why}. Try again: whole files are kept.`, text);
    notes.push(`The cached copy of ${text} is used, since ${why}.`);
    return cached(cache, name, why);
  };

  const snapshot = isOffline()
    ? cached(cache, name, "HF_HUB_OFFLINE is set")
    : await download(client, cache, name, watch).catch(unreachable);
  const source = showHubName({ ...name, revision: snapshot.commit });
  const { others } = snapshot.selection;
  if (others.length > 0)
    notes.push(`${source} also holds ${listed(others.map(quoted))}, which were not fetched and are not covered.`);
  return { path: viewOf(cache, snapshot), source, notes };
}
