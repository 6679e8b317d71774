/** Requests to the hub. This is the only code that uses the network. */
import { setTimeout } from "node:timers/promises";
import { isCommit, type RemoteFile } from "./cache.js";
import type { HubName } from "./name.js";
import { endpoint, token } from "./settings.js";

const MOST_TRIES = 5;
const FIRST_WAIT_MS = 250;
const MOST_WAIT_MS = 60_000;
const SILENCE_MS = 60_000;
/** A connection that broke. One that was never made isn't tried again, so that the cache is used at once. */
const BROKEN = /^(UND_ERR_(SOCKET|BODY_TIMEOUT|RES_CONTENT_LENGTH_MISMATCH)|ECONNRESET|EPIPE)$/;

export class StatusError extends Error {
  constructor(
    readonly status: number,
    readonly retryAfterMs = 0,
  ) {
    super(`status ${status}`);
  }

  get isTransient(): boolean {
    return this.status === 429 || this.status >= 500;
  }
}

class CutShort extends Error {}

const isTransient = (error: unknown): boolean =>
  error instanceof StatusError
    ? error.isTransient
    : error instanceof CutShort ||
      BROKEN.test(`${((error as Error).cause as NodeJS.ErrnoException | undefined)?.code}`);

export interface HubClient {
  commit(): Promise<string>;
  files(commit: string): Promise<RemoteFile[]>;
  download(commit: string, file: RemoteFile): AsyncIterable<Uint8Array>;
  close(): Promise<void>;
}

export async function connect({ repository, revision }: HubName, signal: AbortSignal | undefined): Promise<HubClient> {
  const [hub, undici] = await Promise.all([import("@huggingface/hub"), import("undici")]);
  // Node's own fetch ignores HTTPS_PROXY.
  const dispatcher = new undici.EnvHttpProxyAgent({ headersTimeout: SILENCE_MS, bodyTimeout: SILENCE_MS });
  const hubUrl = endpoint();
  const secret = token();

  /** The token is added here, since the hub's client would refuse a mirror's, which need not start as the hub's do. */
  async function get(url: unknown, headers: Record<string, string> = {}): Promise<Response> {
    const isHub = new URL(String(url)).origin === new URL(hubUrl).origin;
    const authorization = secret && isHub ? { authorization: `Bearer ${secret}` } : undefined;
    const response = await undici.fetch(String(url), { headers: { ...headers, ...authorization }, signal, dispatcher });
    if (response.ok) return response as unknown as Response;
    await response.body?.cancel();
    throw new StatusError(response.status, 1000 * Number(response.headers.get("retry-after")) || 0);
  }

  /** Waits, for longer each time, or throws the error if it would be no use to try again. */
  async function pauseAfter(error: unknown, tries: number): Promise<void> {
    const wait = Math.max(FIRST_WAIT_MS * 2 ** (tries - 1), error instanceof StatusError ? error.retryAfterMs : 0);
    if (tries >= MOST_TRIES || wait > MOST_WAIT_MS || !isTransient(error)) throw error;
    await setTimeout(wait, undefined, { signal });
  }

  async function retried<T>(ask: () => Promise<T>): Promise<T> {
    for (let tries = 1; ; tries++) {
      try {
        return await ask();
      } catch (error) {
        await pauseAfter(error, tries);
      }
    }
  }

  const settings = { hubUrl, fetch: (url: unknown) => get(url) };

  async function commit(): Promise<string> {
    const { sha } = await hub.modelInfo({ ...settings, name: repository, revision, additionalFields: ["sha"] });
    if (!isCommit(sha)) throw new Error("it gave no commit");
    return sha;
  }

  async function files(commit: string): Promise<RemoteFile[]> {
    const found: RemoteFile[] = [];
    const entries = hub.listFiles({ ...settings, repo: repository, revision: commit, recursive: true });
    for await (const { type, path, size, oid = "", lfs, xetHash } of entries)
      if (type === "file")
        found.push({
          path,
          size,
          blob_id: oid,
          ...(lfs && { lfs_sha256: lfs.oid, lfs_size: size }),
          xet_hash: xetHash,
        });
    return found;
  }

  /** A download that is cut goes on from where it stopped. */
  async function* download(commit: string, { path, size }: RemoteFile): AsyncIterable<Uint8Array> {
    const url = `${hubUrl}/${repository}/resolve/${commit}/${path.split("/").map(encodeURIComponent).join("/")}`;
    for (let done = 0, tries = 1; done < size; tries++) {
      try {
        const response = await get(url, done > 0 ? { range: `bytes=${done}-` } : {});
        // A mirror may ignore the range, and send it all.
        let at = response.status === 206 ? done : 0;
        for await (const chunk of response.body as unknown as AsyncIterable<Uint8Array>) {
          at += chunk.length;
          if (at > size) throw new Error(`it sent more of ${path} than it lists`);
          if (at <= done) continue;
          yield chunk.subarray(chunk.length - (at - done));
          done = at;
          tries = 1;
        }
        if (done < size) throw new CutShort(`${path} was cut short`);
      } catch (error) {
        await pauseAfter(error, tries);
      }
    }
  }

  return {
    commit: () => retried(commit),
    files: (commit) => retried(() => files(commit)),
    download,
    close: () => dispatcher.destroy(),
  };
}
