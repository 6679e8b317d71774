/** Fetches a model by its name on the Hugging Face hub (docs/reference/hub.md). */
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { showBytes, type Watch } from "../../checker/base/index.js";
import { Refusal, refuse, stopIfAborted } from "../base/errors.js";
import { readJson } from "../base/json.js";
import { linkInto, removedOnExit } from "../base/scratch.js";
import { fileSource } from "../base/source.js";
import { listed, quoted } from "../base/wording.js";
import { isFetchable, type RemoteFile, RepositoryCache } from "./cache.js";
import { connect, type HubClient, StatusError } from "./client.js";
import { type HubName, parseHubName, showHubName } from "./name.js";
import { type Selection, select } from "./selection.js";
import { endpoint, isOffline, token } from "./settings.js";

export interface Fetched {
  /** A folder, or a file in one, that holds just what the model needs. It lasts as long as the process. */
  path: string;
  /** The name, at its commit. */
  source: string;
  notes: string[];
}

/** A commit's files, and how to get those that the cache lacks. */
interface Listing {
  commit: string;
  files: readonly RemoteFile[];
  supply(missing: readonly RemoteFile[]): Promise<void>;
}

async function fromHub(client: HubClient, cache: RepositoryCache, name: HubName, watch: Watch): Promise<Listing> {
  const commit = await client.commit();
  const files = await client.files(commit);
  async function supply(missing: readonly RemoteFile[]): Promise<void> {
    const total = missing.reduce((sum, { size }) => sum + size, 0);
    let done = 0;
    async function* watched(file: RemoteFile): AsyncIterable<Uint8Array> {
      for await (const chunk of client.download(commit, file)) {
        done += chunk.length;
        const activity = `${showBytes(BigInt(done))} of ${showBytes(BigInt(total))} from ${name.repository}`;
        watch.onProgress?.({ done, total, activity });
        yield chunk;
      }
    }
    cache.rememberFiles(commit, files);
    for (const file of missing) await cache.hold(commit, file, () => watched(file));
  }
  return { commit, files, supply };
}

/** A snapshot holds only the files that someone once asked for, so it is judged by the commit's list of files. */
function fromCache(cache: RepositoryCache, name: HubName, why: string): Listing {
  const shown = showHubName(name);
  const refuseAs = (problem: string, wayOut = ""): never =>
    refuse(
      "unreadable",
      `${quoted(shown)} ${problem}, and ${why}. Run this once where the hub can be reached${wayOut}.`,
      shown,
    );
  const commit = cache.commitOf(name.revision) ?? refuseAs("is not in the cache");
  const files =
    cache.filesOf(commit) ??
    refuseAs(
      "may be incomplete in the cache, which has no list of its files",
      `, or if you know that it is whole, give the folder ${quoted(cache.pathOf(commit, ""))}`,
    );
  async function supply(missing: readonly RemoteFile[]): Promise<void> {
    if (missing.length > 0)
      refuseAs(`is incomplete in the cache, which lacks ${listed(missing.map(({ path }) => quoted(path)))}`);
  }
  return { commit, files, supply };
}

async function held(cache: RepositoryCache, name: HubName, { commit, files, supply }: Listing): Promise<Selection> {
  const byPath = new Map(files.filter(isFetchable).map((file) => [file.path, file]));
  const hold = (paths: Iterable<string>): Promise<void> =>
    supply([...new Set(paths)].map((path) => byPath.get(path)!).filter((file) => !cache.holds(commit, file)));
  const selection = await select(name, [...byPath.keys()], async (path) => {
    await hold([path]);
    return readJson(fileSource(cache.pathOf(commit, path), path));
  });
  await hold(selection.files.values());
  return selection;
}

function causeOf(error: unknown): string {
  const { cause, message = String(error) } = error as Error;
  return `${endpoint()} failed: ${cause instanceof Error ? cause.message : message}`;
}

/** Throws unless the hub is merely out of reach. */
function demandOutage(error: unknown, name: HubName, { signal }: Watch): void {
  if (error instanceof Refusal) throw error;
  stopIfAborted(signal);
  if (!(error instanceof StatusError) || error.isTransient) return;
  const shown = showHubName(name);
  const access = token()
    ? "the token in HF_TOKEN, or saved by hf auth login, must be valid and its owner must have been granted access"
    : "set HF_TOKEN";
  const message = `The hub has no ${quoted(shown)} for you (status ${error.status}). Check the name and the revision. For a private or gated model, ${access}.`;
  refuse("unreadable", message, shown);
}

export async function fetchFromHub(text: string, watch: Watch): Promise<Fetched> {
  const name = parseHubName(text);
  const cache = new RepositoryCache(name.repository);
  const client = isOffline() ? undefined : await connect(name, watch.signal);
  const notes: string[] = [];
  try {
    const listing = client
      ? await fromHub(client, cache, name, watch).catch((error) => {
          demandOutage(error, name, watch);
          notes.push(`The cached copy of ${text} is used, since ${causeOf(error)}.`);
          return fromCache(cache, name, causeOf(error));
        })
      : fromCache(cache, name, "HF_HUB_OFFLINE is set");
    const { files, main, others } = await held(cache, name, listing).catch((error) => {
      demandOutage(error, name, watch);
      const message = `Can't fetch ${quoted(text)}, since ${causeOf(error)}. Try again: whole files are kept.`;
      return refuse("unreadable", message, text);
    });
    cache.rememberCommit(name.revision, listing.commit);

    const source = showHubName({ ...name, revision: listing.commit });
    if (others.length > 0)
      notes.push(`${source} also holds ${listed(others.map(quoted))}, which were not fetched and are not covered.`);
    // The cache may hold more of a repository than this model needs, and a verdict must not depend on that.
    const folder = mkdtempSync(join(tmpdir(), "tamecert-"));
    removedOnExit(folder);
    for (const [each, path] of files) linkInto(folder, each, cache.pathOf(listing.commit, path));
    return { path: join(folder, main ?? ""), source, notes };
  } finally {
    await client?.close();
  }
}
